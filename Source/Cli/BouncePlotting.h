#pragma once

#include "Bounce/BounceJob.h"

namespace sincere
{
/// Lets a job draw its plot. Throws in a build that cannot draw.
void enablePlotting (BounceJob&);
} // namespace sincere
