#pragma once

#include "Engine/Repair/Clicks/Click.h"
#include "Engine/Repair/Region.h"

namespace sincere
{
// The edges of other damage bend as sharply as any click does.

/// Whether the range around an alarm holds a gap, or clipping that began before it or outlasts any click.
bool isBesideOtherDamage (const DamageMap&, SampleRange around, std::int64_t onset) noexcept;

/// Whether it lies where the audio meets a rail, marked or not, or, unless that is allowed, beside digital silence.
/// The audio ends at `end`.
bool isCorner (const Region::Channel&, const Click&, std::int64_t end, bool allowsSilence) noexcept;
} // namespace sincere
