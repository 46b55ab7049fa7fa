#pragma once

#include <cstdint>
#include <istream>
#include <numeric>
#include <string>
#include <string_view>

namespace sincere
{
/// Part of a run of bytes; shorter, or empty, where they end.
inline std::string_view sliceOf (std::string_view bytes, std::uint64_t offset, std::uint64_t count = UINT64_MAX)
{
    return offset < bytes.size() ? bytes.substr (offset, count) : std::string_view {};
}

inline std::string_view upToNul (std::string_view bytes)
{
    return bytes.substr (0, bytes.find ('\0'));
}

/// Bytes past the end count as absent, so a damaged field is a wrong number and never a wild read.
inline std::uint64_t littleEndianAt (std::string_view bytes, std::uint64_t offset, int width)
{
    const auto field = sliceOf (bytes, offset, width);
    return std::accumulate (field.rbegin(), field.rend(), std::uint64_t { 0 },
                            [] (std::uint64_t value, unsigned char byte) { return value << 8 | byte; });
}

inline std::uint64_t bigEndianAt (std::string_view bytes, std::uint64_t offset, int width)
{
    std::uint64_t value = 0;
    for (const unsigned char byte : sliceOf (bytes, offset, width))
        value = value << 8 | byte;
    return value;
}

/// ID3's sizes: four bytes of seven bits.
inline std::uint64_t synchsafeAt (std::string_view bytes, std::uint64_t offset)
{
    std::uint64_t value = 0;
    for (const auto sevenBits : sliceOf (bytes, offset, 4))
        value = value << 7 | (sevenBits & 0x7f);
    return value;
}

inline std::string littleEndian (std::uint64_t value, int width)
{
    std::string bytes;
    for (int index = 0; index < width; ++index, value >>= 8)
        bytes += static_cast<char> (value & 0xff);
    return bytes;
}

inline std::string bigEndian (std::uint64_t value, int width)
{
    const auto bytes = littleEndian (value, width);
    return { bytes.rbegin(), bytes.rend() };
}

/// Shorter where the stream ends.
inline std::string bytesAt (std::istream& stream, std::uint64_t offset, std::size_t count)
{
    std::string bytes (count, '\0');
    stream.clear();
    stream.seekg (static_cast<std::streamoff> (offset));
    stream.read (bytes.data(), static_cast<std::streamsize> (count));
    bytes.resize (static_cast<std::size_t> (stream.gcount()));
    return bytes;
}
} // namespace sincere
