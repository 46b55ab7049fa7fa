#pragma once

#include "Engine/Repair/Region.h"
#include "Engine/Timing.h"

namespace sincere
{
class Track
{
public:
    Track (Region::Channel& regionChannel, SampleRange pendingRange, int tick)
        : channel (regionChannel), open (pendingRange), tickSamples (tick)
    {
    }

    std::int64_t end() const noexcept { return open.end; }
    SampleRange newestTick() const noexcept { return { open.end - tickSamples, open.end }; }
    SampleRange pending() const noexcept { return open; }
    const Ring<float>& received() const noexcept { return channel.observed; }
    const Ring<float>& estimate() const noexcept { return channel.mean; }
    Damage damageAt (std::int64_t position) const noexcept { return channel.damage[position]; }
    std::int64_t findDamage (SampleRange range, Damage kinds) const noexcept
    {
        return channel.damage.find (range, kinds);
    }
    bool hasDamage (SampleRange range, Damage kinds) const noexcept { return channel.damage.has (range, kinds); }
    SampleRange findRun (SampleRange range, Damage kinds) const noexcept
    {
        return channel.damage.findRun (range, kinds);
    }
    std::int64_t lastMarked (Damage kinds) const noexcept { return channel.damage.lastMarked (kinds); }

    void mark (SampleRange range, Damage kind) noexcept
    {
        range = range.within (open).within ({ 0, open.end });
        channel.damage.mark (range, kind);
        for (auto position = range.start; kind == Damage::none && position < range.end; ++position)
        {
            channel.mean[position] = channel.observed[position];
            channel.variance[position] = 0.0f;
        }
    }

private:
    Region::Channel& channel;
    SampleRange open;
    int tickSamples;
};
} // namespace sincere
