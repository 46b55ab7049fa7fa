#include "Plots/Spectrum.h"

#include "Engine/Dsp/Decibels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

namespace sincere::plot
{
namespace
{
/// A Catmull-Rom spline through the bins' decibels, which may rise above them only as far as a tone between two can.
double betweenBinsDb (std::span<const float> powers, double bin, Pooling pooling)
{
    const auto below = static_cast<int> (bin);
    const auto at = [&] (int offset)
    { return decibelsOf (powers[std::clamp (below + offset, 0, static_cast<int> (powers.size()) - 1)]); };
    const auto a = at (-1), b = at (0), c = at (1), d = at (2), t = bin - below;
    const auto spline = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
    return std::clamp (spline, std::min (b, c), std::max (b, c) + (pooling == Pooling::mean ? 1.4 : 0.0));
}

double pooledDb (std::span<const float> powers, Pooling pooling)
{
    return decibelsOf (pooling == Pooling::peak
                           ? *std::max_element (powers.begin(), powers.end())
                           : std::accumulate (powers.begin(), powers.end(), 0.0) / static_cast<double> (powers.size()));
}
} // namespace

double decibelsOf (double power) noexcept
{
    return dbFromPower (power > 1e-16 ? std::min (power, 1e16) : 1e-16);
}

std::vector<double> spectrumDb (std::span<const float> powers, double firstHz, double lastHz,
                                std::span<const double> frequenciesHz, Pooling pooling)
{
    const auto lastBin = static_cast<double> (powers.size() - 1);
    const auto binAt = [&] (std::size_t index)
    { return lastBin * (frequenciesHz[std::min (index, frequenciesHz.size() - 1)] - firstHz) / (lastHz - firstHz); };

    std::vector<double> levels (frequenciesHz.size(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t index = 0; index < levels.size(); ++index)
    {
        const auto bin = binAt (index);
        if (bin < 0.0 || bin > lastBin + 1e-6)
            continue;

        const auto from = std::max (0.0, std::midpoint (binAt (index == 0 ? 0 : index - 1), bin));
        const auto to = std::min (lastBin, std::midpoint (bin, binAt (index + 1)));
        const auto first = static_cast<std::size_t> (std::ceil (from)), last = static_cast<std::size_t> (to);
        levels[index] = to - from < 1.0 ? betweenBinsDb (powers, bin, pooling)
                                        : pooledDb (powers.subspan (first, last - first + 1), pooling);
    }
    return levels;
}

std::vector<double> sidebandsDb (std::span<const float> powers, double carrierHz, double nyquistHz,
                                 std::span<const double> frequenciesHz, Pooling pooling)
{
    std::vector bothSides (powers.rbegin(), powers.rend() - 1);
    bothSides.insert (bothSides.end(), powers.begin(), powers.end());
    return spectrumDb (bothSides, carrierHz - nyquistHz, carrierHz + nyquistHz, frequenciesHz, pooling);
}

int spectrumFrameSamples (double sampleRateHz) noexcept
{
    return static_cast<int> (std::bit_ceil (static_cast<unsigned> (std::max (sampleRateHz / 12.0, 512.0))));
}
} // namespace sincere::plot
