#pragma once

#include "Engine/Dsp/Stft.h"
#include "Engine/Timing.h"

namespace sincere
{
/// A window's passes, from the longest frames to the shortest. Their latencies fit within Timing::denoiseSamples.
std::vector<FrameShape> denoisingShapes (const Timing&);
} // namespace sincere
