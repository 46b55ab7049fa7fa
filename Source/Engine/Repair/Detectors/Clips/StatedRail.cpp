#include "Engine/Repair/Detectors/Clips/StatedRail.h"

#include "Engine/Dsp/Decibels.h"

namespace sincere
{
namespace
{
/// A hair lower, so that 0 dBFS takes in the largest 16-bit value.
constexpr double levelMargin = 0.9999;

/// Dither moves a rail by less than this share.
constexpr float ceilingWidth = 0x1p-10f;

/// A round peak has a few samples at its ceiling too, but far more under it.
constexpr double leastShareOnRail = 0.25;

/// Intact samples get rarer with height, while ragged tops pile up. A few more are allowed for chance.
constexpr double pileUpRatio = 1.5, pileUpByChance = 8.0;

/// The counts are halved at this many, so that they follow the audio and never overflow.
constexpr int longestCount = 1 << 16;

/// The mean excess over the level is that of the last few hundred samples. Just under ragged tops, it is about this
/// many times their standard deviation.
constexpr float excessLearningShare = 0x1p-8f, excessOverSpread = 2.0f;

/// A peak that rises by this share of the parabola between its sides is round, not flat.
constexpr float roundShare = 0.7f;
} // namespace

void StatedRail::mark (Scan& scan, double levelDb) noexcept
{
    if (const auto stated = static_cast<float> (levelMargin * amplitudeFromDb (levelDb)); stated != level)
    {
        level = stated;
        ceiling = {};
        meanExcess = 0.0f;
    }

    for (auto position = scan.newest.start; position < scan.end; ++position)
    {
        const auto height = sign * scan.audio[position];
        const auto isPresent = ! scan.damage.is (position, absentKinds);
        if (isPresent && height >= std::min (level, 2.0f * level - ceiling.height))
            count (height);
        if (isPresent && height >= level)
        {
            if (height >= lowestClipped())
                scan.mark ({ position, position + 1 }, kind);
            ++runLength;
            meanExcess += excessLearningShare * (height - level - meanExcess);
        }
        else if (runLength > 0)
        {
            clearIntact (scan, { position - runLength, position });
            runLength = 0;
        }
    }
    scan.setRaggedness (kind, lowestClipped() > 0.0f ? 0.0f : meanExcess / excessOverSpread);
}

void StatedRail::count (float height) noexcept
{
    if (height > ceiling.height * (1.0f + ceilingWidth))
        ceiling = { height };

    auto& tally = height >= ceiling.height * (1.0f - ceilingWidth) ? ceiling.on
                  : height >= level                                ? ceiling.overLevel
                                                                   : ceiling.asFarUnderLevel;
    if (++tally == longestCount)
        ceiling = { ceiling.height, (ceiling.on + 3) / 2, ceiling.overLevel / 2, ceiling.asFarUnderLevel / 2 };
}

float StatedRail::lowestClipped() const noexcept
{
    const auto isRail = ceiling.on > 1 + leastShareOnRail * ceiling.overLevel
                        && ceiling.overLevel < pileUpRatio * ceiling.asFarUnderLevel + pileUpByChance;
    return isRail ? ceiling.height * (1.0f - ceilingWidth) : 0.0f;
}

void StatedRail::clearIntact (Scan& scan, SampleRange run) const noexcept
{
    const auto heightAt = [&] (std::int64_t position) { return sign * scan.audio[position]; };
    const auto pending = run.within (scan.pending);
    const auto rail = lowestClipped();
    auto top = level;
    for (auto position = pending.start; position < pending.end; ++position)
    {
        top = std::max (top, heightAt (position));
        if (heightAt (position) < rail && scan.damage[position] == kind)
            scan.mark ({ position, position + 1 }, Damage::none);
    }

    // A parabola that crosses the level with this slope rises by it over a quarter of the run.
    const auto slope =
        (heightAt (run.start) - heightAt (run.start - 1) + heightAt (run.end - 1) - heightAt (run.end)) / 2.0f;
    if (rail == 0.0f && pending == run && top - level > roundShare * slope * static_cast<float> (run.length()) / 4.0f)
        scan.mark (run, Damage::none);
}
} // namespace sincere
