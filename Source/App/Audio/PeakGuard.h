#pragma once

#include "App/Audio/Source.h"

#include <cstdint>
#include <vector>

namespace sincere
{
/// Keeps rebuilt peaks from clipping again at the converter. It turns down just before a peak above full scale, and
/// comes back up so slowly that the waveform keeps its shape. Otherwise it is an exact delay.
class PeakGuard
{
public:
    explicit PeakGuard (double sampleRateHz);

    int latencySamples() const noexcept { return static_cast<int> (history.size()) - 1; }
    float gain() const noexcept { return static_cast<float> (held) / unity; }

    void process (float* const* stereo, int samples) noexcept;

private:
    /// Gains are whole numbers on this scale, so that their running sum never drifts.
    static constexpr std::int64_t unity = 1 << 23;

    struct Entry
    {
        StereoFrame frame {};
        std::int64_t gain = unity;
    };

    std::vector<Entry> history;
    std::size_t next = 0;
    std::int64_t holdSamples, recoveryStep, holdLeft = 0, held = unity, sum;
};
} // namespace sincere
