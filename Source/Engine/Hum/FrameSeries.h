#pragma once

#include <span>

namespace sincere
{
/// A complex value for each of a run of frames.
struct FrameSeries
{
    std::span<float> real, imaginary;

    FrameSeries last (int frames) const noexcept { return { real.last (frames), imaginary.last (frames) }; }
};
} // namespace sincere
