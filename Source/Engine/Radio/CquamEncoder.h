#pragma once

#include <cstdint>
#include <span>

namespace sincere
{
/// Broadcast AM stereo as baseband, with no latency. A limiter keeps it from overmodulating.
class CquamEncoder
{
public:
    explicit CquamEncoder (double sampleRate) : sampleRateHz (sampleRate) {}
    void reset() noexcept;

    /// In place: left and right come in, and I and minus Q go out, as the qam mixer takes them.
    void process (std::span<float> first, std::span<float> second, std::int64_t timelinePosition) noexcept;

    double limiterGain() const noexcept { return gain; }

private:
    void limit (double sum, double difference) noexcept;

    double sampleRateHz, gain = 1.0, holdSamplesLeft = 0.0;
};
} // namespace sincere
