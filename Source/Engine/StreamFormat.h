#pragma once

namespace sincere
{
inline constexpr int maximumChannels = 64;

struct StreamFormat
{
    double sampleRateHz = 48000.0;

    /// Outputs beyond the inputs repeat the last input, except that `demodulate` and I/Q fill two and no more.
    int inputChannels = 2, outputChannels = 2;
};
} // namespace sincere
