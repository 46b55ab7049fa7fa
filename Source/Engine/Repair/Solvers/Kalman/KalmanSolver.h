#pragma once

#include "Engine/Repair/Solvers/Kalman/GridPosterior.h"
#include "Engine/Repair/Solvers/Kalman/GridPrior.h"

namespace sincere
{
/// Infers missing samples from the posterior of their band's Nyquist variables, by Kalman's recursion, in one step for
/// each target. It starts somewhat before the damage, catches up as fast as its effort allows, and carries on from one
/// target to the next.
class KalmanSolver final : public Solver
{
public:
    struct Config
    {
        /// The length of every target, a power of two, and how far a context reaches beyond it.
        int targetSamples = 0, lookAheadSamples = 0;
        int mostVariables = 0;
        RecentSpectrum::Config spectrum;

        /// More than this gains next to nothing.
        Cost mostCostPerSample = 0.0;

        /// Under the adaptive prior another solver has answered, and this one gives the flat prior's second opinion.
        /// Where samples outnumber the variables and noise is low, that is far more exact.
        bool givesSecondOpinion = false;
    };

    KalmanSolver (SampleRate, Config);

    Cost nextStepCost() const noexcept override { return isRunning ? costPerSample * config.targetSamples : 0.0; }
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

    std::optional<Cost> plan (const Region&) noexcept override;
    bool step (const Region&) noexcept override;
    bool isOversampled (const DamageMap&) noexcept;
    void chooseVariables() noexcept;
    bool hasUsedDamage (const DamageMap&) const noexcept;
    bool startIfDue (const Region&) noexcept;

    void takeIn (const Region::Channel&) noexcept;
    void noteInterval (std::int64_t samples) noexcept;
    void observeCell() noexcept;
    void observe (const NyquistGrid::Row&, double value, double energy) noexcept;
    void writeUpTo (const Region&, std::int64_t end) noexcept;
    SolvedNoise solvedNoise() const noexcept;
    void write (const Region::Channel&) noexcept;

    SampleRate rate;
    Config config;
    NyquistGrid grid;
    int variables = 0, lagSamples = 0, samplesPerStep = 0;
    Cost costPerSample = 0.0;
    GridPrior prior;
    GridPosterior state;
    Cell cell;
    NyquistGrid::Row row;
    Ring<std::uint8_t> wasUsed;

    /// As they stood in the middle of each target. The state's covariance there is relative to them.
    Ring<GridPrior::Levels> levelsByTarget;
    bool isRunning = false, isSecondOpinion = false, removesNoise = false;

    /// Known samples have been counted up to `countedEnd`, and were last scarce just before `scarceEnd`.
    std::int64_t countedEnd = 0, scarceEnd = 0;
    bool hasShortMemory = false;

    /// Samples from `started` up to `taken` are in the state, and those before `written` have been answered.
    std::int64_t started = 0, taken = 0, written = 0, nextUpdate = 0;
    std::int64_t lastUndamaged = 0, relativeVarianceAt = -1;
    double relativeVariance = 1.0;

    /// From one sample that was taken in as undamaged to the next.
    std::int64_t lastUsed = 0;
    double meanInterval = 1.0;
    int intervalsSeen = 0;
};
} // namespace sincere
