#pragma once

#include "Engine/Repair/Detectors/Dropouts/LullJudge.h"
#include "Engine/Repair/Detectors/Dropouts/Rhythm.h"

namespace sincere
{
/// Finds dropouts that a codec, a filter or noise has since left merely quiet. It must hear both sides of one, so its
/// marks come late, and with too little look-ahead it does nothing.
class LullDetector
{
public:
    explicit LullDetector (ScanFormat);

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

private:
    void weigh (Scan&, const LullFinder::Lull&, double sensitivity) noexcept;

    SampleRate rate;
    bool hasLookAhead;
    LullFinder finder;
    LullJudge judge;
    Rhythm rhythm;

    /// A lull that is a dropout if another channel, which may be judged a little later, lost the same samples.
    SampleRange doubtful;
};
} // namespace sincere
