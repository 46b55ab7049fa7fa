#include "Engine/Prior/Tapers.h"

#include <complex>
#include <numbers>

namespace sincere
{
namespace
{
/// sin (radians * (n + 1/2) / length + startRadians), by rotation.
void fillSineArc (std::span<float> arc, double startRadians, double radians) noexcept
{
    if (arc.empty())
        return;
    const auto step = radians / static_cast<double> (arc.size());
    const auto turn = std::polar (1.0, step);
    auto phasor = std::polar (1.0, startRadians + step / 2.0);
    for (auto& value : arc)
    {
        value = static_cast<float> (phasor.imag());
        phasor *= turn;
    }
}

void squareEach (std::span<float> values) noexcept
{
    for (auto& value : values)
        value *= value;
}
} // namespace

void fillSineTaper (std::span<float> taper) noexcept
{
    fillSineArc (taper, 0.0, std::numbers::pi);
}

void fillHannTaper (std::span<float> taper) noexcept
{
    fillSineTaper (taper);
    squareEach (taper);
}

void fillAsymmetricTaper (std::span<float> taper, int fallSamples) noexcept
{
    constexpr auto quarterTurn = std::numbers::pi / 2.0;
    fillSineArc (taper.first (taper.size() - fallSamples), 0.0, quarterTurn);
    fillSineArc (taper.last (fallSamples), quarterTurn, quarterTurn);
    squareEach (taper);
}

Buffer<float> hannTaper (int length)
{
    Buffer<float> taper (length);
    fillHannTaper (taper);
    return taper;
}
} // namespace sincere
