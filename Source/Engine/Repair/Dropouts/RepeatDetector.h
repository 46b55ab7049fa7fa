#pragma once

#include "Engine/Repair/Dropouts/Activity.h"
#include "Engine/Repair/Gaps/ShortPrior.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Finds dropouts that arrive as an exact copy of a recent buffer, of any size.
///
/// A synthetic tone repeats exactly too. What gives a stale buffer away is its seam: the copy breaks from the
/// sample before it, where the original went on smoothly.
class RepeatDetector final : public RepairStep
{
public:
    explicit RepeatDetector (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    struct Repeat
    {
        SampleRange copy;
        int lag = 0;
        bool isDropout = false;
    };

    void search (const Track&, double sensitivity) noexcept;
    void tryLag (const Track&, std::int64_t position, int lag, double sensitivity) noexcept;
    bool hasSeam (const Ring<float>& input, std::int64_t start, int lag, double sensitivity) noexcept;
    void follow (Track&) noexcept;

    int longestSamples, lookupMask;
    ShortPrior prior;

    /// By the hash of four samples, the low bits of the latest position at which they ended.
    std::vector<std::uint32_t> latestByHash;
    std::optional<Repeat> repeat;
};
} // namespace sincere
