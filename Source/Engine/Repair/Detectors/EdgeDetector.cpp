#include "Engine/Repair/Detectors/EdgeDetector.h"

#include "Engine/Repair/Detectors/Dropouts/Activity.h"

namespace sincere
{
namespace
{
constexpr auto edgedKinds = Damage::missing | Damage::dropout;
constexpr double edgeFloorDb = -80.0;

/// An outlier's squared error exceeds these multiples of the mean one, and of the largest in a voice's longest period.
constexpr double outlierOverMean = 16.0, outlierOverLargest = 2.0, longestPeriodMs = 12.0;

/// A fade has no outlier, but brings the audio to zero just where the gap begins, from less than this share of its RMS.
constexpr double edgeFadeMs = 1.0, fadedShare = 0.25;

constexpr int mostGapsInStep = 2;

void distrust (Scan& scan, SampleRange range) noexcept
{
    for (auto position = range.start; position < range.end; ++position)
        if (scan.damage[position] == Damage::none)
            scan.mark ({ position, position + 1 }, Damage::untrusted);
}
} // namespace

EdgeDetector::EdgeDetector (SampleRate rate, Config chosen)
    : config (chosen), fadeSamples (rate.samplesIn (edgeFadeMs)),
      longestDropoutSamples (rate.samplesIn (longestDropoutMs)), prior (rate, config.order, edgeFloorDb),
      samples (rate.samplesIn (longestPeriodMs) + config.order), errors (samples.size() - config.order)
{
}

void EdgeDetector::reset() noexcept
{
    cursor = 0;
    fadeIn = {};
}

void EdgeDetector::detect (Scan& scan, const Settings&) noexcept
{
    distrust (scan, fadeIn.within (scan.newest));
    if (! scan.markedLate.isEmpty())
        cursor = std::min (cursor, scan.markedLate.start);

    const auto judgedEnd = scan.end - config.lagSamples;
    for (int count = 0; count < mostGapsInStep && cursor < scan.damage.lastMarked (edgedKinds); ++count)
    {
        const auto gap = scan.damage.findRun ({ std::max (cursor, scan.pending.start), judgedEnd }, edgedKinds);
        if (gap.isEmpty())
            return;

        if (! isAmong (scan.damage[gap.start - 1], edgedKinds))
            judgeStart (scan, scan.damage.findRun ({ gap.start, gap.start + config.reachSamples }, edgedKinds));
        if (! isAmong (scan.damage[gap.end], edgedKinds))
            judgeEnd (scan, { gapStart, gap.end });
        cursor = gap.end;
    }
}

void EdgeDetector::judgeStart (Scan& scan, SampleRange gap) noexcept
{
    // An edge that is longer than its gap would cost more than it could save.
    const auto reach = static_cast<int> (gap.length());
    gapStart = gap.start;
    prior.fit (scan.estimate, gap.start - reach);
    ordinaryError = 0.0;
    const auto edge = samplesInEdge (scan, gap.start - 1, 1, static_cast<int> (errors.size()), reach);
    distrust (scan, { gap.start - (isFaded (scan, gap.start - 1, 1) ? fadeSamples : edge), gap.start });
}

void EdgeDetector::judgeEnd (Scan& scan, SampleRange gap) noexcept
{
    // What ends a long silence is an attack.
    if (gap.length() > longestDropoutSamples && scan.damage[gap.end - 1] == Damage::dropout)
        return;

    const auto reach = static_cast<int> (std::min<std::int64_t> (gap.length(), config.reachSamples));
    const auto edge = samplesInEdge (scan, gap.end, -1, config.lagSamples - config.order, reach);
    fadeIn = { gap.end, gap.end + (isFaded (scan, gap.end, -1) ? fadeSamples : edge) };
    distrust (scan, fadeIn.within (scan.pending));
}

bool EdgeDetector::isFaded (const Scan& scan, std::int64_t nearest, int direction) const noexcept
{
    const auto& input = scan.audio;
    const auto last = input[nearest], step = last - input[nearest - direction];
    return scan.damage[nearest + direction] == Damage::dropout && input[nearest + direction] == 0.0f
           && std::abs (last + step) < std::abs (step) / 2.0f && last * last < fadedShare * fadedShare * prior.power();
}

int EdgeDetector::samplesInEdge (const Scan& scan, std::int64_t nearest, int direction, int count, int reach) noexcept
{
    // Other damage is no evidence.
    auto length = 0;
    while (length < std::min<int> (count + config.order, std::ssize (samples))
           && scan.damage[nearest - direction * length] == Damage::none)
        ++length;
    if (length <= config.order)
        return 0;

    for (int n = 0; n < length; ++n)
        samples[length - 1 - n] = scan.audio[nearest - direction * n];
    prior.findErrors (std::span (samples).first (length), errors);
    count = length - config.order;
    reach = std::min (reach, count);

    for (const auto error : std::span (errors).first (count - reach))
        ordinaryError = std::max (ordinaryError, error * error);
    const auto limit = std::max (outlierOverMean * prior.errorVariance(), outlierOverLargest * ordinaryError);
    while (reach > 0 && errors[count - reach] * errors[count - reach] <= limit)
        --reach;
    return reach;
}
} // namespace sincere
