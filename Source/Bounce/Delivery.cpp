#include "Bounce/Delivery.h"

#include "Files/FileError.h"

namespace sincere
{
namespace
{
OutputFormat formatForDeviations (const OutputFormat& audio, const std::filesystem::path& path)
{
    const auto container = writableContainerFor (path);
    if (! canHold (container, SampleFormat::float32))
        throw FileError (path, "standard deviations are float, which FLAC cannot hold");
    return {
        container, SampleFormat::float32, audio.sampleRateHz, audio.channels, audio.expectedFrames, audio.speakers
    };
}
} // namespace

Delivery::Delivery (const BounceJob& job, const BouncePlan& plan, const PendingFile& output,
                    const PendingFile* deviation)
    : channels (plan.output.channels), audio (output, plan.output)
{
    if (deviation != nullptr)
        deviations =
            std::make_unique<AudioWriter> (*deviation, formatForDeviations (plan.output, deviation->destination()));
    if (plan.restoresExactSamples)
        original = std::make_unique<AudioReader> (job.input, job.reading);
}

void Delivery::write (const float* const* planes, int frames)
{
    if (original)
        writeWithExactSamples (planes, frames);
    else
        audio.write (planes, frames);
    if (deviations)
        deviations->write (planes + channels, frames);
}

void Delivery::writeWithExactSamples (const float* const* planes, int frames)
{
    exact.resize (static_cast<std::size_t> (frames) * channels);
    original->readExactly (exact.data(), frames);
    for (int channel = 0; channel < channels; ++channel)
        for (std::ptrdiff_t frame = 0; frame < frames; ++frame)
            if (auto& sample = exact[frame * channels + channel]; static_cast<float> (sample) != planes[channel][frame])
                sample = planes[channel][frame];
    audio.writeExactly (exact);
}

void Delivery::close()
{
    audio.close();
    if (deviations)
        deviations->close();
}
} // namespace sincere
