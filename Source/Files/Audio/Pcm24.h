#pragma once

#include <cstdint>
#include <span>

namespace sincere
{
// Little-endian 24-bit samples are what most recorders write, and libsndfile converts them a byte at a time.

void unpackPcm24 (const unsigned char* bytes, std::span<float> samples) noexcept;

/// From the top 24 bits of each.
void packPcm24 (std::span<const std::int32_t> samples, unsigned char* bytes) noexcept;
} // namespace sincere
