#include "Engine/Repair/EventCollector.h"

#include <cmath>

namespace sincere
{
namespace
{
RepairEvent::Kind eventKindOf (Damage damage) noexcept
{
    switch (damage)
    {
        case Damage::missing:
            return RepairEvent::Kind::missing;
        case Damage::thinned:
            return RepairEvent::Kind::thinned;
        case Damage::dropout:
            return RepairEvent::Kind::dropout;
        case Damage::click:
            return RepairEvent::Kind::click;
        default:
            return RepairEvent::Kind::clip;
    }
}
} // namespace

void EventCollector::collect (const Track& track, SampleRange released, std::int64_t timelineOffset,
                              RepairListener& listener) noexcept
{
    for (auto position = track.findDamage (released, Damage::any); position < released.end; ++position)
    {
        if (track.damageAt (position) == Damage::none)
            continue;

        const auto kind = eventKindOf (track.damageAt (position));
        if (kind != open.kind || ! continuesAt (position))
            finish (listener);
        if (damagedSamples == 0)
        {
            const auto start = position + timelineOffset;
            open = { .channel = track.channel(), .kind = kind, .range = { start, start } };
            openEnd = position;
            varianceSum = 0.0;
        }

        open.range.end += position + 1 - openEnd;
        openEnd = position + 1;
        open.tooLong = open.tooLong || track.summaryAt (position).tooLong;
        varianceSum += track.varianceAt (position);
        ++damagedSamples;
    }

    if (! continuesAt (released.end))
        finish (listener);
}

void EventCollector::finish (RepairListener& listener) noexcept
{
    if (damagedSamples == 0)
        return;
    open.standardDeviation = static_cast<float> (std::sqrt (varianceSum / static_cast<double> (damagedSamples)));
    damagedSamples = 0;
    listener.repaired (open);
}

bool EventCollector::continuesAt (std::int64_t position) const noexcept
{
    return position - openEnd <= (open.kind == RepairEvent::Kind::thinned ? thinnedJoinSamples : 0);
}
} // namespace sincere
