#pragma once

#include "Engine/Repair/Detectors/Dropouts/LullJudge.h"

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
    /// Returns what should be taken back if the lull proves to be a rest.
    SampleRange weigh (Scan&, const LullFinder::Lull&, bool isRest, double sensitivity) noexcept;
    bool continuesRhythm (SampleRange lull) const noexcept;

    SampleRate rate;
    bool hasLookAhead;
    LullFinder finder;
    LullJudge judge;

    /// A lull that is a dropout if another channel, which may be judged a little later, lost the same samples.
    SampleRange doubtful;

    /// The latest lull that was long enough to be a rest, and what may have been marked for it.
    struct Beat
    {
        SampleRange lull, marked;

        /// The shortest spacing in its rhythm, or 0 if it is in none.
        std::int64_t stepSamples = 0;
    } latest;
};
} // namespace sincere
