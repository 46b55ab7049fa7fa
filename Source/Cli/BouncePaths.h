#pragma once

#include "Bounce/BounceJob.h"
#include "Cli/BounceArguments.h"

namespace sincere
{
/// Gives the job IN, OUT and the other files that are named.
BounceJob singleJob (const BounceArguments&, BounceJob job);

/// A job for each input. Creates the folders that they write to.
std::vector<BounceJob> batchJobs (const BounceArguments&, const BounceJob& withoutFiles);
} // namespace sincere
