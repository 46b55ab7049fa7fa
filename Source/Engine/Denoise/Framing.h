#pragma once

#include "Engine/Dsp/Stft.h"
#include "Engine/Timing.h"

namespace sincere
{
/// A window's passes, from the longest frames to the shortest. Their latencies add up to Timing::denoiseSamples.
std::vector<FrameShape> denoisingShapes (const Timing&);
} // namespace sincere
