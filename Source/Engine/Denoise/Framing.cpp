#include "Engine/Denoise/Framing.h"

namespace sincere
{
namespace
{
constexpr double shortFrameMs = 11.7;
} // namespace

std::vector<FrameShape> denoisingShapes (const Timing& timing)
{
    // From 4 to 7 times a power of two, so that hops are whole ticks and transforms have only small factors.
    const auto tick = timing.tickSamples, longestUnit = timing.samplesIn (shortFrameMs);
    const auto unit = longestUnit - longestUnit % static_cast<int> (std::bit_floor (unsigned (longestUnit / 4)));
    const FrameShape shortest { unit, unit, unit / 2 };

    std::vector<FrameShape> shapes;
    if (timing.window == Window::live)
        shapes = { { unit, 0, 2 * tick } };
    else if (timing.window == Window::mix)
        shapes = { { 4 * unit, 0, 3 * unit / 2 }, shortest };
    else
        shapes = { { 16 * unit, 0, 6 * unit }, { 4 * unit, 4 * unit, 2 * unit }, shortest };

    // The first pass has whatever latency the others leave.
    shapes.front().synthesis = timing.denoiseSamples + tick;
    for (const auto& shape : std::span (shapes).subspan (1))
        shapes.front().synthesis -= shape.synthesis - tick;
    shapes.front().synthesis = std::min (shapes.front().synthesis, shapes.front().size);
    return shapes;
}
} // namespace sincere
