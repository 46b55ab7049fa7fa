#include "Recording/Edits/Edits.h"

namespace sincere
{
namespace
{
TimeRange atAllFrequencies (const TimeRange& range)
{
    return { range.startSeconds, range.endSeconds };
}

void joinInto (std::vector<TimeRange>& ranges, const TimeRange& range)
{
    ranges.push_back (atAllFrequencies (range));
    ranges = merged (std::move (ranges));
}

void liftProtection (Edits& edits, const TimeRange& range)
{
    edits.protectedRanges = without (edits.protectedRanges, atAllFrequencies (range));
    std::erase_if (edits.refusals, [&] (const Refusal& refusal) { return overlap (refusal.where.time, range); });
}

bool shareFrequencies (const TimeRange& first, const TimeRange& second)
{
    return ! first.band || ! second.band
           || (first.band->lowHz < second.band->highHz && second.band->lowHz < first.band->highHz);
}

void liftMarks (Edits& edits, const TimeRange& range)
{
    std::erase_if (edits.marked,
                   [&] (const TimeRange& mark) { return overlap (mark, range) && shareFrequencies (mark, range); });
}
} // namespace

void Edits::mark (const TimeRange& range)
{
    liftProtection (*this, range);
    if (std::ranges::find (marked, range) == marked.end())
        marked.push_back (range);
}

void Edits::protect (const TimeRange& range)
{
    liftMarks (*this, atAllFrequencies (range));
    joinInto (protectedRanges, range);
}

void Edits::process (const TimeRange& range)
{
    joinInto (processed, range);
}

void Edits::clear (const TimeRange& range)
{
    liftMarks (*this, range);
    liftProtection (*this, range);
    processed = without (processed, atAllFrequencies (range));
}

TimeRange Edits::joinedGap (const TimeRange& range) const
{
    auto gaps = marked;
    std::erase_if (gaps, [] (const TimeRange& mark) { return mark.band.has_value(); });
    joinInto (gaps, range);
    const auto joined = std::ranges::find_if (gaps, [&] (const TimeRange& gap) { return overlap (gap, range); });
    return joined != gaps.end() ? *joined : range;
}

BounceJob jobFor (const std::filesystem::path& recording, const Preset& sound, const Edits& edits)
{
    BounceJob job { .input = recording };
    job.settings = sound.appliedTo (job.settings);
    job.noiseProfile = sound.noiseProfile;
    job.marked = edits.marked;
    job.ranges = edits.processed;
    for (const auto& range : edits.protectedRanges)
        job.protectedRanges.push_back ({ range });
    for (const auto& refusal : edits.refusals)
        job.protectedRanges.push_back (refusal.where);
    return job;
}
} // namespace sincere
