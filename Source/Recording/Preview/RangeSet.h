#pragma once

#include "Engine/SampleRange.h"

#include <map>
#include <vector>

namespace sincere
{
/// A set of frames, held as ranges that neither overlap nor touch.
class RangeSet
{
public:
    void add (SampleRange);
    void remove (SampleRange);

    /// Its parts inside the range, in order.
    std::vector<SampleRange> within (SampleRange) const;
    bool isEmpty() const noexcept { return startsByEnd.empty(); }

private:
    std::map<std::int64_t, std::int64_t> startsByEnd;
};
} // namespace sincere
