#include "Engine/Repair/Detectors/Dropouts/LullJudge.h"

#include "Engine/Repair/Detectors/Dropouts/Activity.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr int lullOrder = 16;
constexpr double lullFloorDb = -70.0;

/// An edge is sought from this far inside the lull to this far outside. The offset follows the samples this quickly.
constexpr double edgeFromMs = 1.0, edgeReachMs = 5.0, offsetMemoryMs = 0.5;

/// However quiet the lull, its edges are as noisy as this share of the level that ended it.
constexpr float leastLevelOverThreshold = 1.0f / 16.0f;

/// A sample that strays from the offset counts against this many that keep to it. This long a stray ends the search.
constexpr int strayWeight = 2;
constexpr double longestStrayMs = 0.5;

/// The bounds of the zones on each side of an edge. All of the programme's lie within the side that has arrived.
constexpr std::array programmeZonesMs { 0.0, 0.3, 1.0, 3.0, 6.0, 12.0 };
constexpr double innerZoneMs = 0.5, middleDistanceMs = 0.5, trebleDistanceMs = 0.0625, seamMs = 0.5;

/// A run of equal samples is clean if no more than the first of these moves in its lull. So it is with the second,
/// a fast gate's closing, if it ends without any of the ringing that a codec or a resampler leaves.
constexpr double cleanEdgesMs = 0.2, cleanClosingMs = 1.0;
constexpr int cleanEndSamples = 8;

/// With its offset, a dropout is 7 dB quieter than either side. A flattened peak, or a pause over rumble, is not.
constexpr float mostRemainingShare = 0.2f;

/// A lull is a rest if it ends a short note whose level stayed above the second share of its mean, and if a lull of the
/// first share of its length was left alone before that note.
constexpr float leastRestShare = 0.7f, steadyNoteShare = 0.5f;

/// Beyond 80 dB, a ratio only says that one side is digital silence.
constexpr double widestLullRatio = 1e8, leastLullPower = 1e-40;

double meanSquareOf (std::span<const double> values) noexcept
{
    return std::transform_reduce (values.begin(), values.end(), values.begin(), 0.0)
           / static_cast<double> (values.size());
}
} // namespace

LullJudge::LullJudge (SampleRate sampleRate)
    : rate (sampleRate), prior (rate, lullOrder, lullFloorDb),
      samples (rate.samplesIn (programmeZonesMs.back() + seamMs) + lullOrder), errors (samples.size() - lullOrder)
{
}

std::optional<LullJudge::Suspect> LullJudge::examine (const Scan& scan, const LullFinder& finder,
                                                      const LullFinder::Lull& lull) noexcept
{
    if (scan.damage.has (lull.range, absentKinds)
        || scan.damage.is (std::midpoint (lull.range.start, lull.range.end), Damage::dropout))
        return std::nullopt;

    const auto side = rate.samplesIn (LullFinder::sideMs), reach = rate.samplesIn (edgeReachMs);
    const auto before = finder.levelsIn ({ lull.range.start - side, lull.range.start }, lull.threshold);
    const auto after = finder.levelsIn ({ lull.range.end + reach, lull.range.end + side }, lull.threshold);
    const auto start = findEdge (scan, lull, -1, before.mean), end = findEdge (scan, lull, 1, after.mean);
    const SampleRange range { start.position + 1, end.position };
    const auto length = static_cast<int> (range.length());
    const Activity inside (scan, range);
    const auto endsCleanly = Activity (scan, { range.end - cleanEndSamples, range.end - 1 }).heldShare() == 1.0f;
    if (inside.steps - inside.held <= rate.samplesIn (endsCleanly ? cleanClosingMs : cleanEdgesMs))
        return std::nullopt;

    const auto farthest = rate.samplesIn (programmeZonesMs.back());
    const auto sidePower = std::min (powerOf (scan.audio, { range.start - farthest, range.start }),
                                     powerOf (scan.audio, { range.end, range.end + farthest }));
    const auto remainingShare = powerOf (scan.audio, range) / sidePower;
    if (! (remainingShare <= mostRemainingShare))
        return std::nullopt;

    auto programme = powersBeside (scan, start, 0, farthest);
    std::ranges::transform (programme, powersBeside (scan, end, 0, farthest), programme.begin(),
                            [] (double a, double b) { return (a + b) / 2.0; });

    measured = 0;
    addLogRatio (length, side);
    addLogRatio (rate.hz, SampleRate {}.hz);
    features[measured++] = inside.heldShare();
    features[measured++] = Activity (scan, { range.start - reach, range.start }).heldShare();
    addLogRatio (finder.loudest(), programme[0]);
    addLogRatio (programme[1], programme[0]);
    addLogRatio (programme[2], programme[0]);
    measureZones (scan, start, length, programme);
    measureZones (scan, end, length, programme);
    measureSeams (scan, start, end);

    const auto memoryStart = range.start - rate.samplesIn (LullFinder::memoryMs), earlierEnd = range.start - reach;
    const auto earlier = finder.levelsIn ({ memoryStart, earlierEnd }, lull.threshold);
    const auto lately = finder.levelsIn ({ range.start - 3 * side, range.start - side }, lull.threshold);
    for (const auto level :
         { lull.level, before.lowest, after.lowest, lately.lowest, lately.mean, earlier.lowest, earlier.mean })
        addLogRatio (level, programme[0]);
    features[measured++] = earlier.quietShare;
    addLogRatio (static_cast<double> (range.start - earlier.latestQuiet), side);

    // A machine's note is at full level from the start, stays there, and follows a rest like the one that ends it.
    const auto onset = std::min (earlier.latestQuiet + reach / 2, earlierEnd - reach);
    addLogRatio (finder.levelsIn ({ onset, onset + reach }, 0.0f).mean, programme[0]);
    const auto note = finder.levelsIn ({ onset, earlierEnd }, 0.0f);
    addLogRatio (note.lowest, note.mean);
    addLogRatio (note.mean, programme[0]);
    const auto restStart = std::max (earlier.latestQuiet - length, memoryStart - side);
    const auto restShare = features[measured++] =
        finder.levelsIn ({ restStart, earlier.latestQuiet }, lull.threshold).quietShare;
    if (restShare > leastRestShare && note.lowest > steadyNoteShare * note.mean
        && range.start - earlier.latestQuiet < std::int64_t { longestBurstOverRest } * length
        && ! scan.damage.has ({ restStart, earlier.latestQuiet }, Damage::gap))
        return std::nullopt;
    return Suspect { range, features, prior.power() / prior.errorVariance(), remainingShare,
                     sidePower / finder.loudest() };
}

/// The change point: where the most samples inside keep to the offset, and the fewest outside.
LullJudge::Edge LullJudge::findEdge (const Scan& scan, const LullFinder::Lull& lull, int outwards,
                                     float programme) const noexcept
{
    const auto from = rate.samplesIn (edgeFromMs), giveUp = strayWeight * rate.samplesIn (longestStrayMs);
    auto position = outwards > 0 ? lull.range.end - from : lull.range.start + from - 1;
    auto offset = 0.0f;
    for (int n = 1; n <= from / 2; ++n)
        offset += (scan.audio[position - n * outwards] - offset) / static_cast<float> (n);

    const auto tolerance =
        std::sqrt (std::max (lull.level, leastLevelOverThreshold * lull.threshold)) * std::sqrt (programme);
    const auto offsetShare = 1.0f / static_cast<float> (rate.samplesIn (offsetMemoryMs));
    Edge edge { position, outwards, offset };
    for (int left = from + rate.samplesIn (edgeReachMs), deficit = 0; left > 0 && deficit < giveUp; --left)
    {
        const auto stray = scan.audio[position] - offset;
        const auto isQuiet = stray * stray <= tolerance;
        position += outwards;
        offset += isQuiet ? offsetShare * stray : 0.0f;
        deficit = isQuiet ? std::max (deficit - 1, 0) : deficit + strayWeight;
        edge = deficit == 0 ? Edge { position, outwards, offset } : edge;
    }
    return edge;
}

/// Negative distances lie in the lull. Differences are taken away from the edge, so that none spans it.
LullJudge::Powers LullJudge::powersBeside (const Scan& scan, const Edge& edge, int nearest, int farthest) const noexcept
{
    const auto away = nearest < 0 ? -edge.outwards : edge.outwards;
    const auto middle = away * rate.samplesIn (middleDistanceMs), treble = away * rate.samplesIn (trebleDistanceMs);
    Powers powers {};
    for (auto distance = nearest; distance < farthest; ++distance)
    {
        const auto position = edge.position + distance * edge.outwards;
        const double sample = scan.audio[position];
        const Powers parts { sample - edge.offset, sample - scan.audio[position + middle],
                             sample - scan.audio[position + treble] };
        for (std::size_t n = 0; n < parts.size(); ++n)
            powers[n] += parts[n] * parts[n];
    }
    for (auto& power : powers)
        power /= std::max (farthest - nearest, 1);
    return powers;
}

void LullJudge::measureZones (const Scan& scan, const Edge& edge, int lullSamples, const Powers& programme) noexcept
{
    const auto addZone = [&] (int nearest, int farthest)
    {
        const auto powers = powersBeside (scan, edge, nearest, farthest);
        for (std::size_t n = 0; n < powers.size(); ++n)
            addLogRatio (powers[n], programme[n]);
    };
    for (std::size_t zone = 1; zone < programmeZonesMs.size(); ++zone)
        addZone (rate.samplesIn (programmeZonesMs[zone - 1]), rate.samplesIn (programmeZonesMs[zone]));

    const auto inner = std::min (rate.samplesIn (innerZoneMs), lullSamples / 4);
    addZone (-inner, 0);
    addZone (-std::min (lullSamples / 2, rate.samplesIn (edgeReachMs)), -inner);
    addLogRatio (edge.offset * edge.offset, programme[0]);
}

/// How well the audio before predicts each side, and its edge. After the lull, time runs backwards.
void LullJudge::measureSeams (const Scan& scan, const Edge& start, const Edge& end) noexcept
{
    prior.fit (scan.audio, start.position - rate.samplesIn (seamMs));
    const auto seam = rate.samplesIn (seamMs), count = static_cast<int> (samples.size());
    for (const auto& edge : { start, end })
    {
        for (int n = 0; n < count; ++n)
            samples[n] = scan.audio[edge.position + (count - 1 - seam - n) * edge.outwards];
        prior.findErrors (samples, errors);

        const auto side = std::span (errors).first (errors.size() - 2 * seam),
                   atEdge = std::span (errors).last (2 * seam);
        const auto largestSquare = [] (std::span<const double> values)
        { return std::pow (std::ranges::max (values, {}, [] (double value) { return std::abs (value); }), 2.0); };
        const auto usual = meanSquareOf (side);
        addLogRatio (usual, meanSquareOf (samples));
        addLogRatio (meanSquareOf (atEdge), usual);
        addLogRatio (largestSquare (atEdge), usual);
        addLogRatio (largestSquare (side), usual);
        addLogRatio (usual, prior.errorVariance());
    }
}

void LullJudge::addLogRatio (double numerator, double denominator) noexcept
{
    const auto ratio = (numerator + leastLullPower) / (denominator + leastLullPower);
    features[measured++] = static_cast<float> (std::log10 (std::clamp (ratio, 1.0 / widestLullRatio, widestLullRatio)));
}
} // namespace sincere
