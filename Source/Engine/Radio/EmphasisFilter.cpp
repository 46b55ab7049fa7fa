#include "Engine/Radio/EmphasisFilter.h"

#include <cmath>
#include <numbers>

namespace sincere
{
namespace
{
/// NRSC-1's "modified 75 microsecond" curve, which is 10 dB up at 10 kHz.
constexpr double nrscZeroHz = 2122.0, nrscPoleHz = 8700.0;

/// A matched zero and pole keep the analogue shelf's gain far better than the bilinear transform does.
double matchedRoot (double frequencyHz, double sampleRateHz) noexcept
{
    return std::exp (-2.0 * std::numbers::pi * frequencyHz / sampleRateHz);
}
} // namespace

EmphasisFilter::EmphasisFilter (const Timing& timing, Direction direction)
    : zeroHz (direction == Direction::apply ? nrscZeroHz : nrscPoleHz),
      poleHz (direction == Direction::apply ? nrscPoleHz : nrscZeroHz),
      zero (matchedRoot (zeroHz, timing.sampleRateHz)), pole (matchedRoot (poleHz, timing.sampleRateHz)),
      gain ((1.0 - pole) / (1.0 - zero)), fade (timing.fadeSamples)
{
}

void EmphasisFilter::reset() noexcept
{
    states = {};
    fade.finish();
    hasStarted = false;
}

void EmphasisFilter::process (std::span<float> left, std::span<float> right, Emphasis wanted) noexcept
{
    if (isOn != (wanted == Emphasis::nrsc) && ! fade.isRunning())
    {
        isOn = ! isOn;
        if (hasStarted)
            fade.start();
    }
    hasStarted = true;

    const auto length = static_cast<int> (left.size());
    for (int n = 0; n < length; ++n)
    {
        const auto share = isOn ? fade.weightAt (n) : 1.0f - fade.weightAt (n);
        const auto filter = [&] (float& sample, double& state)
        {
            const auto shelved = gain * sample + state;
            state = pole * shelved - zero * gain * sample;
            sample += share * static_cast<float> (shelved - sample);
        };
        filter (left[n], states[0]);
        filter (right[n], states[1]);
    }
    fade.advance (length);
}

double EmphasisFilter::powerGainBelow (double highestHz) const noexcept
{
    if (! isOn)
        return 1.0;
    const auto highPowerGain = poleHz * poleHz / (zeroHz * zeroHz), reach = highestHz / poleHz;
    return highPowerGain + (1.0 - highPowerGain) * std::atan (reach) / reach;
}
} // namespace sincere
