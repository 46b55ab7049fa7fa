#pragma once

#include "Engine/Repair/Detectors/Clips/ClipDetector.h"
#include "Engine/Repair/Detectors/Dropouts/HeldRunDetector.h"
#include "Engine/Repair/Detectors/Dropouts/LullDetector.h"
#include "Engine/Repair/Detectors/Dropouts/RepeatDetector.h"
#include "Engine/Repair/Detectors/EdgeDetector.h"
#include "Engine/Repair/Detectors/ThinningDetector.h"

namespace sincere
{
/// All the detectors of one channel.
class Detectors
{
public:
    Detectors (ScanFormat format, EdgeDetector::Config edgeConfig)
        : thinning (format), high (format, Damage::clippedHigh), low (format, Damage::clippedLow), heldRuns (format),
          repeats (format), lulls (format), edges (format.rate, edgeConfig)
    {
    }

    void detect (Scan& scan, const Settings& settings) noexcept
    {
        high.consult (low);
        low.consult (high);
        forEach ([&] (auto& detector) { detector.detect (scan, settings); });
    }

    void reset() noexcept
    {
        forEach ([] (auto& detector) { detector.reset(); });
    }

    void resume (const ChannelRails& rails) noexcept
    {
        high.resume (rails[0]);
        low.resume (rails[1]);
    }

private:
    /// The zeros of discarded samples must not be taken for other damage, and a flattened peak is also a held value.
    /// That sets the order.
    template <typename Action>
    void forEach (Action act) noexcept
    {
        act (thinning), act (high), act (low), act (heldRuns), act (repeats), act (lulls), act (edges);
    }

    ThinningDetector thinning;
    ClipDetector high, low;
    HeldRunDetector heldRuns;
    RepeatDetector repeats;
    LullDetector lulls;
    EdgeDetector edges;
};
} // namespace sincere
