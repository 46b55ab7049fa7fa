#include "Engine/Repair/Region.h"

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
/// Fewer zeros may belong to a waveform. Of a run whose end is out of sight, a few are enough.
constexpr double shortestSilenceMs = 10.0;
constexpr int shortestOpenSilenceSamples = 8;

constexpr Vectorised includeExtremes = [] (std::span<const float> samples, Extremes& extremes) noexcept
{
    // NaN counts as zero.
    const auto magnitudeOf = [] (float value) { return std::abs (value) > 0.0f ? std::abs (value) : 0.0f; };
    const auto magnitudeAt = [&] (std::ptrdiff_t n) { return magnitudeOf (samples[n]); };
    const auto stepAt = [&] (std::ptrdiff_t n) { return magnitudeOf (samples[n + 1] - samples[n]); };
    extremes = { std::max (extremes.peak, largestValue (std::ssize (samples), magnitudeAt)),
                 std::max (extremes.largestStep, largestValue (std::ssize (samples) - 1, stepAt)) };
};
} // namespace

SampleRange Region::findSilence (int index, SampleRange range) const noexcept
{
    const auto isSilent = [&channel = channels[index]] (std::int64_t position)
    { return channel.observed[position] == 0.0f && channel.damage[position] == Damage::none; };

    for (auto position = range.start; position < range.end; position += shortestOpenSilenceSamples)
    {
        if (! isSilent (position))
            continue;

        SampleRange run { position, position + 1 };
        while (run.start > range.start && isSilent (run.start - 1))
            --run.start;
        while (run.end < range.end && isSilent (run.end))
            ++run.end;

        const auto isOpen = run.start == range.start || run.end == range.end;
        if (run.length() >= (isOpen ? shortestOpenSilenceSamples : rate.samplesIn (shortestSilenceMs)))
            return run;
        position = run.end;
    }
    return { range.end, range.end };
}

SampleRange Region::soundAround (int channel, SampleRange range, SampleRange limits) const noexcept
{
    for (auto silence = findSilence (channel, { limits.start, range.start }); ! silence.isEmpty();
         silence = findSilence (channel, { silence.end, range.start }))
        limits.start = silence.end;
    return { limits.start, findSilence (channel, { range.end, limits.end }).start };
}

Extremes extremesOf (const Ring<float>& samples, SampleRange range) noexcept
{
    Extremes extremes;
    for (auto position = range.start; position < range.end;)
    {
        const auto untilWrap = samples.capacity() - (position & (samples.capacity() - 1));
        const std::span part (&samples[position], std::min (range.end - position, untilWrap));
        if (position > range.start)
            extremes.largestStep = std::max (extremes.largestStep, std::abs (part.front() - samples[position - 1]));
        includeExtremes (part, extremes);
        position += std::ssize (part);
    }
    return extremes;
}

float powerOf (const Ring<float>& samples, SampleRange range) noexcept
{
    double energy = 0.0;
    for (auto position = range.start; position < range.end; ++position)
        energy += samples[position] * samples[position];
    return static_cast<float> (energy / static_cast<double> (range.length()));
}
} // namespace sincere
