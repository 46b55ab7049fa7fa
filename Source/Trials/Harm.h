#pragma once

#include "Trials/Recording.h"

namespace sincere::trials
{
/// Hard-clipped, at the level that leaves the distortion this far below the signal.
Recording clipped (const Recording& clean, double signalToDistortionDb);

/// Five decaying bursts of noise a second on each channel, up to 1 ms long, at 10 to 50% of the peak.
Recording withClicks (Recording clean, unsigned seed);

/// White and Gaussian.
Recording withNoise (Recording clean, double noiseRms, unsigned seed);

struct Punctured
{
    Recording damaged;
    std::vector<SampleRange> gaps;
};

/// A run of zeros in each half second, at random, except where the recording is 30 dB below its own level.
Punctured punctured (const Recording& clean, double gapMs, unsigned seed);
} // namespace sincere::trials
