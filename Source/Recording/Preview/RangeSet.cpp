#include "Recording/Preview/RangeSet.h"

namespace sincere
{
void RangeSet::add (SampleRange range)
{
    if (range.isEmpty())
        return;
    for (auto next = startsByEnd.lower_bound (range.start); next != startsByEnd.end() && next->second <= range.end;)
    {
        range = { std::min (range.start, next->second), std::max (range.end, next->first) };
        next = startsByEnd.erase (next);
    }
    startsByEnd.emplace (range.end, range.start);
}

void RangeSet::remove (SampleRange range)
{
    if (range.isEmpty())
        return;

    // Added first, the range lies within one member.
    add (range);
    const auto holder = startsByEnd.extract (startsByEnd.lower_bound (range.end));
    add ({ holder.mapped(), range.start });
    add ({ range.end, holder.key() });
}

std::vector<SampleRange> RangeSet::within (SampleRange range) const
{
    std::vector<SampleRange> parts;
    for (auto next = startsByEnd.upper_bound (range.start);
         ! range.isEmpty() && next != startsByEnd.end() && next->second < range.end; ++next)
        parts.push_back (range.within ({ next->second, next->first }));
    return parts;
}
} // namespace sincere
