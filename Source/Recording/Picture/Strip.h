#pragma once

#include "Recording/Picture/Tile.h"

#include <span>

namespace sincere
{
/// A stretch of a recording across some pixels.
struct StripView
{
    Tap tap = Tap::input;
    int channel = TileKey::allChannels;
    double firstFrame = 0.0, framesPerPixel = 1.0;
    int pixels = 0;

    /// That of the tiles with one or two columns to a pixel.
    int zoom() const noexcept;

    bool operator== (const StripView&) const = default;
};

/// The tiles under a view, pixel by pixel. Where its own tile is missing, one of another zoom stands in.
class Strip
{
public:
    /// `find` gives null for a tile that is missing.
    Strip (const StripView&, const std::function<std::shared_ptr<const Tile> (const TileKey&)>& find);

    /// One for each pixel.
    std::span<const Envelope> envelopes() const noexcept { return waveform; }

    /// One row of pixels, at a height from 0 to 1, with a colour for each level.
    using Colours = std::array<std::uint32_t, 256>;
    void paintRow (double proportion, const Colours&, std::uint32_t* pixels) const noexcept;

private:
    /// Two neighbouring columns of the bottom row, and the second's share in 256ths.
    struct Blend
    {
        const std::uint8_t *first, *second;
        int share;
    };

    std::vector<std::shared_ptr<const Tile>> tiles;
    std::vector<Blend> blends;
    std::vector<Envelope> waveform;
};
} // namespace sincere
