#include "Files/Audio/BinaryFile.h"
#include "Files/Audio/Decoder.h"
#include "Files/FileError.h"

#include <algorithm>
#include <mpg123.h>

namespace sincere
{
namespace
{
/// libsndfile stops at an estimate of the length, which for a variable bit rate may be half of it.
class Mp3Decoder final : public Decoder
{
public:
    Mp3Decoder (const InputPath& input, AudioInfo& info)
        : file (input.path, BinaryFile::Access::read, input.name),
          origin (static_cast<std::int64_t> (info.metadata.survey.audioOffset)),
          length (origin > 0 ? static_cast<std::int64_t> (info.metadata.survey.audioBytes) : file.size())
    {
        long rate = 0;
        int encoding = 0;
        mpg123_param (get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS, 0.0);
        mpg123_replace_reader_handle (get(), readBytes, seekBytes, nullptr);
        if (open() != MPG123_OK || mpg123_getformat (get(), &rate, &channels, &encoding) != MPG123_OK)
            throw FileError (input.name, "cannot be read as audio: it holds no MP3 frames");

        // It would otherwise take a kilobyte of damage for the end.
        mpg123_param (get(), MPG123_RESYNC_LIMIT, -1, 0.0);

        // Files that were joined end to end may change format on the way.
        mpg123_format_none (get());
        mpg123_format (get(), rate, channels, MPG123_ENC_FLOAT_32);

        long encoderDelay = -1;
        mpg123_getstate (get(), MPG123_ENC_DELAY, &encoderDelay, nullptr);
        const auto statedFrames = encoderDelay >= 0 ? mpg123_framelength (get()) : 0;
        mpg123_scan (get());

        info.sampleRateHz = static_cast<int> (rate);
        info.channels = channels;
        info.frames = std::max<std::int64_t> (mpg123_length (get()), 0);
        info.metadata.id3Tags = overriddenBy (version1Tags(), info.metadata.id3Tags);

        if (mpg123_framelength (get()) + 1 < statedFrames)
        {
            // After such a scan the encoder's delay is no longer taken off, so start afresh.
            info.metadata.survey.ending = Survey::Ending::truncated;
            open();
            info.frames = framesUntilEnd (*this, channels);
            open();
        }
    }

    int read (float* samples, int frames) override
    {
        const auto frameBytes = sizeof (float) * channels, wanted = frameBytes * frames;
        std::size_t done = 0;
        for (int status = MPG123_OK; done < wanted && (status == MPG123_OK || status == MPG123_NEW_FORMAT);)
        {
            std::size_t count = 0;
            status = mpg123_read (get(), reinterpret_cast<unsigned char*> (samples) + done, wanted - done, &count);
            done += count;
        }
        file.throwIfFailed();
        return static_cast<int> (done / frameBytes);
    }

    int read (double* samples, int frames) override
    {
        std::vector<float> narrow (static_cast<std::size_t> (frames * channels));
        const auto count = read (narrow.data(), frames);
        std::copy_n (narrow.begin(), count * channels, samples);
        return count;
    }

    void seek (std::int64_t frame) override
    {
        if (mpg123_seek (get(), static_cast<off_t> (frame), SEEK_SET) < 0)
            throw FileError (file.name(), std::string ("cannot be read: ") + mpg123_strerror (get()));
    }

private:
    mpg123_handle* get() const noexcept { return handle.get(); }

    int open()
    {
        file.seek (origin);
        return mpg123_open_handle (get(), this);
    }

    static mpg123_ssize_t readBytes (void* user, void* bytes, std::size_t count)
    {
        auto& self = *static_cast<Mp3Decoder*> (user);
        const auto left = std::max<std::int64_t> (self.origin + self.length - self.file.position(), 0);
        return static_cast<mpg123_ssize_t> (self.file.read (bytes, std::min (count, static_cast<std::size_t> (left))));
    }

    static off_t seekBytes (void* user, off_t distance, int whence)
    {
        auto& self = *static_cast<Mp3Decoder*> (user);
        const auto base = whence == SEEK_CUR   ? self.file.position() - self.origin
                          : whence == SEEK_END ? self.length
                                               : 0;
        self.file.seek (self.origin + std::max<std::int64_t> (base + distance, 0));
        return static_cast<off_t> (self.file.position() - self.origin);
    }

    std::vector<Tag> version1Tags() const
    {
        mpg123_id3v1* fields = nullptr;
        mpg123_id3 (get(), &fields, nullptr);

        std::vector<Tag> found;
        const auto add = [&] (const char* tagName, std::string value)
        {
            value.erase (std::min (value.find ('\0'), value.size()));
            if (! value.erase (value.find_last_not_of (' ') + 1).empty())
                found.push_back ({ tagName, value });
        };
        const auto old = fields != nullptr ? *fields : mpg123_id3v1 {};
        add ("TITLE", { old.title, sizeof old.title });
        add ("ARTIST", { old.artist, sizeof old.artist });
        add ("ALBUM", { old.album, sizeof old.album });
        add ("DATE", { old.year, sizeof old.year });
        add ("COMMENT", { old.comment, sizeof old.comment });
        return found;
    }

    /// The frames may be only a part of it, as in a WAV.
    BinaryFile file;
    std::int64_t origin, length;
    std::unique_ptr<mpg123_handle, void (*) (mpg123_handle*)> handle { mpg123_new (nullptr, nullptr), mpg123_delete };
    int channels = 0;
};
} // namespace

std::unique_ptr<Decoder> openMp3Decoder (const InputPath& input, AudioInfo& info)
{
    return std::make_unique<Mp3Decoder> (input, info);
}
} // namespace sincere
