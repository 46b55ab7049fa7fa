#pragma once

#include "Bounce/BounceJob.h"
#include "Files/Media/Program.h"

namespace sincere
{
/// Runs a file through the engine in constant memory. The output has the input's length and lines up with it.
/// A failure throws, with the user's one line, and a cancel throws BounceCancelled; neither leaves a file behind.
BounceResult bounce (const BounceJob&, const BounceProgress& = {});

/// Renders the job and writes only its plot, so it needs no output.
void plotBounce (const BounceJob&, const BounceProgress& = {});

/// For each job, why its files do not let it run, or nothing.
std::vector<std::string> collisionsAmong (const std::vector<BounceJob>&);

struct BatchOutcome
{
    BounceResult result;

    /// Empty if the job was done.
    std::string failure;
};

/// Goes on past failures. Each result is what `bounce` gives for its job. `workers` files are in hand at once, or for
/// zero one a core. Progress comes from any of their threads, one at a time.
std::vector<BatchOutcome> bounceAll (std::vector<BounceJob>, int workers, const BounceProgress& = {});

/// Reports one share for as long as the wait lasts, and throws BounceCancelled if it is told to stop.
WhileWaiting progressHeldAt (BounceProgress, double share);
} // namespace sincere
