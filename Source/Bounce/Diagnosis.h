#pragma once

#include "Bounce/Inspection.h"
#include "Bounce/Surveys/BackgroundSurvey.h"
#include "Bounce/Surveys/LevelMeter.h"

namespace sincere
{
/// Completes an inspection whose damage has been tallied: its figures, which of them are problems, and what would mend
/// those. A finding that clean music or speech also gives stays a figure.
void diagnose (Inspection&, const LevelMeter&, std::span<const Background>);
} // namespace sincere
