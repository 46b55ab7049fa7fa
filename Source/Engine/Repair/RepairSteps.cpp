#include "Engine/Repair/Clicks/ClickDetector.h"
#include "Engine/Repair/Clips/ClipDetector.h"
#include "Engine/Repair/Clips/ClipSolver.h"
#include "Engine/Repair/Dropouts/HeldRunDetector.h"
#include "Engine/Repair/Dropouts/RepeatDetector.h"
#include "Engine/Repair/Gaps/GapFiller.h"
#include "Engine/Repair/Gaps/GapSolver.h"
#include "Engine/Repair/Live/LiveSolver.h"
#include "Engine/Repair/RepairStep.h"
#include "Engine/Repair/Sparse/FrameSolver.h"
#include "Engine/Repair/Sparse/GridSolver.h"
#include "Engine/Repair/Sparse/ThinningDetector.h"

namespace sincere
{
namespace
{
using KindsSolved = Damage (*) (const Model&);

template <Damage kinds>
Damage always (const Model&)
{
    return kinds;
}

Damage kindsOnGrid (const Model& model)
{
    return model.settings.prior == Prior::adaptive ? Damage::thinned : Damage::thinned | Damage::gap;
}

/// A solver does nothing before there is damage of its kinds, so making it only then changes no result.
template <typename Solver>
class MadeWhenNeeded final : public RepairStep
{
public:
    MadeWhenNeeded (const Timing& streamTiming, KindsSolved kinds) : timing (streamTiming), kindsUnder (kinds) {}

    void advance (Track& track, const Model& model) noexcept override
    {
        if (! solver && track.lastMarked (kindsUnder (model)) > 0)
            solver = std::make_unique<Solver> (timing);
        if (solver)
            solver->advance (track, model);
    }

    void reset() noexcept override
    {
        if (solver)
            solver->reset();
    }

private:
    Timing timing;
    KindsSolved kindsUnder;
    std::unique_ptr<Solver> solver;
};

template <typename Solver>
std::unique_ptr<RepairStep> makeSolver (const Timing& timing, Pace pace, KindsSolved kinds)
{
    if (pace == Pace::offline)
        return std::make_unique<MadeWhenNeeded<Solver>> (timing, kinds);
    return std::make_unique<Solver> (timing);
}
} // namespace

RepairSteps makeDetectors (const Timing& timing)
{
    RepairSteps steps;

    // Thinning first: the zeros of discarded samples must not be taken for other damage.
    steps.push_back (std::make_unique<ThinningDetector> (timing));

    // Clipping before dropouts, since a flattened peak is also a held value.
    steps.push_back (std::make_unique<ClipDetector> (timing, Damage::clippedHigh));
    steps.push_back (std::make_unique<ClipDetector> (timing, Damage::clippedLow));
    steps.push_back (std::make_unique<HeldRunDetector> (timing));
    steps.push_back (std::make_unique<RepeatDetector> (timing));

    // Clicks last among the detectors, as the edges of any other damage look like one.
    steps.push_back (std::make_unique<ClickDetector> (timing));

    return steps;
}

RepairSteps makeSolvers (const Timing& timing, Pace pace)
{
    RepairSteps steps;
    if (timing.window != Window::live)
    {
        steps.push_back (makeSolver<GapFiller> (timing, pace, always<Damage::gap>));
        steps.push_back (makeSolver<GapSolver> (timing, pace, always<Damage::gap>));
        steps.push_back (makeSolver<FrameSolver> (timing, pace, always<Damage::thinned>));
    }
    steps.push_back (makeSolver<GridSolver> (timing, pace, kindsOnGrid));

    // Clipped samples are solved with the gaps already filled. In `live` one step does both.
    if (timing.window == Window::live)
        steps.push_back (makeSolver<LiveSolver> (timing, pace, always<Damage::clipped | Damage::gap>));
    else
        steps.push_back (makeSolver<ClipSolver> (timing, pace, always<Damage::clipped>));

    return steps;
}
} // namespace sincere
