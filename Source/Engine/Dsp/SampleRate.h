#pragma once

#include <cmath>

namespace sincere
{
struct SampleRate
{
    double hz = 48000.0;

    int samplesIn (double milliseconds) const noexcept
    {
        return static_cast<int> (std::lround (milliseconds * hz / 1000.0));
    }
};
} // namespace sincere
