#pragma once

#include "Cli/BounceArguments.h"

namespace sincere
{
/// Takes the files, `plot` as a folder, `track`, `jobs`, `force` and `salvage`. It goes on past a file that fails, and
/// throws at the end if any did.
void runInspect (const BounceArguments&, bool asJson);
} // namespace sincere
