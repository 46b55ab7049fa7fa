#include "Live/LiveEngine.h"

#include "Engine/Dsp/FlushDenormals.h"

#include <stdexcept>
#include <string>
#include <utility>

namespace sincere
{
void LiveEngine::prepare (const StreamFormat& format, const Settings& settings)
{
    if (std::max (format.inputChannels, format.outputChannels) > maximumLiveChannels)
        throw std::invalid_argument ("at most " + std::to_string (maximumLiveChannels) + " channels can play live");

    const std::scoped_lock lock (mutex);
    const auto sameInput =
        format.sampleRateHz == offeredFormat.sampleRateHz && format.inputChannels == offeredFormat.inputChannels;
    if (! offeredTiming || offeredTiming->window != settings.window || ! sameInput
        || format.outputChannels != offeredFormat.outputChannels)
        build (format, settings);
    if (learner.isListening() && ! sameInput)
        learner.start (format.sampleRateHz, format.inputChannels);
    reset();
}

void LiveEngine::release()
{
    const std::scoped_lock lock (mutex);
    offeredTiming.reset();
    instances.offer (nullptr);
    reset();
}

void LiveEngine::follow (const Settings& settings)
{
    const std::scoped_lock lock (mutex);
    instances.collect();
    if (offeredTiming && offeredTiming->window != settings.window)
        build (offeredFormat, settings);
}

void LiveEngine::build (const StreamFormat& format, const Settings& settings)
{
    auto instance = std::make_unique<Instance> (format, settings);
    instance->engine.setRepairListener (&tap);
    offeredFormat = format;
    offeredTiming = instance->engine.timing();
    instances.offer (std::move (instance));
}

std::optional<Timing> LiveEngine::timing() const
{
    const std::scoped_lock lock (mutex);
    return offeredTiming;
}

void LiveEngine::setNoiseProfile (const NoiseProfile& profile)
{
    const std::scoped_lock lock (mutex);
    if (std::exchange (offeredProfile, profile) != profile)
        profiles.offer (std::make_unique<NoiseProfile> (profile));
}

void LiveEngine::setMarkedRanges (const std::vector<SampleRange>& marked)
{
    const std::scoped_lock lock (mutex);
    if (std::exchange (offeredRanges, marked) != marked)
        ranges.offer (std::make_unique<std::vector<SampleRange>> (marked));
}

void LiveEngine::startLearning()
{
    const std::scoped_lock lock (mutex);
    learner.start (offeredFormat.sampleRateHz, offeredFormat.inputChannels);
}

NoiseProfile LiveEngine::stopLearning()
{
    const std::scoped_lock lock (mutex);
    return learner.stop();
}

void LiveEngine::process (std::span<float* const> channels, int samples, const Settings& settings,
                          const Transport& transport) noexcept
{
    if (samples <= 0)
        return;

    const FlushDenormals flushDenormals;
    adoptOffers();
    auto* instance = instances.current();
    if (instance == nullptr)
        return;

    auto& [format, engine] = *instance;
    if (std::ssize (channels) < std::max (format.inputChannels, format.outputChannels))
        return;

    const auto onTimeline = followTransport (transport, engine.latencySamples());
    ranges.take();
    const auto* marked = onTimeline || ! lastHostPosition ? ranges.current() : nullptr;
    engine.setMarkedRanges (marked != nullptr ? std::span (*marked) : std::span<const SampleRange>());
    engine.setSettings (settings);

    learner.push (channels.data(), format.inputChannels, samples);
    tap.process (engine, format.inputChannels, format.outputChannels,
                 { channels.data(), channels.data(), samples, clock }, onTimeline);
    clock += samples;
    fadeBetweenEngines (channels.first (format.outputChannels), samples, engine.timing());
}

void LiveEngine::adoptOffers() noexcept
{
    const auto restarting = resetWanted.exchange (false, std::memory_order_acquire);
    const auto isNew = (restarting || gain == 0.0f || instances.current() == nullptr) && instances.take();
    auto* instance = instances.current();
    if (instance == nullptr)
        return;

    if (restarting)
    {
        if (! isNew)
            instance->engine.reset();
        clock = 0;
        lastHostPosition.reset();
        hostIsPlaying = false;
        gain = 1.0f;
    }
    if (restarting || isNew)
    {
        silentSamples = restarting ? 0 : instance->engine.latencySamples();
        tap.restart();
    }
    if ((profiles.take() || isNew) && profiles.current() != nullptr)
        instance->engine.setNoiseProfile (*profiles.current());
}

/// Sets the clock to the host's if the timeline is moving, and says whether it is.
bool LiveEngine::followTransport (const Transport& transport, int latencySamples) noexcept
{
    if (! transport.position)
        return hostIsPlaying;

    // A host that rolls in early, to make up for latency, moves its position before it says that it is playing.
    hostIsPlaying = transport.isPlaying;
    if (std::exchange (lastHostPosition, transport.position) == transport.position && ! hostIsPlaying)
        return false;

    clock = *transport.position + (transport.followsOutput ? latencySamples : 0);
    return true;
}

/// Two latencies cannot be crossfaded, so the old engine fades out, and the new one in once it has filled.
void LiveEngine::fadeBetweenEngines (std::span<float* const> channels, int samples, const Timing& timing) noexcept
{
    const auto leaving = instances.hasOffer();
    if (! leaving && gain == 1.0f)
        return;

    const auto step = (leaving ? -1.0f : 1.0f) / static_cast<float> (timing.fadeSamples);
    for (int sample = 0; sample < samples; ++sample)
    {
        if (silentSamples > 0)
            --silentSamples;
        else
            gain = std::clamp (gain + step, 0.0f, 1.0f);
        for (auto* channel : channels)
            channel[sample] *= gain;
    }
}
} // namespace sincere
