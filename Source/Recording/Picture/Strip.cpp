#include "Recording/Picture/Strip.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int blendBits = 8;

/// The nearest first, and of those the coarser, which covers more.
constexpr std::array standInZooms { 0, 1, -1, 2, -2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 };

const Tile blankTile;
} // namespace

int StripView::zoom() const noexcept
{
    return std::max (std::ilogb (framesPerPixel), 0);
}

Strip::Strip (const StripView& view, const std::function<std::shared_ptr<const Tile> (const TileKey&)>& find)
{
    std::map<TileKey, const Tile*> found;
    const auto tileWith = [&] (int zoom, std::int64_t column)
    {
        const auto [entry, isNew] = found.try_emplace ({ view.tap, view.channel, zoom, column / TileKey::columns });
        if (isNew)
            entry->second = tiles.emplace_back (find (entry->first)).get();
        return entry->second;
    };

    for (int pixel = 0; pixel < view.pixels; ++pixel)
    {
        const auto start = std::max (view.firstFrame + pixel * view.framesPerPixel, 0.0);
        auto& blend = blends.emplace_back (Blend { blankTile.levels.data(), blankTile.levels.data(), 0 });
        auto& envelope = waveform.emplace_back();
        for (const auto offset : standInZooms)
        {
            const auto zoom = std::max (view.zoom() + offset, 0);
            const auto from = std::ldexp (start, -zoom), to = std::ldexp (start + view.framesPerPixel, -zoom);
            const auto centre = std::max ((from + to) / 2.0 - 0.5, 0.0);
            const auto left = static_cast<std::int64_t> (centre);
            const auto *tile = tileWith (zoom, left), *next = tileWith (zoom, left + 1);
            if (tile == nullptr)
                continue;

            blend.first = blend.second = &tile->levels[left % TileKey::columns];
            if (next != nullptr)
                blend.second = &next->levels[(left + 1) % TileKey::columns];
            blend.share = static_cast<int> ((centre - static_cast<double> (left)) * (1 << blendBits));

            envelope = tile->envelopes[left % TileKey::columns];
            for (auto column = static_cast<std::int64_t> (from); static_cast<double> (column) < to; ++column)
            {
                if (const auto* holder = tileWith (zoom, column))
                {
                    envelope.low = std::min (envelope.low, holder->envelopes[column % TileKey::columns].low);
                    envelope.high = std::max (envelope.high, holder->envelopes[column % TileKey::columns].high);
                }
            }
            break;
        }
    }
}

void Strip::paintRow (double proportion, const Colours& colours, std::uint32_t* pixels) const noexcept
{
    const auto offset = std::clamp (static_cast<int> (proportion * Tile::rows), 0, Tile::rows - 1) * TileKey::columns;
    for (const auto& [first, second, share] : blends)
        *pixels++ = colours[first[offset] + (((second[offset] - first[offset]) * share) >> blendBits)];
}
} // namespace sincere
