#include "Engine/Hum/HumRemover.h"

namespace sincere
{
namespace
{
/// The width of each harmonic's band.
constexpr double harmonicWidthHz = 0.35;

/// A frame ends one hop after its centre, is worked on during the next, and its table fades in over the third.
constexpr int hopsUntilPlayed = 3;
} // namespace

HumRemover::HumRemover (const Timing& timing, int lookAheadSamples)
    : spectrogram (timing, lookAheadSamples), band (spectrogram.viewFrames, spectrogram.hopSeconds, harmonicWidthHz),
      tracker (spectrogram, band,
               spectrogram.viewFrames - 1 + hopsUntilPlayed
                   - static_cast<double> (lookAheadSamples) / spectrogram.hopSamples),
      synthesiser (spectrogram.hopSamples, band), silence (timing), hum (timing.tickSamples),
      stepsInTick (tracker.mostSteps() / (spectrogram.hopSamples / timing.tickSamples - 1) + 1)
{
}

void HumRemover::reset() noexcept
{
    isRunning = false;
    removed = {};
}

void HumRemover::listen (std::span<const float> input, Hum mode) noexcept
{
    removed = {};
    if (! isRunning && mode != Hum::off)
    {
        spectrogram.reset();
        tracker.reset();
        synthesiser.reset();
        silence.reset();
        isRunning = true;
        isWorking = false;
    }
    if (! isRunning)
        return;

    if (synthesiser.isSounding())
        removed = { hum, synthesiser.play (hum), synthesiser.frequencyHz() };
    if (! spectrogram.push (input))
        return work();

    synthesiser.beginHop();
    spectrogram.analyse();
    isWorking = mode != Hum::off;
    if (isWorking)
        tracker.begin (mode);
    else
        synthesiser.prepare (nullptr, 0.0);

    // When switched off, it runs on until the hum has faded back in.
    isRunning = isWorking || synthesiser.isSounding();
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

HumStage::Removed HumRemover::subtract (std::span<float> delayed) noexcept
{
    if (removed.samples.empty() || silence.isSilent (delayed))
        return {};

    std::transform (delayed.begin(), delayed.end(), hum.begin(), delayed.begin(), std::minus());
    return removed;
}
} // namespace sincere
