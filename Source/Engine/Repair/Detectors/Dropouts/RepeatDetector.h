#pragma once

#include "Engine/Prior/ShortPrior.h"
#include "Engine/Repair/Detectors/Dropouts/Activity.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Finds dropouts that arrive as an exact copy of a buffer from the last second, of any size.
///
/// A synthetic tone repeats exactly too. What gives a stale buffer away is its seam: the copy breaks from the
/// sample before it, where the original went on smoothly. A sequencer can make such a seam when it cuts one sample off
/// for another, so in audio that has lately repeated on purpose only a near original counts.
class RepeatDetector
{
public:
    explicit RepeatDetector (ScanFormat);

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

private:
    struct Repeat
    {
        SampleRange copy;
        int lag = 0;
        bool looksStale = false, isDropout = false;
    };

    void hashNewest (const Scan&) noexcept;
    void search (const Scan&, double sensitivity) noexcept;
    void tryLag (const Scan&, std::int64_t position, int lag, double sensitivity) noexcept;
    bool hasSeam (std::int64_t start, int lag, double sensitivity) noexcept;
    void follow (Scan&) noexcept;

    int longestSamples, longestLag, sequenceSamples, entryMask;
    ShortPrior prior;

    /// The region of a short window does not reach far enough back.
    Ring<float> input;

    /// By the hash of four samples, the low bits of the latest position at which they were entered, under more bits of
    /// the hash.
    std::vector<std::uint32_t> latestByHash;

    /// Of the newest step: its samples with the three before, and the index and the entry of each.
    Buffer<float> hashed;
    Buffer<std::uint32_t> indices, entries;
    std::optional<Repeat> repeat;
    std::int64_t followedEnd = 0, sequencedUntil = 0;
};
} // namespace sincere
