#include "App/Audio/PeakGuard.h"

#include <algorithm>
#include <cmath>

namespace sincere
{
namespace
{
constexpr double lookAheadSeconds = 0.001, holdSeconds = 1.0, recoverySeconds = 8.0;
}

PeakGuard::PeakGuard (double sampleRateHz)
    : history (std::lround (lookAheadSeconds * sampleRateHz) + 1),
      holdSamples (std::llround (holdSeconds * sampleRateHz)),
      recoveryStep (std::llround (std::ceil (unity / (recoverySeconds * sampleRateHz)))),
      sum (unity * std::ssize (history))
{
}

void PeakGuard::process (float* const* stereo, int samples) noexcept
{
    const auto length = std::ssize (history);
    for (int sample = 0; sample < samples; ++sample)
    {
        StereoFrame frame { stereo[0][sample], stereo[1][sample] };
        if (! std::isfinite (frame[0] + frame[1]))
            frame = {};
        const double peak = std::max ({ std::abs (frame[0]), std::abs (frame[1]), 1.0f });
        const auto needed = static_cast<std::int64_t> (unity / peak);

        // The gain may not recover past what a peak needs before that peak has left the delay.
        if (needed < std::min (unity, held + (length + 1) * recoveryStep))
            holdLeft = holdSamples;
        held = std::min (needed, holdLeft > 0 ? held : held + recoveryStep);
        holdLeft = std::max<std::int64_t> (holdLeft - 1, 0);

        // Every gain in this mean is low enough for the oldest frame.
        sum += held - history[next].gain;
        history[next] = { frame, held };
        next = (next + 1) % history.size();
        const auto smoothed = static_cast<double> (sum) / static_cast<double> (unity * length);
        for (int channel = 0; channel < 2; ++channel)
            stereo[channel][sample] = static_cast<float> (history[next].frame[channel] * smoothed);
    }
}
} // namespace sincere
