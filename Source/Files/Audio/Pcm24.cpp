#include "Files/Audio/Pcm24.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
void unpackPcm24 (const unsigned char* bytes, std::span<float> samples) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            for (std::size_t index = 0; index < samples.size(); ++index)
            {
                const auto* sample = bytes + 3 * index;
                const auto value = sample[0] | sample[1] << 8 | static_cast<signed char> (sample[2]) * 0x10000;
                samples[index] = static_cast<float> (value) * 0x1p-23f;
            }
        });
}

void packPcm24 (std::span<const std::int32_t> samples, unsigned char* bytes) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            for (std::size_t index = 0; index < samples.size(); ++index)
            {
                const auto value = samples[index];
                bytes[3 * index] = static_cast<unsigned char> (value >> 8);
                bytes[3 * index + 1] = static_cast<unsigned char> (value >> 16);
                bytes[3 * index + 2] = static_cast<unsigned char> (value >> 24);
            }
        });
}
} // namespace sincere
