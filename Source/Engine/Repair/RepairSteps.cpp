#include "Engine/Repair/Clicks/ClickDetector.h"
#include "Engine/Repair/Clips/ClipDetector.h"
#include "Engine/Repair/Detectors/ThinningDetector.h"
#include "Engine/Repair/Dropouts/HeldRunDetector.h"
#include "Engine/Repair/Dropouts/RepeatDetector.h"
#include "Engine/Repair/RepairStep.h"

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
} // namespace sincere
