#pragma once

#include "Engine/Controls/Settings.h"

namespace sincere
{
/// Format 1 held a low cut as a band up to the Nyquist frequency of the day, which is a low-pass too at a higher
/// sample rate. This opens the top of such a band, and leaves any other alone.
Settings withLowCutOpened (Settings) noexcept;
} // namespace sincere
