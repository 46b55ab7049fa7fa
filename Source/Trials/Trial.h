#pragma once

#include "Engine/Controls/Settings.h"
#include "Trials/Harm.h"

namespace sincere::trials
{
struct Bounced
{
    Recording output, deviation;

    /// For the whole bounce, files included, over the audio's length.
    double cpuSecondsPerSecond = 0.0;
};

/// Saves the input as STEM-before.wav and bounces it to STEM-after.wav, and if asked to STEM-std.wav.
Bounced bounceThroughFiles (const Recording& input, const Settings&, const std::filesystem::path& stem,
                            bool withDeviation = false);

struct GapScore
{
    /// The mean over the gaps of each one's own ratio.
    double snrDb = 0.0;

    /// The share of their samples that lie inside the 95% interval.
    double coverage = 0.0;
};

GapScore scoreGaps (const Recording& clean, const std::vector<SampleRange>& gaps, const Bounced&);
} // namespace sincere::trials
