#pragma once

#include "Bounce/BounceJob.h"

namespace sincere
{
/// What lies under the programme in one excerpt. Powers are mean squares.
struct Background
{
    /// Over all channels, and for how much of the excerpt any of them had it.
    double humPower = 0.0, humHz = 0.0, humShareOfTime = 0.0;

    /// The median of the noise floor without the hum, A-weighted and summed over the channels, and the distance between
    /// its quartiles. Zero in silence.
    double floorPower = 0.0, floorSpreadDb = 0.0;

    /// The highest that the floor rose, unweighted.
    double highestFloorPower = 0.0;

    /// For how much of the excerpt little but the floor was heard.
    double pauseShareOfTime = 0.0;
};

/// Runs the hum stage and the noise tracker over a job's input: all of a short one, and excerpts of a long one.
std::vector<Background> surveyBackground (BounceJob, const AudioInfo&, const BounceProgress&);
} // namespace sincere
