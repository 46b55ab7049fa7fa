#include "Engine/Repair/Clicks/ClickLookalikes.h"

namespace sincere
{
namespace
{
/// A pop that reached a rail is still a click if the audio under it lies below this share of the rail.
constexpr float popShareOfRail = 0.6f;

/// The two rails of integer audio differ by a step.
constexpr float railShareOfPeak = 0.999f;

/// A pop reaches the rail no sooner than this before its alarm.
constexpr int onsetMarginSamples = 3;

/// How far from a click a corner is looked for, and how many equal samples make a silence.
constexpr int cornerMarginSamples = 10, silentRunSamples = 8;
} // namespace

bool isBesideOtherDamage (const DamageMap& damage, SampleRange around, std::int64_t onset) noexcept
{
    const auto top = damage.findRun (around, Damage::clipped);
    return damage.has (around, Damage::missing | Damage::dropout)
           || (! top.isEmpty() && (top.start < onset - onsetMarginSamples || top.end == around.end));
}

bool isCorner (const Region::Channel& channel, const Click& click, std::int64_t end, bool allowsSilence) noexcept
{
    const auto& audio = channel.observed;
    const SampleRange around { click.range().start - cornerMarginSamples,
                               std::min (click.range().end + cornerMarginSamples, end) };
    const auto peak = extremesOf (audio, { around.start - cornerMarginSamples, around.end }).peak;
    int held = 0, i = 0;
    for (auto position = around.start; position < around.end; ++position)
    {
        const auto isNoisy = i < click.size() && click.positionOf (i) == position;
        const auto repaired = std::abs (channel.mean[position] - (isNoisy ? click.excess[i++] : 0.0));
        const auto size = std::abs (audio[position]);
        held = audio[position] == audio[position - 1] ? held + 1 : 0;
        const auto isTop = channel.damage.is (position, Damage::clipped)
                           || (held > 0 && peak > 0.0f && size >= railShareOfPeak * peak);
        if (isTop ? repaired > popShareOfRail * size : held >= silentRunSamples && ! allowsSilence)
            return true;
    }
    return false;
}
} // namespace sincere
