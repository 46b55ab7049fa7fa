#pragma once

#include "Bounce/Pieces.h"
#include "Engine/Repair/Detectors/Clips/RailFinder.h"

namespace sincere
{
/// Reads the whole file for its rails, so that no piece has to find them anew, and so that the first clipped peaks gain
/// from the evidence of later ones. For each piece and channel it gives what is known where the piece is first heard.
/// No piece searches a channel that has none.
/// Empty unless rails are to be found blind. Its progress stays at 0, and is asked only whether to go on.
std::vector<std::vector<ChannelRails>> surveyRails (const BounceJob&, const BouncePlan&, const Pieces&,
                                                    const BounceProgress&);
} // namespace sincere
