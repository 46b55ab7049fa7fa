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

RepairSteps makeSolvers (const Timing& timing)
{
    RepairSteps steps;
    if (timing.window != Window::live)
    {
        steps.push_back (std::make_unique<GapFiller> (timing));
        steps.push_back (std::make_unique<GapSolver> (timing));
        steps.push_back (std::make_unique<FrameSolver> (timing));
    }
    steps.push_back (std::make_unique<GridSolver> (timing));

    // Clipped samples are solved with the gaps already filled. In `live` one step does both.
    if (timing.window == Window::live)
        steps.push_back (std::make_unique<LiveSolver> (timing));
    else
        steps.push_back (std::make_unique<ClipSolver> (timing));

    return steps;
}
} // namespace sincere
