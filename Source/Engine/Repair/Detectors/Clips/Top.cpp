#include "Engine/Repair/Detectors/Clips/Top.h"

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
/// Even a very ragged top stays above this share of the highest sample.
constexpr float topShare = 0.8f;

/// Where the flanks are measured, in lengths of the core beyond its ends.
constexpr std::array<float, TopFeatures::flankPoints> flankDistances { 0.1f, 0.25f, 0.5f, 1.0f };

/// The slot's samples are counted between these shares of the top's level, and as resting if their step is under this
/// share of the mean step.
constexpr std::array<float, TopFeatures::heightBands> bandFeet { 0.95f, 0.88f, 0.78f, 0.62f, 0.4f };
constexpr float restingStep = 0.25f;

/// Detail is not told apart below this share of a top's level, and the core's profile is magnified by this.
constexpr float finestDetail = 1e-3f, profileGain = 10.0f;

/// Roughness is measured over about a sample at this rate, so that it is the same at higher ones.
constexpr double roughnessRateHz = 44100.0;

SampleRange broadestRun (const DroopingAudio& audio, SampleRange slot, float foot) noexcept
{
    SampleRange broadest;
    const auto isHigh = [&] (std::int64_t n) { return audio.heightAt (n) >= foot; };
    for (auto n = findFirst (slot.start, slot.end, isHigh); n < slot.end; n = findFirst (n, slot.end, isHigh))
    {
        SampleRange run { n, findFirst (n + 1, std::ssize (audio.samples), std::not_fn (isHigh)) };
        while (run.start > 0 && isHigh (run.start - 1))
            --run.start;
        broadest = run.length() > broadest.length() ? run : broadest;
        n = std::min (run.end, slot.end);
    }
    return broadest;
}

template <typename Function>
float meanOver (SampleRange range, Function valueAt) noexcept
{
    auto sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (auto n = range.start; n < range.end; ++n)
        sum += valueAt (n);
    return sum / static_cast<float> (std::max<std::int64_t> (range.length(), 1));
}

/// A run less its flanks, which lie under its mean.
SampleRange coreOf (const DroopingAudio& audio, SampleRange run) noexcept
{
    const auto mean = meanOver (run, [&] (std::int64_t n) { return audio.heightAt (n); });
    while (run.length() > 1 && audio.heightAt (run.start) < mean)
        ++run.start;
    while (run.length() > 1 && audio.heightAt (run.end - 1) < mean)
        --run.end;
    return run;
}

void measureMoments (const DroopingAudio& audio, Top& top) noexcept
{
    const auto sampleAt = [&] (std::int64_t n) { return audio.samples[n] - top.meanSample; };
    const auto integralAt = [&] (std::int64_t n) { return audio.integrals[n] - top.meanIntegral; };
    top.highestSample = std::ranges::max (audio.samples.subspan (top.core.start, top.core.length()));
    top.meanSample = meanOver (top.core, sampleAt);
    top.meanIntegral = meanOver (top.core, integralAt);
    top.sampleVariance = meanOver (top.core, [&] (std::int64_t n) { return sampleAt (n) * sampleAt (n); });
    top.covariance = meanOver (top.core, [&] (std::int64_t n) { return sampleAt (n) * integralAt (n); });
    top.integralVariance = meanOver (top.core, [&] (std::int64_t n) { return integralAt (n) * integralAt (n); });
}

void measureShape (const DroopingAudio& audio, SampleRange slot, double sampleRateHz, Top& top) noexcept
{
    using enum TopFeatures::Name;
    const auto last = std::ssize (audio.samples) - 1;
    const auto scale = 1.0f / top.level (audio.droop), length = static_cast<float> (top.core.length());
    const auto at = [&] (std::int64_t n) { return scale * audio.heightAt (std::clamp<std::int64_t> (n, 0, last)); };
    const auto between = [&] (float offset)
    {
        const auto whole = std::floor (offset);
        const auto n = top.core.start + static_cast<std::int64_t> (whole);
        return std::lerp (at (n), at (n + 1), offset - whole);
    };

    auto& values = top.features.values;
    for (int point = 0; point < TopFeatures::flankPoints; ++point)
    {
        const auto distance = 0.5f + flankDistances[point] * length;
        values[risingFlank + point] = std::asinh (profileGain * (1.0f - between (-distance)));
        values[fallingFlank + point] = std::asinh (profileGain * (1.0f - between (length - 1.0f + distance)));
    }
    for (int point = 0; point < TopFeatures::corePoints; ++point)
    {
        const auto offset = (length - 1.0f) * (static_cast<float> (point) + 0.5f) / TopFeatures::corePoints;
        values[coreProfile + point] = std::asinh (profileGain * profileGain * (between (offset) - 1.0f));
    }

    const auto lag = std::max<std::int64_t> (1, std::lround (sampleRateHz / roughnessRateHz));
    const auto bendAt = [&] (std::int64_t n) { return std::abs (at (n - lag) - 2.0f * at (n) + at (n + lag)); };
    const auto reach = top.core.length() / 4;
    const SampleRange flank { top.core.start - 4 * lag - 2 * reach, top.core.start - 2 * lag };
    values[coreRoughness] =
        std::log (finestDetail + meanOver ({ top.core.start + reach, top.core.end - reach }, bendAt));
    values[flankRoughness] = std::log (finestDetail + meanOver (flank, bendAt));
    top.breadth = std::sqrt (length * static_cast<float> (1000.0 / sampleRateHz));
    values[duration] = 2.0f * std::log (top.breadth);
    values[sampleCount] = static_cast<float> (lag) / std::max (length, static_cast<float> (lag));

    const auto excessAt = [&] (std::int64_t n) { return scale * audio.heightAt (n) - 1.0f; };
    const auto rise = largestValue (top.core.length(), [&] (std::int64_t n) { return excessAt (top.core.start + n); });
    const auto fall = largestValue (slot.length(), [&] (std::int64_t n) { return -excessAt (slot.start + n); });
    values[overshoot] = std::log (finestDetail + rise);
    values[oppositePeak] = std::asinh (1.0f - fall);
}

void measureSlot (const DroopingAudio& audio, SampleRange slot, Top& top) noexcept
{
    using enum TopFeatures::Name;
    const auto level = top.level (audio.droop);
    const auto stepAt = [&] (std::int64_t n) { return std::abs (audio.samples[n] - audio.samples[n - 1]); };
    const auto shareOf = [&] (auto holds)
    { return meanOver (slot, [&] (std::int64_t n) { return holds (n) ? 1.0f : 0.0f; }); };

    auto& values = top.features.values;
    auto shareAbove = 0.0f;
    for (int band = 0; band < TopFeatures::heightBands; ++band)
    {
        const auto share = shareOf ([&] (std::int64_t n) { return audio.heightAt (n) > bandFeet[band] * level; });
        values[heightShares + band] = std::sqrt (std::max (0.0f, share - std::exchange (shareAbove, share)));
    }
    values[loudness] =
        meanOver (slot, [&] (std::int64_t n) { return std::min (level, std::abs (audio.heightAt (n))); }) / level;

    // An oscillator also rests between its extremes.
    const auto usualStep = meanOver (slot, stepAt);
    values[restingShare] = shareOf (
        [&] (std::int64_t n)
        {
            const auto isSlow = stepAt (n) < restingStep * usualStep;
            const auto isLow = std::abs (audio.heightAt (n)) < bandFeet[3] * level;
            return isSlow && isLow;
        });
}

constexpr Vectorised measureTop = [] (DroopingAudio audio, SampleRange slot, float leastHeight,
                                      double sampleRateHz) noexcept -> std::optional<Top>
{
    const auto highest = largestValue (slot.length(), [&] (std::int64_t n) { return audio.heightAt (slot.start + n); });
    if (highest <= leastHeight)
        return std::nullopt;

    Top top { .core = coreOf (audio, broadestRun (audio, slot, topShare * highest)) };
    measureMoments (audio, top);
    measureShape (audio, slot, sampleRateHz, top);
    measureSlot (audio, slot, top);
    return top;
};
} // namespace

std::optional<Top> findTop (const DroopingAudio& audio, SampleRange slot, float leastHeight,
                            double sampleRateHz) noexcept
{
    return measureTop (audio, slot, leastHeight, sampleRateHz);
}
} // namespace sincere
