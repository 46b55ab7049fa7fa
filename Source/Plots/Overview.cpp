#include "Plots/Overview.h"

#include <cmath>
#include <utility>

namespace sincere::plot
{
WaveColumn& Overview::columnAt (std::int64_t position)
{
    makeRoomFor (position);
    used = std::max (used, indexOf (position) + 1);
    return columns[indexOf (position)];
}

void Overview::markRepaired (SampleRange range)
{
    makeRoomFor (range.end - 1);
    for (auto index = indexOf (range.start); index <= indexOf (range.end - 1); ++index)
        repaired[index] = true;
}

void Overview::addTo (Panel& panel, double sampleRateHz) const
{
    const auto step = std::ldexp (1.0, doublings) / sampleRateHz;
    addWaveform (panel, std::span (columns).first (used), { step / 2.0, step });
    for (std::size_t index = 0; index < used; ++index)
        if (const auto start = step * static_cast<double> (index); repaired[index])
            panel.spans.push_back ({ "Repair", Ink::repair, start, start + step, true });
}

void Overview::makeRoomFor (std::int64_t position)
{
    for (; indexOf (position) >= mostColumns; ++doublings)
    {
        for (std::size_t index = 0; index < mostColumns; ++index)
        {
            const auto column = std::exchange (columns[index], {});
            const auto wasRepaired = std::exchange (repaired[index], false);
            columns[index / 2].include (column);
            repaired[index / 2] |= wasRepaired;
        }
        used = (used + 1) / 2;
    }
}
} // namespace sincere::plot
