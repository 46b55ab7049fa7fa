#include "Handoff/LiveEngine.h"

#include "Engine/Dsp/FlushDenormals.h"

#include <stdexcept>
#include <string>
#include <utility>

namespace sincere
{
LiveEngine::Instance::Instance (const StreamFormat& streamFormat, const Settings& settings)
    : format (streamFormat), engine (format, settings), learningDelay (format.inputChannels, engine.latencySamples())
{
}

void LiveEngine::prepare (const StreamFormat& format, const Settings& settings)
{
    if (std::max (format.inputChannels, format.outputChannels) > maximumLiveChannels)
        throw std::invalid_argument ("at most " + std::to_string (maximumLiveChannels) + " channels can play live");

    const std::scoped_lock lock (mutex);
    const auto sameInput =
        format.sampleRateHz == offeredFormat.sampleRateHz && format.inputChannels == offeredFormat.inputChannels;
    if (offeredTiming != Timing (settings, format.sampleRateHz) || ! sameInput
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
    if (offeredTiming && *offeredTiming != Timing (settings, offeredFormat.sampleRateHz))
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

    auto& [format, engine, learningDelay] = *instance;
    if (std::ssize (channels) < std::max (format.inputChannels, format.outputChannels))
        return;

    using State = TimelineClock::State;
    const auto [position, state] = clock.nextBlock (transport, samples, engine.latencySamples());
    ranges.take();
    const auto* marked = state != State::stopped ? ranges.current() : nullptr;
    engine.setMarkedRanges (marked != nullptr ? std::span (*marked) : std::span<const SampleRange>());
    engine.setSettings (settings);

    learningDelay.push (channels.data(), samples, engine.latencySamples(), learner);
    tap.process (engine, format.inputChannels, format.outputChannels,
                 { channels.data(), channels.data(), samples, position }, state == State::rolling);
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
        instance->learningDelay.reset();
        clock.restart();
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
