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
        case Damage::none:
            return RepairEvent::Kind::wrap;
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

EventCollector::EventCollector (SampleRate rate, int channel) noexcept
    : channelIndex (channel), thinnedJoinSamples (rate.samplesIn (RepairEvent::thinnedJoinMs))
{
}

void EventCollector::collect (const Region::Channel& channel, const Ring<Outcome>& outcomes, SampleRange released,
                              std::int64_t unwrappedEnd, std::int64_t timelineOffset, RepairListener& listener) noexcept
{
    const auto first = released.start < unwrappedEnd ? released.start : channel.damage.find (released, Damage::any);
    for (auto position = first; position < released.end; ++position)
    {
        if (channel.damage[position] == Damage::none && outcomes[position] != Outcome::unwrapped)
            continue;

        const auto kind = eventKindOf (channel.damage[position]);
        if (kind != open.kind || ! continuesAt (position))
            finish (listener);
        if (damagedSamples == 0)
        {
            const auto start = position + timelineOffset;
            open = { .channel = channelIndex, .kind = kind, .range = { start, start } };
            openEnd = position;
            varianceSum = 0.0;
        }

        open.range.end += position + 1 - openEnd;
        openEnd = position + 1;
        open.tooLong = open.tooLong || outcomes[position] == Outcome::tooLong;
        open.withdrawn = open.withdrawn || outcomes[position] == Outcome::withdrawn;
        varianceSum += channel.variance[position];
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
