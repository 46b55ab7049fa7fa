#include "Editor/Display/Monitor.h"

#include <cmath>

namespace sincere
{
namespace
{
/// About 20 dB a second, down to a level that no meter shows.
constexpr float meterFallPerFrame = 0.91f, lowestMeterLevel = 1e-4f;

/// Returns whether there was any sound.
bool measurePeaks (Monitor::Level& level, const DisplayAudio::Channels& audio, int channels, int samples)
{
    float loudest = 0.0f;
    for (int channel = 0; channel < channels; ++channel)
    {
        float peak = 0.0f;
        for (const auto sample : std::span (audio[channel]).first (samples))
            peak = std::isfinite (sample) ? std::max (peak, std::abs (sample)) : peak;
        level.peaks[channel] = std::max (level.peaks[channel], peak);
        loudest = std::max (loudest, peak);
    }
    level.held = std::max (level.held, loudest);
    return loudest > 0.0f;
}

Analyser::Source radioSignalSource (const Settings& settings)
{
    if (! settings.iq)
        return Analyser::Source::firstChannel;
    return settings.swapIq ? Analyser::Source::swappedIq : Analyser::Source::iq;
}
} // namespace

Monitor::Monitor()
{
    stream.emplace (48000.0, 2);
}

bool Monitor::update (DisplayFeed::Queues& queues, const Settings& settings)
{
    for (auto* level : { &inputLevel, &outputLevel })
        for (auto& peak : level->peaks)
            peak = peak > lowestMeterLevel ? peak * meterFallPerFrame : 0.0f;

    const auto* first = queues.audio.front();
    if (first != nullptr)
        follow (*first);

    queues.repairs.drain ([this] (const RepairEvent& event) { addRepair (event); });
    queues.audio.drain ([this] (const DisplayAudio& audio) { add (audio); });
    queues.models.drain ([this] (const DisplayModel& model) { latestModel = model; });
    if (first == nullptr)
        return false;

    const auto sourceIn = [&] (Mode radioMode)
    { return settings.mode == radioMode ? radioSignalSource (settings) : Analyser::Source::allChannels; };
    stream->input.measure (sourceIn (Mode::demodulate));
    stream->output.measure (sourceIn (Mode::modulate));
    return true;
}

void Monitor::follow (const DisplayAudio& audio)
{
    if (audio.sampleRateHz != stream->sampleRateHz || audio.channels != stream->history.channels())
    {
        stream.emplace (audio.sampleRateHz, audio.channels);
        frozen = false;
    }
}

void Monitor::add (const DisplayAudio& audio)
{
    follow (audio);
    stream->input.add (audio.input, audio.samples);
    stream->output.add (audio.output, audio.samples);

    const auto soundIn = measurePeaks (inputLevel, audio.input, audio.channels, audio.samples);
    const auto soundOut = measurePeaks (outputLevel, audio.output, audio.channels, audio.samples);

    // When the host stops, what was last played stays on show instead of scrolling away.
    if (! frozen && (audio.onTimeline || soundIn || soundOut))
        stream->history.add (audio);
}

void Monitor::addRepair (const RepairEvent& event)
{
    // One switch mends both, so they share a count.
    ++counts[static_cast<std::size_t> (event.kind == RepairEvent::Kind::wrap ? RepairEvent::Kind::clip : event.kind)];
    if (! frozen)
        stream->history.expect (event);
}
} // namespace sincere
