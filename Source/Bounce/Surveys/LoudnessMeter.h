#pragma once

#include "Files/Audio/AudioInfo.h"

#include <array>

namespace sincere
{
/// Integrated loudness by ITU-R BS.1770, and its range by EBU Tech 3342. libebur128 gives the same figures, but takes
/// several times as long.
class LoudnessMeter
{
public:
    explicit LoudnessMeter (const AudioInfo&);

    /// Finite samples, a pointer for each channel.
    void add (const float* const* planes, int frames);

    /// Empty for under 0.4 s, or below -70 LUFS.
    std::optional<double> integratedLufs() const;

    /// Empty for under 3 s too.
    std::optional<double> rangeLu() const;

private:
    /// In direct form I, with its latest inputs and outputs.
    struct Biquad
    {
        double next (double x) noexcept;

        double b0, b1, b2, a1, a2;
        double x1 = 0.0, x2 = 0.0, y1 = 0.0, y2 = 0.0;
    };

    struct Channel
    {
        /// The weighted energy of the next samples.
        double energyOf (const float* samples, int count) noexcept;

        Biquad shelf, highPass;
        double weight;
    };

    /// The mean powers of overlapping windows that pass the absolute gate, and this one relative to their mean.
    std::vector<double> gatedPowers (std::size_t windowSteps, std::size_t hopSteps, double relativeGateDb) const;

    std::vector<Channel> channels;
    int stepFrames, framesInStep = 0;
    double energyInStep = 0.0;
    std::vector<double> stepPowers;
};
} // namespace sincere
