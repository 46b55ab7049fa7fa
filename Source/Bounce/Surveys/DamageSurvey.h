#pragma once

#include "Bounce/Inspection.h"
#include "Bounce/Surveys/LevelMeter.h"

namespace sincere
{
/// Runs the whole of a job's input through the detectors of a bounce, with none of the costly solving, and fills in
/// the tallies of damage. The meter hears the input on the way.
void surveyDamage (BounceJob, LevelMeter&, Inspection&, const BounceProgress&);
} // namespace sincere
