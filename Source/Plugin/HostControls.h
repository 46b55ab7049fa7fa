#pragma once

#include "Engine/Controls/Controls.h"

namespace sincere
{
/// The switch that turns `noise auto` into `noise voice` for a host.
inline constexpr std::string_view voiceSwitchId = "noise-voice";

/// The controls as a host sees them, in the order in which they make up the Settings.
///
/// VST3 stores a choice as a share of its list, and AU and LV2 as an index, so no place for a new choice would keep old
/// automation's meaning in all three. A list therefore stays as it was released, and `voice` has a switch of its own.
std::span<const Control> hostControls();
} // namespace sincere
