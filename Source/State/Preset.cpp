#include "State/Preset.h"

#include "Engine/Controls/Controls.h"

namespace sincere
{
Settings Preset::appliedTo (Settings current) const
{
    for (const auto& control : allControls())
        if (control.inPresets)
            control.set (current, control.get (settings));
    return current;
}
} // namespace sincere
