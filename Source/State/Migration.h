#pragma once

#include "Engine/Controls/Settings.h"

namespace sincere
{
/// Gives settings that were saved in an earlier format the meaning that they had.
void migrate (Settings&, int savedFormatVersion);
} // namespace sincere
