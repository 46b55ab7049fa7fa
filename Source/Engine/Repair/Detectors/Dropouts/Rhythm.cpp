#include "Engine/Repair/Detectors/Dropouts/Rhythm.h"

#include "Engine/Repair/Detectors/Dropouts/Activity.h"

namespace sincere
{
namespace
{
/// Lost packets and buffers also come in trains, but they are shorter, and take less of the time.
constexpr double shortestChopMs = 25.0;
constexpr int longestBurstOverChop = 4;

constexpr double chopLengthTolerance = 0.15, longestSkipMs = 1000.0;

/// The soft edge before a mark must still be pending too.
constexpr double chopEdgeMs = 2.0;
} // namespace

bool Rhythm::isRest (Scan& scan, SampleRange silence) noexcept
{
    const auto longestBurst =
        std::min<std::int64_t> (longestBurstOverChop * latest.length(), rate.samplesIn (longestBurstMs));
    const auto continues = std::abs (silence.length() - latest.length()) < toleranceSamples()
                           && (silence.start - latest.end < longestBurst || hasStepAt (silence.start));
    if (! continues && silence.length() < rate.samplesIn (shortestChopMs))
        return false;

    if (continues && marked.start > scan.pending.start + rate.samplesIn (chopEdgeMs))
        unmarkDropout (scan, marked);
    const auto spacing = silence.start - latest.start;
    stepSamples = ! continues ? 0 : stepSamples > 0 ? std::min (stepSamples, spacing) : spacing;
    latest = silence;
    marked = {};
    return continues;
}

void Rhythm::noteMarked (SampleRange range) noexcept
{
    if (! range.within (latest).isEmpty())
        marked = range;
}

bool Rhythm::hasStepAt (std::int64_t position) const noexcept
{
    return stepSamples > 0 && position > latest.end && position - latest.end < rate.samplesIn (longestSkipMs)
           && (position - latest.start + toleranceSamples()) % stepSamples < 2 * toleranceSamples();
}

std::int64_t Rhythm::toleranceSamples() const noexcept
{
    return std::llround (chopLengthTolerance * static_cast<double> (latest.length()));
}
} // namespace sincere
