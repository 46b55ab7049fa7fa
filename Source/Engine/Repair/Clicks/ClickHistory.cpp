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

/// The least mismatch between a waveform and any of the first `count` that are remembered.
constexpr Vectorised leastMismatchOf =
    [] (std::span<const float> waveform, const ClickHistory::Column* columns, int count, Mismatch least) noexcept
{
    ClickHistory::Column slopeError {}, slopeEnergy {}, error {}, energy {};
    for (std::size_t n = 1; n < waveform.size(); ++n)
    {
        const auto value = waveform[n], slope = value - waveform[n - 1];
#pragma omp simd
        for (std::size_t k = 0; k < error.size(); ++k)
        {
            const auto earlier = columns[n][k], earlierSlope = earlier - columns[n - 1][k];
            slopeError[k] += (slope - earlierSlope) * (slope - earlierSlope);
            slopeEnergy[k] += slope * slope + earlierSlope * earlierSlope;
            error[k] += (value - earlier) * (value - earlier);
            energy[k] += value * value + earlier * earlier;
        }
    }

    constexpr auto leastEnergy = 1e-30f;
    for (int k = 0; k < count; ++k)
    {
        const Mismatch mismatch { slopeError[k] / (slopeEnergy[k] + leastEnergy),
                                  error[k] / (energy[k] + leastEnergy) };
        least = mismatch.shape + mismatch.context < least.shape + least.context ? mismatch : least;
    }
    return least;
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
      waveforms (samplesBefore + std::min (mostSamplesAfter, lookAheadSamples - mostShift))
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

    std::array<float, samplesBefore + mostSamplesAfter + 2 * mostShift> around {};
    audio.read (onset - samplesBefore - mostShift, std::span (around).first (waveforms.size() + 2 * mostShift));
    const auto count = static_cast<int> (std::min (remembered, std::tuple_size_v<Column>));
    Mismatch best;
    for (int shift = 0; shift <= 2 * mostShift; ++shift)
        best = leastMismatchOf (std::span (around).subspan (shift, waveforms.size()), waveforms.data(), count, best);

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
    auto position = latestStart - samplesBefore;
    for (auto& column : waveforms)
        column[remembered % column.size()] = audio[position++];
    ++remembered;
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
