#include "Engine/Hum/HumRemover.h"

#include <limits>
#include <numeric>

namespace sincere
{
namespace
{
/// The width of each harmonic's band.
constexpr double harmonicWidthHz = 0.35;

/// A frame ends one hop after its centre, is worked on during the next, and its table fades in over the third.
constexpr int hopsUntilPlayed = 3;

/// The hum that is played fades out as the input's power, over this long, falls between these shares of its own.
constexpr double heardMs = 8.0;
constexpr float fullyHeardShare = 0.1f;
constexpr float unheardShare = 0.05f;
} // namespace

HumRemover::HumRemover (const Timing& timing, int lookAheadSamples)
    : spectrogram (timing, lookAheadSamples), band (spectrogram.viewFrames, spectrogram.hopSeconds, harmonicWidthHz),
      tracker (spectrogram, band,
               spectrogram.viewFrames - 1 + hopsUntilPlayed
                   - static_cast<double> (lookAheadSamples) / spectrogram.hopSamples),
      synthesiser (spectrogram.hopSamples, band), silence (timing), hum (timing.tickSamples),
      stepsInTick (tracker.mostSteps() / (spectrogram.hopSamples / timing.tickSamples - 1) + 1),
      powerShare (1.0f / static_cast<float> (timing.samplesIn (heardMs)))
{
}

void HumRemover::reset() noexcept
{
    isRunning = false;
    removed = {};
}

bool HumRemover::listen (std::span<const float> input, Hum mode) noexcept
{
    removed = {};
    if (! isRunning && mode != Hum::off)
    {
        spectrogram.reset();
        tracker.reset();
        synthesiser.reset();
        silence.reset();
        heardPower = playedPower = 0.0f;
        unmeasuredShare = humGain = 1.0f;
        isRunning = true;
        isWorking = false;
    }
    if (! isRunning)
        return false;

    if (synthesiser.isSounding())
        removed = { hum, synthesiser.play (hum), synthesiser.frequencyHz() };
    if (! spectrogram.push (input))
    {
        work();
        return true;
    }

    synthesiser.beginHop();
    spectrogram.analyse();
    isWorking = mode != Hum::off;
    if (isWorking)
        tracker.begin (mode);
    else
        synthesiser.prepare (nullptr, 0.0);

    // When switched off, it runs on until the hum has faded back in.
    isRunning = isWorking || synthesiser.isSounding();
    return true;
}

void HumRemover::work() noexcept
{
    for (int step = 0; step < stepsInTick && isWorking; ++step)
    {
        isWorking = tracker.step();
        if (! isWorking)
            synthesiser.prepare (tracker.hum(), tracker.targetInFit());
    }
}

void HumRemover::fadeIfUnheard (std::span<const float> delayed) noexcept
{
    // Without look-ahead the fit learns late that a hum has stopped, and would play it on in antiphase.
    const auto samples = static_cast<float> (hum.size()), share = std::min (1.0f, powerShare * samples);
    const auto powerOf = [samples] (std::span<const float> tick)
    { return std::transform_reduce (tick.begin(), tick.end(), tick.begin(), 0.0f) / samples; };
    playedPower += share * (powerOf (hum) - playedPower);
    heardPower += share * (std::min (std::numeric_limits<float>::max(), powerOf (delayed)) - heardPower);

    // The first few samples may cancel by chance, so the hum is taken to have been heard before them.
    unmeasuredShare *= 1.0f - share;
    const auto heardShare = playedPower > 0.0f ? heardPower / playedPower + unmeasuredShare : 1.0f;
    const auto gain = std::clamp ((heardShare - unheardShare) / (fullyHeardShare - unheardShare), 0.0f, 1.0f);
    if (gain < 1.0f || humGain < 1.0f)
        for (std::size_t n = 0; n < hum.size(); ++n)
            hum[n] *= std::lerp (humGain, gain, static_cast<float> (n + 1) / samples);
    humGain = gain;
}

HumStage::Removed HumRemover::subtract (std::span<float> delayed) noexcept
{
    if (removed.samples.empty() || silence.isSilent (delayed))
        return {};

    fadeIfUnheard (delayed);
    std::transform (delayed.begin(), delayed.end(), hum.begin(), delayed.begin(), std::minus());
    return removed;
}
} // namespace sincere
