#pragma once

#include <algorithm>

namespace sincere
{
/// Skips frames of the plots when they are slow to draw, as in a very large window, to hold their share of a core.
class FramePacer
{
public:
    explicit FramePacer (int framesPerSecond) : secondsPerFrame (shareOfCore / framesPerSecond) {}

    /// Once a frame, with how long the plots last took. Returns whether to draw them now.
    bool isDue (double paintSeconds) noexcept
    {
        // A paint that the system interrupted says little, so the estimate rises slowly.
        typicalSeconds += 0.2 * (std::min (paintSeconds, 1.5 * typicalSeconds + 0.001) - typicalSeconds);
        if (++waited < std::min (typicalSeconds / secondsPerFrame, longestWait))
            return false;
        waited = 0;
        return true;
    }

private:
    static constexpr double shareOfCore = 0.055, longestWait = 5.0;

    double secondsPerFrame, typicalSeconds = 0.0;
    int waited = 0;
};
} // namespace sincere
