#include "Engine/Repair/Detectors/Clips/LeakyIntegrator.h"

#include "Engine/Dsp/Lanes.h"
#include "Engine/Dsp/Vectorised.h"

#include <cmath>
#include <numbers>

namespace sincere
{
LeakyIntegrator::LeakyIntegrator (SampleRate rate, double leakHz) noexcept
    : secondsPerSample (1.0 / rate.hz), decay (std::exp (-2.0 * std::numbers::pi * leakHz / rate.hz)),
      growth (1.0 / decay), groupDecay (std::pow (decay, groupSamples))
{
    for (int n = 0; n < groupSamples; ++n)
    {
        decays[n] = static_cast<float> (std::pow (decay, n + 1));
        response[groupSamples + n] = static_cast<float> (secondsPerSample * std::pow (decay, n));
    }
}

void LeakyIntegrator::process (std::span<const float> samples, std::span<float> integrals) noexcept
{
    // Within a group it is a convolution, so that no sample waits for the one before.
    integral = runVectorised (
        [this, samples, integrals]() noexcept
        {
            auto carried = integral;
            std::size_t start = 0;
            for (; start + groupSamples <= samples.size(); start += groupSamples)
            {
                std::array<float, groupSamples> sums {};
                for (int from = 0; from < groupSamples; ++from)
                {
                    SINCERE_LANES (groupSamples)
                    for (int n = 0; n < groupSamples; ++n)
                        sums[n] += samples[start + from] * response[groupSamples - from + n];
                }
                SINCERE_LANES (groupSamples)
                for (int n = 0; n < groupSamples; ++n)
                    integrals[start + n] = sums[n] + static_cast<float> (carried) * decays[n];
                carried = groupDecay * carried + sums.back();
            }
            for (; start < samples.size(); ++start)
            {
                carried = decay * carried + secondsPerSample * samples[start];
                integrals[start] = static_cast<float> (carried);
            }
            return carried;
        });
}
} // namespace sincere
