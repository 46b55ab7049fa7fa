#pragma once

#include "Cli/BounceArguments.h"
#include "Files/Bounce/BounceJob.h"

namespace sincere
{
/// The job for IN and OUT.
BounceJob singleJob (const BounceArguments&, BounceJob withoutFiles);

/// A job for each input. Creates the folders that they write to.
std::vector<BounceJob> batchJobs (const BounceArguments&, const BounceJob& withoutFiles);
} // namespace sincere
