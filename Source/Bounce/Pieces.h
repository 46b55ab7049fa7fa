#pragma once

#include "Bounce/BouncePlan.h"

namespace sincere
{
/// How the `whole` window cuts a file, in frames at the engine's rate.
///
///     | lead-in | kept | fade | latency |      all of it is heard
struct Pieces
{
    explicit Pieces (const BouncePlan&);

    SampleRange kept (std::int64_t index) const noexcept;
    SampleRange heard (std::int64_t index) const noexcept;

    /// What an engine must hear to give this range, and where its repairs must be at their best.
    SampleRange heardFor (SampleRange) const noexcept;
    SampleRange repairedFor (SampleRange) const noexcept;

    /// The indices of those that have a part in this range.
    SampleRange covering (SampleRange) const noexcept;
    int longestHeard() const noexcept
    {
        return (pieceFrames < fileFrames ? leadInFrames : 0) + pieceFrames + fadeFrames + latencyFrames;
    }

    std::int64_t fileFrames;
    int leadInFrames, pieceFrames;

    /// A piece's result is faded into the next one's, as the two are nearly but not quite the same.
    int fadeFrames;
    int latencyFrames, repairMarginFrames;
};
} // namespace sincere
