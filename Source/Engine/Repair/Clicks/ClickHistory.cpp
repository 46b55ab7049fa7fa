#include "Engine/Repair/Clicks/ClickHistory.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
/// A cycle of the lowest bass, and a bar of music.
constexpr double cycleMs = 20.0, barMs = 2000.0;

/// A click whose error leaps by 30 dB is large. One that leaps by 40 dB is like no consonant.
constexpr double largeOverUsual = 1e3, blatantOverUsual = 1e4;

/// That needs far lower log odds if it is within 10 dB of the audio before it, and its repair leaves errors within 5 dB
/// of the usual. No sound that begins is like that.
constexpr double mostLogOverAudio = 1.0, mostLogResidual = 0.5, seamlessLogOdds = -3.0;

/// Any other needs these if it is alone, and half as much after this many clicks, unless it is 13 dB smaller.
constexpr double loneLogOdds = 1.2, clicksToHalveCaution = 2.0, leastLogSizeOverClicks = -1.3;

/// The log odds allow for the cost of harm. At these, a suspect is as likely to be a click as not.
constexpr double evenLogOdds = -2.0;

/// Waveforms that match to 30 dB are the same.
constexpr double leastMismatch = 1e-3;

/// A suspect 30 dB above the earlier ones is unlike them.
constexpr double leastPeakShare = 1e-3;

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

double logBrightnessOf (const ClickSurvey& survey) noexcept
{
    return survey.features.values[ClickFeatures::explained] - survey.features.values[ClickFeatures::removed];
}

double logSizeOf (const ClickSurvey& survey) noexcept
{
    return survey.features.values[ClickFeatures::excessPeak] + std::log10 (survey.usualError);
}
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

double ClickHistory::leftAloneNear (std::int64_t position) const noexcept
{
    return tallies.cyclePeak * std::exp (static_cast<double> (latestStart - position) / (samplesPerMs * cycleMs));
}

void ClickHistory::compare (const Ring<float>& audio, std::int64_t onset, ClickSurvey& survey) noexcept
{
    const auto barFade = std::exp (static_cast<double> (latestStart - onset) / (samplesPerMs * barMs));
    const auto cycleFade = std::exp (static_cast<double> (latestStart - onset) / (samplesPerMs * cycleMs));
    for (auto* tally : { &tallies.clicks, &tallies.largeClicks, &tallies.likelyClicks, &tallies.transients,
                         &tallies.brightness, &tallies.size, &tallies.barPeak })
        *tally *= barFade;
    for (auto* tally : { &tallies.cycleSuspects, &tallies.cyclePeak, &tallies.suspectPeak })
        *tally *= cycleFade;
    latestStart = onset;

    std::array<float, std::tuple_size_v<Waveform> + 2 * mostShift> around {};
    audio.read (latestStart - samplesBefore - mostShift, std::span (around).first (waveformSamples + 2 * mostShift));
    Mismatch best;
    for (const auto& earlier : std::span (waveforms).first (std::min (remembered, waveforms.size())))
        for (int shift = 0; shift <= 2 * mostShift; ++shift)
            if (const auto mismatch = mismatchOf (&around[shift], earlier.data(), waveformSamples);
                mismatch.shape + mismatch.context < best.shape + best.context)
                best = mismatch;

    using enum ClickFeatures::Name;
    auto& features = survey.features;
    const auto peak = survey.peakError;
    features.setLogRatio (shapeMismatch, best.shape + leastMismatch, 1.0);
    features.setLogRatio (contextMismatch, best.context + leastMismatch, 1.0);
    features.setLogRatio (overLastCycle, peak, tallies.cyclePeak + leastPeakShare * peak);
    features.setLogRatio (overLastBar, peak, tallies.barPeak + leastPeakShare * peak);
    features.setLogRatio (recentTransients, 1.0 + tallies.transients, 1.0);
    features.setLogRatio (recentClicks, 1.0 + tallies.clicks, 1.0);
    features.setLogRatio (recentLargeClicks, 1.0 + tallies.largeClicks, 1.0);
    features.setLogRatio (recentLikelyClicks, 1.0 + tallies.likelyClicks, 1.0);
    features.setLogRatio (suspectsInCycle, 1.0 + tallies.cycleSuspects, 1.0);
    features.setLogRatio (overSuspectsInCycle, peak, tallies.suspectPeak + leastPeakShare * peak);

    // With few clicks to go by, these shrink to 0.
    const auto overMean = [&] (double value, double sum)
    { return static_cast<float> ((value * tallies.clicks - sum) / (tallies.clicks + 1.0)); };
    features.values[brightnessOverClicks] = overMean (logBrightnessOf (survey), tallies.brightness);
    features.values[sizeOverClicks] = overMean (logSizeOf (survey), tallies.size);
}

double ClickHistory::leastLogOdds (const ClickSurvey& survey) const noexcept
{
    const auto& values = survey.features.values;
    const auto isSeamless =
        values[ClickFeatures::overEarlierAudio] < mostLogOverAudio && values[ClickFeatures::residual] < mostLogResidual;
    if (survey.peakError > blatantOverUsual * survey.usualError)
        return isSeamless ? seamlessLogOdds : 0.0;
    const auto alike = values[ClickFeatures::sizeOverClicks] > leastLogSizeOverClicks ? tallies.clicks : 0.0;
    return loneLogOdds / (1.0 + std::pow (alike / clicksToHalveCaution, 2));
}

void ClickHistory::remember (const Ring<float>& audio, const ClickSurvey& survey, double logOdds) noexcept
{
    audio.read (latestStart - samplesBefore,
                std::span (waveforms[remembered++ % waveforms.size()]).first (waveformSamples));
    tallies.cycleSuspects += 1.0;
    tallies.likelyClicks += 1.0 / (1.0 + std::exp (evenLogOdds - logOdds));
    tallies.suspectPeak = std::max (tallies.suspectPeak, survey.peakError);
    if (logOdds >= 0.0)
    {
        tallies.brightness += logBrightnessOf (survey);
        tallies.size += logSizeOf (survey);
        tallies.clicks += 1.0;
        tallies.largeClicks += survey.peakError > largeOverUsual * survey.usualError ? 1.0 : 0.0;
        return;
    }
    tallies.transients += 1.0;
    tallies.cyclePeak = std::max (tallies.cyclePeak, survey.peakError);
    tallies.barPeak = std::max (tallies.barPeak, survey.peakError);
}
} // namespace sincere
