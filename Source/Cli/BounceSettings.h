#pragma once

#include "Bounce/BounceJob.h"
#include "Cli/BounceArguments.h"

namespace sincere
{
/// All of a job that does not depend on its files: the preset, the options over it, and what they imply.
/// Throws std::invalid_argument for a value that is wrong, or for options that contradict one another.
BounceJob jobWithoutFiles (const BounceArguments&);

/// A line for each option that was given but that the other settings leave without effect.
std::vector<std::string> idleOptions (const BounceArguments&, const Settings&);
} // namespace sincere
