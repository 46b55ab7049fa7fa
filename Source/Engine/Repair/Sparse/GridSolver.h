#pragma once

#include "Engine/Repair/RepairStep.h"
#include "Engine/Repair/Sparse/GridPosterior.h"
#include "Engine/Repair/Sparse/GridPrior.h"
#include "Engine/Repair/Sparse/SteadyFlatMean.h"

namespace sincere
{
/// Infers missing samples from the posterior of their band's Nyquist variables, sample by sample: thinned audio and
/// gaps under the flat and smooth priors, and thinned audio under the adaptive prior in `live`.
/// In the other windows it gives the flat prior's second opinion when a narrow band is reconstructed under the
/// adaptive prior: where samples outnumber the variables and noise is low, it is far more exact than FrameSolver.
/// It sleeps until there is damage, then starts somewhat before it and catches up within a fixed budget.
class GridSolver final : public RepairStep
{
public:
    explicit GridSolver (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    /// The undamaged samples of one cell, summed against the carrier's cosine and against its sine.
    struct Cell
    {
        std::array<NyquistGrid::Row, 2> rows;
        std::array<double, 2> values {}, energies {};
        double crossEnergy = 0.0;
        int samples = 0;
    };

    Damage kindsSolvedUnder (const Model&) const noexcept;
    void solve (Track&, const Model&) noexcept;
    void layOutGrid (Band) noexcept;
    bool hasUsedDamage (const Track&) const noexcept;
    bool startIfDue (const Track&, const Model&) noexcept;

    void advanceSteadyMean (const Track&, const Model&) noexcept;
    void takeIn (const Track&) noexcept;
    void noteInterval (std::int64_t samples) noexcept;
    void observeCell() noexcept;
    void observe (const NyquistGrid::Row&, double value, double energy) noexcept;
    void writeUpTo (Track&, const Model&, std::int64_t end) noexcept;
    SolvedNoise solvedNoiseUnder (const Model&) const noexcept;
    void write (Track&, const Model&) noexcept;

    Timing timing;
    NyquistGrid grid;
    int variables = 0, lagSamples = 0, samplesPerTick = 0;
    GridPrior prior;
    GridPosterior posterior;
    std::optional<SteadyFlatMean> steadyMean;
    Cell cell;
    NyquistGrid::Row row;
    Ring<std::uint8_t> wasUsed;

    /// As they stood in the middle of each tick. The posterior's covariance there is relative to them.
    Ring<GridPrior::Levels> levelsByTick;

    Damage kinds = Damage::none;
    bool isRunning = false, isSecondOpinion = false, removesNoise = false;

    /// Samples from `started` up to `taken` are in the posterior, and those before `written` are on the track.
    std::int64_t started = 0, taken = 0, written = 0, nextUpdate = 0;
    std::int64_t lastUndamaged = 0, relativeVarianceAt = -1;
    double relativeVariance = 1.0;

    /// From one sample that was taken in as sound to the next.
    std::int64_t lastUsed = 0;
    double meanInterval = 1.0;
    int intervalsSeen = 0;
};
} // namespace sincere
