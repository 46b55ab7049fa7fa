#include "Engine/Repair/Detectors/Clicks/ClickHistory.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
/// A cycle of the lowest bass, and a bar of music.
constexpr double cycleMs = 30.0, barMs = 2000.0;

/// A click with these log odds is beyond doubt, and one with these is likely.
constexpr double sureLogOdds = 2.0, likelyLogOdds = -1.0;

/// The prior's log odds with no likely click lately and with many, and the count at which they are half way.
constexpr double lonePriorLogOdds = -0.7, crowdPriorLogOdds = 0.3, halfWayClicks = 1.0;

/// Plosives and drum strokes, which cost most to mistake, are longer than most clicks and rise by less than 30 dB.
/// A rise beyond 50 dB says no more.
constexpr double crowdLogOddsPerMs = -0.5, usualSuddenness = 3.0, mostSuddenness = 2.0;

/// Waveforms that match to 30 dB are the same.
constexpr double leastMismatch = 1e-3;

/// A suspect 30 dB above the earlier ones is unlike them. One 6 dB below the last is a ripple in its wake.
constexpr double leastPeakShare = 1e-3, rippleShare = 0.25;

/// The energy of two waveforms' difference over their own: 0 if they are equal and about 1 if they are unrelated.
struct Mismatch
{
    /// Of their slopes, where a sharp event dominates, and of their values, where its surroundings do.
    float shape = 1.0f, context = 1.0f;
};

constexpr Vectorised mismatchOf = [] (const float* first, const float* second, int length) noexcept -> Mismatch
{
    constexpr auto leastEnergy = 1e-30f;
    float slopeError = 0.0f, slopeEnergy = 0.0f, error = 0.0f, energy = 0.0f;
#pragma omp simd reduction(+ : slopeError, slopeEnergy, error, energy)
    for (int n = 1; n < length; ++n)
    {
        const auto firstSlope = first[n] - first[n - 1], secondSlope = second[n] - second[n - 1];
        slopeError += (firstSlope - secondSlope) * (firstSlope - secondSlope);
        slopeEnergy += firstSlope * firstSlope + secondSlope * secondSlope;
        error += (first[n] - second[n]) * (first[n] - second[n]);
        energy += first[n] * first[n] + second[n] * second[n];
    }
    return { slopeError / (slopeEnergy + leastEnergy), error / (energy + leastEnergy) };
};
} // namespace

ClickHistory::ClickHistory (double sampleRateHz, int lookAheadSamples)
    : samplesPerMs (sampleRateHz / 1000.0),
      waveformSamples (samplesBefore + std::min (mostSamplesAfter, lookAheadSamples - mostShift)),
      waveforms (waveformCount)
{
}

void ClickHistory::reset() noexcept
{
    remembered = 0;
    latestStart = 0;
    tallies = {};
}

void ClickHistory::compare (const Ring<float>& audio, ClickSuspect& suspect) noexcept
{
    const auto elapsedMs = static_cast<double> (suspect.range.start - latestStart) / samplesPerMs;
    const auto barFade = std::exp (-elapsedMs / barMs);
    tallies = { tallies.clicks * barFade, tallies.likelyClicks * barFade, tallies.transients * barFade,
                tallies.cyclePeak * std::exp (-elapsedMs / cycleMs), tallies.barPeak * barFade };
    latestStart = suspect.range.start;

    std::array<float, std::tuple_size_v<Waveform> + 2 * mostShift> around {};
    audio.read (latestStart - samplesBefore - mostShift, std::span (around).first (waveformSamples + 2 * mostShift));
    Mismatch best;
    for (const auto& earlier : std::span (waveforms).first (std::min (remembered, waveforms.size())))
        for (int shift = 0; shift <= 2 * mostShift; ++shift)
            if (const auto mismatch = mismatchOf (&around[shift], earlier.data(), waveformSamples);
                mismatch.shape + mismatch.context < best.shape + best.context)
                best = mismatch;

    using enum ClickFeatures::Name;
    auto& features = suspect.features;
    features.setLogRatio (shapeMismatch, best.shape + leastMismatch, 1.0);
    features.setLogRatio (contextMismatch, best.context + leastMismatch, 1.0);
    features.setLogRatio (overLastCycle, suspect.explained, tallies.cyclePeak + leastPeakShare * suspect.explained);
    features.setLogRatio (overLastBar, suspect.explained, tallies.barPeak + leastPeakShare * suspect.explained);
    features.setLogRatio (recentTransients, 1.0 + tallies.transients, 1.0);
    features.setLogRatio (recentClicks, 1.0 + tallies.clicks, 1.0);
}

double ClickHistory::priorLogOdds (const ClickSuspect& suspect) const noexcept
{
    const auto lengthMs = static_cast<double> (suspect.range.length()) / samplesPerMs;
    const auto crowding = tallies.likelyClicks / (tallies.likelyClicks + halfWayClicks);
    const auto suddenness =
        std::min (suspect.features.values[ClickFeatures::suddenness] - usualSuddenness, mostSuddenness);
    return std::lerp (lonePriorLogOdds, crowdPriorLogOdds + crowdLogOddsPerMs * lengthMs, crowding) + suddenness;
}

void ClickHistory::remember (const Ring<float>& audio, const ClickSuspect& suspect, double logOdds) noexcept
{
    // Ripples would only crowd out what matters.
    if (suspect.explained > rippleShare * tallies.cyclePeak)
        audio.read (latestStart - samplesBefore,
                    std::span (waveforms[remembered++ % waveforms.size()]).first (waveformSamples));

    tallies.clicks += logOdds > sureLogOdds ? 1.0 : 0.0;
    tallies.likelyClicks += logOdds > likelyLogOdds ? 1.0 / (1.0 + std::exp (-logOdds)) : 0.0;
    if (logOdds > 0.0)
        return;
    tallies.transients += 1.0;
    tallies.cyclePeak = std::max (tallies.cyclePeak, suspect.explained);
    tallies.barPeak = std::max (tallies.barPeak, suspect.explained);
}
} // namespace sincere
