#pragma once

#include <cstdint>

namespace sincere
{
/// Why a sample is not taken as it came. A sample has one kind; kinds combine with | to ask about several.
enum class Damage : std::uint8_t
{
    none = 0,
    /// Not finite, or in a range that the user marked.
    missing = 1,
    /// Missing among so many others that they are solved for together, not gap by gap.
    thinned = 2,
    dropout = 4,
    /// Heard through added noise, which Declicker takes out of the mean as it marks them.
    click = 8,
    /// Known to lie at or beyond the value received.
    clippedHigh = 16,
    clippedLow = 32,
    /// Beside a gap, and at odds with the audio beyond. It is solved with the gap, but replaced only beside a dropout.
    untrusted = 64,

    clipped = clippedHigh | clippedLow,
    gap = missing | dropout | untrusted,
    any = gap | click | thinned | clipped
};

constexpr Damage operator| (Damage a, Damage b) noexcept
{
    return static_cast<Damage> (static_cast<int> (a) | static_cast<int> (b));
}

constexpr bool isAmong (Damage kind, Damage kinds) noexcept
{
    return (static_cast<int> (kind) & static_cast<int> (kinds)) != 0;
}
} // namespace sincere
