#pragma once

#include "Engine/Prior/ShortPrior.h"
#include "Engine/Repair/Detectors/Dropouts/LullFinder.h"

namespace sincere
{
/// Finds the edges of a lull, and measures what tells a dropout from a pause: how deep it is, how suddenly the sound
/// stops and starts, whether it goes on as before, and whether it has stopped like this lately.
class LullJudge
{
public:
    /// Nearly all are the log10 of a ratio, so the level does not matter. Refit the network after any change.
    static constexpr int featureCount = 74;
    using Features = std::array<float, featureCount>;

    struct Suspect
    {
        SampleRange range;
        Features features {};

        /// The power of the audio before it, over that of its prediction error.
        double predictionGain = 1.0;

        /// Its power over that of the quieter side, and that side's over the greatest of late.
        double remainingShare = 0.0, sideShare = 1.0;
    };

    explicit LullJudge (SampleRate);

    /// Nothing if the lull is other damage, lies far from zero, is a clean run of equal samples, or is a rest in a
    /// rhythm.
    std::optional<Suspect> examine (const Scan&, const LullFinder&, const LullFinder::Lull&) noexcept;

private:
    /// The first sample of the programme on one side, the way to more of it, and where the lull's samples lie there.
    struct Edge
    {
        std::int64_t position = 0;
        int outwards = 0;
        float offset = 0.0f;
    };

    /// Of the samples, and of their differences over two distances: the bass, the middle and the treble count most.
    using Powers = std::array<double, 3>;

    Edge findEdge (const Scan&, const LullFinder::Lull&, int outwards, float programme) const noexcept;
    Powers powersBeside (const Scan&, const Edge&, int nearest, int farthest) const noexcept;
    void measureZones (const Scan&, const Edge&, int lullSamples, const Powers& programme) noexcept;
    void measureSeams (const Scan&, const Edge& start, const Edge& end) noexcept;
    void addLogRatio (double numerator, double denominator) noexcept;

    SampleRate rate;
    ShortPrior prior;
    Buffer<double> samples, errors;
    Features features {};
    int measured = 0;
};
} // namespace sincere
