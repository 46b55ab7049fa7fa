#include "Files/Audio/StandardInput.h"

#include "Files/Containers/Bytes.h"
#include "Files/PendingFile.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

namespace sincere
{
namespace
{
constexpr std::size_t pipeBlockBytes = 1 << 16;

std::unique_ptr<BinaryFile> openStandardInput()
{
    return std::make_unique<BinaryFile> ("-", BinaryFile::Access::read, standardInputName);
}

/// Fewer only at the end.
std::string nextBytes (BinaryFile& file, std::size_t count)
{
    std::string bytes (count, '\0');
    bytes.resize (file.read (bytes.data(), count));
    file.throwIfFailed();
    return bytes;
}

std::unique_ptr<PendingFile> copyOfStandardInput()
{
    auto copy = std::make_unique<PendingFile>();
    const auto input = openStandardInput();
    BinaryFile output (*copy);
    for (std::string block; ! (block = nextBytes (*input, pipeBlockBytes)).empty(); output.throwIfFailed())
        output.write (block);
    output.close();
    return copy;
}

/// Reads as far as the first sample. Where the length is not stated, `audioBytes` is zero.
Survey surveyOfWavStream (BinaryFile& file)
{
    const auto opening = nextBytes (file, 12);
    if (opening.empty())
        throw FileError (file.name(), "is empty");
    if (! (opening.starts_with ("RIFF") || opening.starts_with ("RF64")) || sliceOf (opening, 8) != "WAVE")
        throw FileError (file.name(), "is not WAV, and only WAV or --raw samples can go from one pipe to another");

    const ChunkSyntax syntax (Container::wav);
    Survey survey { .container = Container::wav };
    for (std::string header; std::ssize (header = nextBytes (file, syntax.headerBytes())) == syntax.headerBytes();)
    {
        const auto position = static_cast<std::uint64_t> (file.position()), size = syntax.bodyBytesIn (header);
        if (syntax.idIn (header) == "data" && survey.find ("fmt ") != nullptr)
        {
            const auto* sizes = survey.find ("ds64");
            const auto stated = sizes != nullptr ? littleEndianAt (sizes->body, 8, 8) : size;
            survey.audioOffset = position;
            survey.audioBytes = isPlaceholderSize (stated) ? 0 : stated;
            return survey;
        }
        if (position + size > maximumMetadataBytes)
            break;
        survey.chunks.push_back ({ syntax.idIn (header), nextBytes (file, size) });
        nextBytes (file, syntax.paddingAfter (size));
    }
    throw FileError (file.name(), "holds no audio");
}

std::atomic<bool>& chunksCameLate() noexcept
{
    static std::atomic<bool> flag;
    return flag;
}

/// The one decoder of standard input, and the samples that some of its readers have yet to take.
class LiveInput
{
public:
    using Reader = std::list<std::int64_t>::iterator;

    explicit LiveInput (const InputOptions& options)
    {
        auto source = openStandardInput();
        file = source.get();
        auto& survey = info.metadata.survey;
        if (! options.raw)
            survey = surveyOfWavStream (*file);
        decoder = openPlainDecoder (std::move (source), info, options.raw);
        info.metadata.speakers = speakersIn (survey, info.channels);

        info.frames = unknownFrames;
        if (survey.audioBytes > 0 && options.damagedFile == DamagedFile::refuse)
            info.frames =
                static_cast<std::int64_t> (survey.audioBytes / littleEndianAt (survey.find ("fmt ")->body, 12, 2));
        decodeUntil (1);
        if (decodedFrames() == 0)
            info.frames = 0;
    }

    AudioInfo info;

    Reader addReader()
    {
        const std::scoped_lock lock (mutex);
        return positions.insert (positions.end(), 0);
    }

    void removeReader (Reader reader)
    {
        const std::scoped_lock lock (mutex);
        positions.erase (reader);
    }

    template <typename Sample>
    int read (Reader reader, std::int64_t start, Sample* samples, int frames)
    {
        const std::scoped_lock lock (mutex);
        if (start < firstHeld)
            throw FileError (standardInputName, "can be read only once, and these options need it twice; give a file");
        decodeUntil (start + frames);
        const auto count = std::clamp<std::int64_t> (decodedFrames() - start, 0, frames);
        if (count > 0)
            std::copy_n (held.begin() + (start - firstHeld) * info.channels, count * info.channels, samples);
        *reader = start + count;

        // Dropping no less than is left keeps the cost of moving the rest in proportion.
        const auto needed = std::min (std::ranges::min (positions), decodedFrames());
        if (needed - firstHeld >= decodedFrames() - needed)
        {
            held.erase (held.begin(), held.begin() + (needed - firstHeld) * info.channels);
            firstHeld = needed;
        }
        return static_cast<int> (count);
    }

private:
    std::int64_t decodedFrames() const noexcept { return firstHeld + std::ssize (held) / info.channels; }

    void decodeUntil (std::int64_t end)
    {
        const auto wanted = static_cast<int> (std::min (end, info.frames) - decodedFrames());
        if (wanted <= 0)
            return;

        const auto before = std::ssize (held);
        held.resize (before + std::int64_t { wanted } * info.channels);
        held.resize (before + std::int64_t { decoder->read (held.data() + before, wanted) } * info.channels);
        if (decodedFrames() == info.frames)
            checkEnding();
    }

    /// Chunks or padding may follow the stated end. More audio must not be lost in silence.
    void checkEnding()
    {
        const auto& survey = info.metadata.survey;
        const ChunkSyntax syntax (Container::wav);
        nextBytes (*file,
                   survey.audioOffset + survey.audioBytes + syntax.paddingAfter (survey.audioBytes) - file->position());

        std::string rest;
        for (std::string block;
             rest.size() < maximumMetadataBytes && ! (block = nextBytes (*file, pipeBlockBytes)).empty();)
            rest += block;
        if (rest.starts_with ("RIFF"))
            throw FileError (standardInputName, std::string (joinedRecordingsCause));

        chunksCameLate() = ! syntax.split (rest).empty() && isFourCc (sliceOf (rest, 0, 4));
        if (! chunksCameLate() && rest.size() >= diskBlockBytes)
            throw FileError (standardInputName,
                             "goes on past the length that its header states (--salvage reads it all)");
    }

    BinaryFile* file = nullptr;
    std::unique_ptr<Decoder> decoder;

    std::mutex mutex;
    std::list<std::int64_t> positions;
    std::vector<double> held;
    std::int64_t firstHeld = 0;
};

class LiveDecoder final : public Decoder
{
public:
    explicit LiveDecoder (LiveInput& shared) : input (shared), reader (input.addReader()) {}
    ~LiveDecoder() override { input.removeReader (reader); }

    int read (float* samples, int frames) override { return advanced (input.read (reader, position, samples, frames)); }
    int read (double* samples, int frames) override
    {
        return advanced (input.read (reader, position, samples, frames));
    }
    void seek (std::int64_t frame) override { position = frame; }

private:
    int advanced (int frames) noexcept
    {
        position += frames;
        return frames;
    }

    LiveInput& input;
    LiveInput::Reader reader;
    std::int64_t position = 0;
};
} // namespace

std::filesystem::path keptStandardInput()
{
    static const auto copy = copyOfStandardInput();
    return copy->temporaryPath();
}

std::unique_ptr<Decoder> openLiveInput (AudioInfo& info, const InputOptions& options)
{
    static LiveInput input (options);
    info = input.info;
    return std::make_unique<LiveDecoder> (input);
}

bool liveInputEndedWithChunks() noexcept
{
    return chunksCameLate();
}
} // namespace sincere
