#pragma once

#include "Bounce/EngineFeed.h"

#include <deque>

namespace sincere
{
/// The noise tracker judges a tone against the loudest recent sound, which it remembers for far longer than a piece's
/// lead-in. This follows that sound through the input, so that an engine which starts in a pause can be told of it.
class RecentPeaks
{
public:
    /// Reads what lies before the first piece that is heard. It does nothing unless the plan tracks noise.
    RecentPeaks (const BounceJob&, const BouncePlan&, std::int64_t firstStart);

    /// Each piece's input, in order.
    void add (const Planes&, SampleRange heard);

    /// For an engine that starts within the last piece, as Engine::setRecentPeaks takes them.
    std::vector<float> before (std::int64_t start) const;

private:
    /// Blocks lie on a grid from the file's start, so that no answer depends on where reading began.
    int blockFrames;
    std::int64_t firstBlock = 0, endBlock = 0;
    std::vector<std::deque<float>> powers;
};
} // namespace sincere
