#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Denoise/NoiseProfile.h"

#include <string>

namespace sincere
{
/// A named sound: the controls, and the noise that was learnt for them.
struct Preset
{
    /// In UTF-8. Empty for a sound that came from no preset.
    std::string name;

    Settings settings;
    NoiseProfile noiseProfile;

    /// The preset's settings, except that the window and bypass, which are no part of a preset, stay as in `current`.
    Settings appliedTo (Settings current) const;

    bool operator== (const Preset&) const = default;
};
} // namespace sincere
