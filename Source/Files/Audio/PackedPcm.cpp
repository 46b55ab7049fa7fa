#include "Files/Audio/PackedPcm.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
template <int width>
constexpr Vectorised unpackAs = [] (const unsigned char* bytes, std::span<float> samples) noexcept {
    for (std::size_t index = 0; index < samples.size(); ++index)
    {
        std::uint32_t value = 0;
        for (int byte = 0; byte < width; ++byte)
            value |= std::uint32_t { bytes[width * index + byte] } << 8 * (4 - width + byte);
        samples[index] = static_cast<float> (static_cast<std::int32_t> (value)) * 0x1p-31f;
    }
};

template <int width>
constexpr Vectorised packAs = [] (std::span<const std::int32_t> samples, unsigned char* bytes) noexcept {
    for (std::size_t index = 0; index < samples.size(); ++index)
    {
        const auto value = samples[index];
        for (int byte = 0; byte < width; ++byte)
            bytes[width * index + byte] = static_cast<unsigned char> (value >> 8 * (4 - width + byte));
    }
};
} // namespace

void unpackPcm (const unsigned char* bytes, int sampleBytes, std::span<float> samples) noexcept
{
    sampleBytes == 2 ? unpackAs<2> (bytes, samples) : unpackAs<3> (bytes, samples);
}

void packPcm (std::span<const std::int32_t> samples, int sampleBytes, unsigned char* bytes) noexcept
{
    sampleBytes == 2 ? packAs<2> (samples, bytes) : packAs<3> (samples, bytes);
}
} // namespace sincere
