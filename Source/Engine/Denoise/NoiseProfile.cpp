#include "Engine/Denoise/NoiseProfile.h"

namespace sincere
{
namespace
{
// Saved profiles depend on these edges: 300 Hz * (641^(i / 512) - 1).
constexpr auto profileEdgesHz = []
{
    std::array<float, NoiseSpectrum::points + 1> edges {};
    double growth = 1.0;
    for (auto& edge : edges)
    {
        edge = static_cast<float> (300.0 * (growth - 1.0));
        growth *= 1.01270312;
    }
    return edges;
}();
} // namespace

std::span<const float> NoiseSpectrum::edgesHz() noexcept
{
    return profileEdgesHz;
}
} // namespace sincere
