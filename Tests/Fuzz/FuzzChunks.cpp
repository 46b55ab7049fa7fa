#include "Files/Containers/Header.h"

#include <cstdlib>
#include <sstream>

namespace
{
using namespace sincere;

/// Whatever metadata came in, what is written around the samples must lead back to them.
void checkRoundTrip (const Metadata& metadata, Container container, bool isProcessed)
{
    constexpr std::int64_t frames = 3;
    const MetadataChange processing {
        container, { 44100, SampleFormat::pcm16 }, { 48000, SampleFormat::pcm24 }, false, -3.0
    };
    const auto kept = carried (metadata, isProcessed ? processing : MetadataChange { container });
    if (container == Container::flac)
        return;

    const OutputFormat format { container, SampleFormat::pcm24, 48000, 1, frames, kept.speakers, kept.chunks };
    const auto header = headerFor (format, frames);
    std::istringstream written (header.before + std::string (frames * format.frameBytes(), '\1') + header.after);
    const auto survey = surveyOf (written);
    if (survey.audioOffset != header.before.size() || survey.audioBytes != frames * format.frameBytes())
        std::abort();
}
} // namespace

extern "C" int LLVMFuzzerTestOneInput (const char* bytes, std::size_t count)
{
    try
    {
        std::istringstream stream ({ bytes, count });
        Metadata metadata { surveyOf (stream) };
        metadata.speakers = speakersIn (metadata.survey, static_cast<int> (count % 10));
        for (const auto container :
             { Container::wav, Container::w64, Container::aiff, Container::caf, Container::flac })
            checkRoundTrip (metadata, container, count % 2 != 0);
    }
    catch (const std::runtime_error&)
    {
        // A refusal is a right answer.
    }
    return 0;
}
