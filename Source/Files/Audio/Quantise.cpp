#include "Files/Audio/Quantise.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sincere
{
namespace
{
/// From -1 to 1: the difference of the two halves of a hash. What is hashed is the sample's size and not its channel,
/// so equal samples of one frame get the same dither, and all others their own.
inline float triangularNoise (std::uint32_t frame, float sample) noexcept
{
    auto hash = frame * 0x9e3779b1u ^ std::bit_cast<std::uint32_t> (std::abs (sample)) * 0x27d4eb2fu;
    hash = (hash ^ hash >> 16) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    hash ^= hash >> 16;
    return static_cast<float> (static_cast<int> (hash >> 16) - static_cast<int> (hash & 0xffff))
           * std::copysign (0x1p-16f, sample);
}

template <typename Real>
constexpr Vectorised quantiseAs = [] (const Real* samples, std::size_t count, int channels, int bits,
                                      std::uint32_t firstFrame, std::int32_t* integers) noexcept {
    const auto scale = std::ldexp (Real { 1 }, bits - 1);
    const auto top = std::min (scale - 1, std::nextafter (scale, Real { 0 }));
    const auto shift = 32 - bits;
    const auto toInteger = [=] (Real rounded)
    {
        const auto limited = std::min (std::max (std::isnan (rounded) ? 0 : rounded, -scale), top);
        return static_cast<std::int32_t> (limited) << shift;
    };

    if (bits > 16)
    {
        for (std::size_t index = 0; index < count; ++index)
            integers[index] = toInteger (std::nearbyint (samples[index] * scale));
        return;
    }

    // Unlike a division, this vectorises.
    const auto framesPerSample = 1.0 / channels;
    for (int index = 0; index < static_cast<int> (count); ++index)
    {
        const auto frame = firstFrame + static_cast<int> ((index + 0.5) * framesPerSample);
        const auto value = samples[index] * scale;
        const auto dithered = std::nearbyint (value + triangularNoise (frame, static_cast<float> (value)));
        integers[index] = toInteger (std::nearbyint (value) == value ? value : dithered);
    }
};
} // namespace

void Peaks::include (std::span<const float> samples) noexcept
{
    runVectorised (
        [=, this]() noexcept
        {
            auto low = lowest, high = highest;
            const auto* data = samples.data();
            const auto count = samples.size();
#pragma omp simd reduction(min : low) reduction(max : high)
            for (std::size_t index = 0; index < count; ++index)
            {
                low = data[index] < low ? data[index] : low;
                high = data[index] > high ? data[index] : high;
            }
            lowest = low;
            highest = high;
        });
}

float Peaks::gainToFit (SampleFormat format) const noexcept
{
    // For 32 bits this rounds to 1, as the format's largest values do on their way into the engine.
    const auto top = static_cast<float> (1.0 - std::ldexp (1.0, 1 - bitsOf (format)));
    if (isFloat (format) || (highest <= top && lowest >= -1.0f))
        return 1.0f;
    return std::nextafter (std::min (top / std::max (highest, top), 1.0f / std::max (-lowest, 1.0f)), 0.0f);
}

void quantise (std::span<const float> samples, int channels, int bits, std::uint64_t firstFrame,
               std::int32_t* integers) noexcept
{
    quantiseAs<float> (samples.data(), samples.size(), channels, bits, static_cast<std::uint32_t> (firstFrame),
                       integers);
}

void quantise (std::span<const double> samples, int channels, int bits, std::uint64_t firstFrame,
               std::int32_t* integers) noexcept
{
    quantiseAs<double> (samples.data(), samples.size(), channels, bits, static_cast<std::uint32_t> (firstFrame),
                        integers);
}
} // namespace sincere
