#pragma once

#include "Engine/Controls/Settings.h"

#include <functional>

namespace sincere
{
/// Turns on what the controls that were named, on a command line or in a preset, need in order to have any effect:
/// `clip-level` brings the repair of clips, for one. It never changes a control that was named itself.
/// `before` is what they were set over.
void applyImplications (Settings&, const Settings& before, const std::function<bool (const char* id)>& given);
} // namespace sincere
