#include "Engine/Repair/Detectors/Clips/PeakFinder.h"

#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"

#include <limits>
#include <utility>

namespace sincere
{
namespace
{
/// A top longer than a cycle of 20 Hz is no peak.
constexpr double peakMemoryMs = 20.0, longestPeakMs = 50.0;

/// Of the recent maximum.
constexpr float leastShareOfMaximum = 0.75f;

/// How much audio to keep on each side of a peak of this length.
std::int64_t marginOfPeak (std::int64_t peakSamples) noexcept
{
    return Peak::flankSamples + 1 + peakSamples / 4;
}

/// The smallest step above zero, in proportion to its sample, since telephone codings round quiet samples more finely.
/// NaN or infinity if there is none.
float smallestStepIn (const float* samples, std::ptrdiff_t length, float maximum) noexcept
{
    constexpr auto last = std::numeric_limits<std::int32_t>::max();
    const auto keyAt = [&] (std::ptrdiff_t n)
    {
        const auto height = std::abs (samples[n]) < maximum ? std::abs (samples[n]) : maximum;
        const auto order = orderOf (std::abs ((samples[n] - samples[n - 1]) / height));
        return order > 0 ? last - order : 0;
    };
    return std::bit_cast<float> (last - largestKey (length, keyAt));
}
} // namespace

PeakFinder::PeakFinder (SampleRate rate)
    : memorySamples (rate.samplesIn (peakMemoryMs)), longestPeakSamples (rate.samplesIn (longestPeakMs)),
      recent (longestPeakSamples + 1 + static_cast<int> (marginOfPeak (longestPeakSamples + 1)))
{
}

void PeakFinder::reset() noexcept
{
    recent.clear();
    count = periodEnd = 0;
    current = previous = {};
    hasStarted = false;
}

PeakFinder::Taken PeakFinder::take (std::span<const float> offered) noexcept
{
    if (count == periodEnd)
    {
        previous = std::exchange (current, {});
        periodEnd += memorySamples;
    }

    return runVectorised (
        [this, samples = offered.first (std::min<std::size_t> (offered.size(), periodEnd - count))]() noexcept
        {
            const auto length = follow (samples);
            auto* kept = recent.extend (length).data();
            const auto highest = largestValue (length, [&] (std::ptrdiff_t n) { return kept[n] = samples[n]; });
            current.highest = std::max (current.highest, highest);
            current.smallestStep = std::min (current.smallestStep, smallestStepIn (kept, length, recentMaximum()));

            count += length;
            const auto endsPeak = hasStarted && count == top.end;
            hasStarted = hasStarted && ! endsPeak;
            return Taken { samples.first (length), highest, endsPeak };
        });
}

/// Returns how many samples there are up to the end of a peak, or else in all.
inline std::ptrdiff_t PeakFinder::follow (std::span<const float> samples) noexcept
{
    auto summit = top;
    std::ptrdiff_t n = 0;
    if (! hasStarted)
    {
        const auto threshold = leastShareOfMaximum * recentMaximum();
        n = findFirst (0, std::ssize (samples), [&] (std::ptrdiff_t at) { return samples[at] > threshold; });
        if (n == std::ssize (samples))
            return n;
        hasStarted = true;
        summit = { .start = count + n, .end = count + n + 1 };
    }

    for (; n < std::ssize (samples) && count + n < summit.end; ++n)
    {
        const auto sample = samples[n];
        const auto at = count + n;
        summit.run = sample == summit.height ? summit.run + 1 : sample > summit.height ? 1 : 0;
        if (sample < (1.0f - Plateau::widestShare) * summit.height)
            continue;

        summit.end = 1 + std::min (at + marginOfPeak (at - summit.start), summit.start + longestPeakSamples);
        if (sample > summit.height || summit.run > summit.longestRun)
        {
            summit.position = at;
            summit.height = sample;
            summit.longestRun = summit.run;
        }
    }
    top = summit;
    return n;
}

Peak PeakFinder::peak() const noexcept
{
    const auto start = top.start - std::max<std::int64_t> (marginOfPeak (count - top.start), Peak::edgeSamples + 1);
    return { recent.last (count - start), static_cast<int> (top.position - start),
             top.height * std::min (current.smallestStep, previous.smallestStep), hasStarted };
}
} // namespace sincere
