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
    Mp3Decoder (const std::filesystem::path& path, AudioInfo& info) : name (path)
    {
        long rate = 0;
        int encoding = 0;
        mpg123_param (get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS, 0.0);
        if (mpg123_open (get(), pathText (path).c_str()) != MPG123_OK
            || mpg123_getformat (get(), &rate, &channels, &encoding) != MPG123_OK)
            throw FileError (path, "cannot be read as audio: it holds no MP3 frames");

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
        info.metadata.decodedTags = tags();

        if (mpg123_framelength (get()) + 1 < statedFrames)
        {
            // After such a scan the encoder's delay is no longer taken off, so start afresh.
            info.metadata.survey.ending = Survey::Ending::truncated;
            mpg123_open (get(), pathText (path).c_str());
            info.frames = framesUntilEnd (*this, channels);
            mpg123_open (get(), pathText (path).c_str());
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
            throw FileError (name, std::string ("cannot be read: ") + mpg123_strerror (get()));
    }

private:
    mpg123_handle* get() const noexcept { return handle.get(); }

    std::vector<Tag> tags() const
    {
        mpg123_id3v1* first = nullptr;
        mpg123_id3v2* second = nullptr;
        mpg123_id3 (get(), &first, &second);

        std::vector<Tag> found;
        const auto add = [&] (const char* tagName, mpg123_string* mpg123_id3v2::*newer, std::string older)
        {
            older.erase (std::min (older.find ('\0'), older.find_last_not_of (' ') + 1));
            const auto* text = second != nullptr ? second->*newer : nullptr;
            if (const std::string value = text != nullptr && text->fill > 0 ? text->p : older; ! value.empty())
                found.push_back ({ tagName, value });
        };
        const auto old = first != nullptr ? *first : mpg123_id3v1 {};
        add ("TITLE", &mpg123_id3v2::title, { old.title, sizeof old.title });
        add ("ARTIST", &mpg123_id3v2::artist, { old.artist, sizeof old.artist });
        add ("ALBUM", &mpg123_id3v2::album, { old.album, sizeof old.album });
        add ("DATE", &mpg123_id3v2::year, { old.year, sizeof old.year });
        add ("COMMENT", &mpg123_id3v2::comment, { old.comment, sizeof old.comment });
        add ("GENRE", &mpg123_id3v2::genre, {});
        return found;
    }

    std::filesystem::path name;
    std::unique_ptr<mpg123_handle, void (*) (mpg123_handle*)> handle { mpg123_new (nullptr, nullptr), mpg123_delete };
    int channels = 0;
};
} // namespace

std::unique_ptr<Decoder> openMp3Decoder (const std::filesystem::path& path, AudioInfo& info)
{
    return std::make_unique<Mp3Decoder> (path, info);
}
} // namespace sincere
