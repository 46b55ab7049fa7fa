#pragma once

#include <cstdint>
#include <span>

namespace sincere
{
// Little-endian samples of 2 or 3 bytes are what most recorders write, and libsndfile converts them one at a time.

void unpackPcm (const unsigned char* bytes, int sampleBytes, std::span<float> samples) noexcept;

/// From the top bytes of each.
void packPcm (std::span<const std::int32_t> samples, int sampleBytes, unsigned char* bytes) noexcept;
} // namespace sincere
