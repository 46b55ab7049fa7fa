#pragma once

namespace sincere
{
inline constexpr int maximumChannels = 64;

enum class Pace
{
    realTime,
    /// The same output, but processing may allocate: detectors, solvers and the like are made when first needed,
    /// which a short, clean file never pays for.
    offline
};

struct StreamFormat
{
    double sampleRateHz = 48000.0;

    /// Outputs beyond the inputs repeat the last input, except that `demodulate` and I/Q fill two and no more.
    int inputChannels = 2, outputChannels = 2;

    Pace pace = Pace::realTime;
};
} // namespace sincere
