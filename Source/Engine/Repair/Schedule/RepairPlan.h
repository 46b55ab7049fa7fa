#pragma once

#include "Engine/Repair/Detectors/EdgeDetector.h"
#include "Engine/Repair/Solvers/Autoregressive/AutoregressiveSolver.h"
#include "Engine/Repair/Solvers/Censored/Stretch.h"
#include "Engine/Repair/Solvers/Gaps/ToeplitzSolver.h"
#include "Engine/Repair/Solvers/Kalman/KalmanSolver.h"
#include "Engine/Timing.h"

namespace sincere
{
// clang-format off
enum class Method { banded, toeplitz, censored, kalman, autoregressive };
// clang-format on

/// Which damage a solver serves.
struct Route
{
    Method method;

    /// Under the adaptive prior; under that when a narrow band is reconstructed; and under the flat and smooth priors.
    Damage adaptive, narrow, fixed;

    /// Its claim on the budget while it has work, beside the others'.
    double weight;
};

/// All that a window and a sample rate mean to the repairs. Nothing else in them asks about either.
struct RepairPlan
{
    RepairPlan (const Timing&, int channels);

    ScanFormat scanFormat() const noexcept { return { rate, tickSamples, lookAheadSamples }; }

    SampleRate rate;
    int tickSamples;

    /// How far the region reaches after the tick that is released, and at least how far before it.
    int lookAheadSamples, historySamples;

    /// For all channels together.
    Cost budgetPerSample;

    /// In the ticks that end on a multiple of one of these, the stages after the repairs have their long transforms.
    /// There the solvers do only what is due.
    std::array<int, 2> busyPeriodsSamples;

    /// In the order in which answers that are due in the same tick are taken.
    std::span<const Route> routes;

    /// This far behind the newest sample the detectors have made their marks, and every gap has a first answer.
    int markedLagSamples, filledLagSamples;

    /// A longer gap fades instead. From the second length on, a gap's start is solved before its end is known.
    int longestGapSamples, leadInFromSamples;

    /// Up to 1: how much of its usual wait for context a gap can afford.
    double gapPatience;

    EdgeDetector::Config edges;
    ToeplitzSolver::Config toeplitz;
    Stretch stretch;
    KalmanSolver::Config kalman;
    AutoregressiveSolver::Config autoregressive;
};
} // namespace sincere
