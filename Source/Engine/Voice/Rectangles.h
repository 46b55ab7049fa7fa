#pragma once

#include <complex>
#include <span>
#include <vector>

namespace sincere
{
/// The kernel's rectangles as runs of a frame's bins. First come those that the network models, up to 8 kHz whatever
/// the sample rate, and then those of the air above.
class Rectangles
{
public:
    /// `modelledCount` is voice::rectangles for long frames, and half of that for frames half as long.
    Rectangles (int modelledCount, int frameBins);

    int size() const noexcept { return static_cast<int> (edges.size()) - 1; }
    int modelled() const noexcept { return modelledRectangles; }

    /// The bins that a spectrum must have. Any beyond the frame's own are zero.
    int paddedBins() const noexcept;

    int firstBin (int rectangle) const noexcept { return edges[rectangle]; }
    int width (int rectangle) const noexcept { return edges[rectangle + 1] - edges[rectangle]; }

    /// The mean spectral level in each of the first `levels.size()` rectangles.
    void pool (std::span<const std::complex<float>> spectrum, std::span<float> levels) const noexcept;

    /// Gives each bin its rectangle's value. The few bins above the last rectangle take that one's.
    void spread (std::span<const float> values, std::span<float> perBin) const noexcept;

private:
    int modelledRectangles, bins;
    std::vector<int> edges { 0 };
};
} // namespace sincere
