#include "Engine/Repair/Clicks/ClickHistory.h"

#include "Engine/Dsp/Vectorised.h"

#include <utility>

namespace sincere
{
namespace
{
/// A cycle of the lowest bass, and a bar of music.
constexpr double cycleMs = 20.0, barMs = 2000.0;

/// With more than this many in the last bar, the audio has clicks.
constexpr double fewClicks = 2.0;

/// Anything fainter is digital silence, which tells nothing of the programme.
constexpr double leastProgrammePower = 1e-30;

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
} // namespace

ClickHistory::ClickHistory (double sampleRateHz, int lookAheadSamples)
    : samplesPerMs (sampleRateHz / 1000.0),
      waveforms (samplesBefore + std::min (mostSamplesAfter, lookAheadSamples - mostShift))
{
}

void ClickHistory::reset() noexcept
{
    remembered = 0;
    latestStart = latestCompared = heardEnd = 0;
    tallies = {};
    levels = {};
}

double ClickHistory::fadeOver (std::int64_t samples, double memoryMs) const noexcept
{
    return std::exp (-static_cast<double> (samples) / (samplesPerMs * memoryMs));
}

void ClickHistory::listen (const ShortPrior& prior, std::int64_t end) noexcept
{
    if (end <= heardEnd)
        return;
    const auto fade = fadeOver (end - std::exchange (heardEnd, end), barMs);
    tallies.clicks *= fade;
    if (! (prior.power() > leastProgrammePower))
        return;

    levels.weight = std::lerp (1.0, levels.weight, fade);
    levels.power = std::lerp (prior.power(), levels.power, fade);
    levels.logPower = std::lerp (std::log (prior.power()), levels.logPower, fade);
    levels.error = std::lerp (prior.errorVariance(), levels.error, fade);
    levels.logError = std::lerp (std::log (prior.errorVariance()), levels.logError, fade);
    levels.peakPower = std::max (prior.power(), fade * levels.peakPower);
}

bool ClickHistory::hasClicks() const noexcept
{
    return tallies.clicks > fewClicks;
}

double ClickHistory::barFadeAt (std::int64_t position) const noexcept
{
    return fadeOver (position - latestCompared, barMs);
}

double ClickHistory::leftAloneNear (std::int64_t position) const noexcept
{
    return tallies.cyclePeak * fadeOver (position - latestStart, cycleMs);
}

void ClickHistory::fadeTo (std::int64_t onset) noexcept
{
    const auto cycleFade = fadeOver (onset - latestStart, cycleMs);
    tallies.barPeak *= fadeOver (onset - latestStart, barMs);
    for (auto* tally : { &tallies.cycleSuspects, &tallies.cyclePeak, &tallies.suspectPeak })
        *tally *= cycleFade;
    latestStart = onset;
}

void ClickHistory::compare (const Ring<float>& audio, std::int64_t onset, ClickSurvey& survey) noexcept
{
    fadeTo (latestCompared = onset);

    std::array<float, samplesBefore + mostSamplesAfter + 2 * mostShift> around {};
    audio.read (onset - samplesBefore - mostShift, std::span (around).first (waveforms.size() + 2 * mostShift));
    const auto known = static_cast<int> (std::min (remembered, std::tuple_size_v<Column>));
    Mismatch best;
    for (int shift = 0; shift <= 2 * mostShift; ++shift)
        best = leastMismatchOf (std::span (around).subspan (shift, waveforms.size()), waveforms.data(), known, best);

    using enum ClickFeatures::Name;
    auto& features = survey.features;
    const auto peak = survey.peakError;
    features.setLogRatio (shapeMismatch, best.shape + leastMismatch, 1.0);
    features.setLogRatio (contextMismatch, best.context + leastMismatch, 1.0);
    features.setLogRatio (overLastCycle, peak, tallies.cyclePeak + leastPeakShare * peak);
    features.setLogRatio (overLastBar, peak, tallies.barPeak + leastPeakShare * peak);
    features.setLogRatio (suspectsInCycle, 1.0 + tallies.cycleSuspects, 1.0);
    features.setLogRatio (overSuspectsInCycle, peak, tallies.suspectPeak + leastPeakShare * peak);
    compareWithLevels (survey);
}

void ClickHistory::compareWithLevels (ClickSurvey& survey) const noexcept
{
    if (levels.weight == 0.0)
        return;

    // "Typical" is the geometric mean, which pauses pull down.
    const auto power = levels.power / levels.weight, typicalPower = std::exp (levels.logPower / levels.weight);
    const auto error = levels.error / levels.weight, typicalError = std::exp (levels.logError / levels.weight);

    using enum ClickFeatures::Name;
    auto& features = survey.features;
    features.values[heardShare] = static_cast<float> (levels.weight);
    features.setLogRatio (excessOverProgramme, std::pow (10.0, features.values[excessPeak]) * survey.usualError, power);
    features.setLogRatio (powerOverProgramme, survey.power, power);
    features.setLogRatio (peakOverProgramme, levels.peakPower, power);
    features.setLogRatio (usualOverTypical, survey.usualError, typicalError);
    features.setLogRatio (powerRange, power, typicalPower);
    features.setLogRatio (errorRange, error, typicalError);
}

void ClickHistory::remember (const Ring<float>& audio, double peakError, bool isClick) noexcept
{
    auto position = latestStart - samplesBefore;
    for (auto& column : waveforms)
        column[remembered % column.size()] = audio[position++];
    ++remembered;
    count (peakError, isClick);
}

void ClickHistory::passOver (std::int64_t onset, double peakError) noexcept
{
    fadeTo (onset);
    count (peakError, false);
}

void ClickHistory::count (double peakError, bool isClick) noexcept
{
    tallies.cycleSuspects += 1.0;
    tallies.suspectPeak = std::max (tallies.suspectPeak, peakError);
    if (isClick)
    {
        tallies.clicks += 1.0;
        return;
    }
    tallies.cyclePeak = std::max (tallies.cyclePeak, peakError);
    tallies.barPeak = std::max (tallies.barPeak, peakError);
}
} // namespace sincere
