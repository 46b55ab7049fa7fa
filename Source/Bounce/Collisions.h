#pragma once

#include "Bounce/BounceJob.h"

#include <span>

namespace sincere
{
/// For each job, why it may not run, or nothing: one of its outputs is a file that any of the jobs reads, under
/// whatever name, or is written already by it or an earlier job.
std::vector<std::string> collisionsAmong (std::span<const BounceJob>);
} // namespace sincere
