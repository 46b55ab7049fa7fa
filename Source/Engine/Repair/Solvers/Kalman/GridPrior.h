#pragma once

#include "Engine/Prior/SquaredExponential.h"
#include "Engine/Repair/Solvers/Kalman/GridProcess.h"
#include "Engine/Repair/Solvers/Kalman/NyquistGrid.h"
#include "Engine/Repair/Solvers/Kalman/RecentSpectrum.h"
#include "Engine/Repair/Solvers/Solver.h"

#include <cmath>

namespace sincere
{
/// Follows a channel with a prior of two parts: a process on a grid, whose variance is level(), plus a white part.
/// The white part is the noise and whatever else the process does not explain, such as the flat prior's outside
/// level. It is learnt from the posterior's innovations, which reach far below what a thinned spectrum can show.
/// Only the constructor allocates.
class GridPrior
{
public:
    /// The prior's variances at one time.
    struct Levels
    {
        double process = 0.0, processInGap = 0.0, white = 0.0;

        /// The process's posterior variance, from the same relative to its prior's.
        double varianceOf (double relative) const noexcept
        {
            return relative * std::lerp (process, processInGap, std::clamp (relative, 0.0, 1.0));
        }
    };

    GridPrior (SampleRate, RecentSpectrum::Config, int highestOrder);
    void reset() noexcept;

    /// Returns the band that the grid has to carry near this position, and that the next update will use.
    Band chooseBand (const Region&, const Job&, std::int64_t position) noexcept;

    /// Measures the audio again. `position` is where the posterior has got to, and `repairedEnd` how far it has
    /// been written. Returns false if a posterior built under the earlier prior cannot go on.
    bool update (const Region&, const Job&, const NyquistGrid&, int order, std::int64_t position,
                 std::int64_t repairedEnd) noexcept;
    int updateSamples() const noexcept { return spectrum.frameSamples() / 8; }

    /// Call with each undamaged sample before it is observed, so that the level keeps up with an attack.
    void followLevel (double sample) noexcept;

    /// Call when a posterior starts afresh, and then with each result of GridPosterior::observe().
    void hurryLearning() noexcept { innovationsSeen = 0; }
    void learnFrom (double normalisedInnovation) noexcept;

    const GridProcess& process() const noexcept { return gridProcess; }

    /// Negative for a flat prior that is lower inside the band than outside.
    double level() const noexcept;
    double whiteVariance() const noexcept;

    Levels levels() const noexcept;

    /// No plausible sample has a larger square.
    double largestSquare() const noexcept;

private:
    double power() const noexcept;
    void setWhite (double variance) noexcept;

    bool updateFlat (const std::optional<FlatLevels>&, const NyquistGrid&, int order) noexcept;
    void updateSmooth (const NyquistGrid&, int order) noexcept;
    void updateAdaptive (const NyquistGrid&, int order) noexcept;

    /// Takes the process's shape and level from `binLevels`, between the band's lower edge and `highHz`.
    void designFromBins (const NyquistGrid&, int order, double highHz, int mostRectangles) noexcept;

    /// What an innovation larger or smaller than expected is put down to.
    // clang-format off
    enum class Learnt { nothing, white, scale };
    // clang-format on

    double sampleRateHz;
    RecentSpectrum spectrum;
    SquaredExponentialFit smoothFit;
    GridProcess gridProcess;
    Buffer<float> binLevels, edgesHz, heights;

    Prior kind = Prior::flat;
    Band band;
    std::array<double, 4> flatDesign {};
    Learnt learnt = Learnt::nothing;
    bool isConfined = false, isNotch = false;

    /// level() is `scale * (attack * bandPower - whiteShare * white)`.
    double bandPower = 0.0, whiteShare = 0.0, scale = 1.0, white = 0.0, noise = 0.0;
    int innovationsSeen = 0;
    double smoothWeight = 0.0, smoothWidth = 0.0;

    /// How far the latest samples' power exceeds what the spectrum last showed: at least 1.
    double attack = 1.0, latestPower = 0.0, peakSquare = 0.0;
};
} // namespace sincere
