#include "Engine/Radio/CquamEncoder.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Radio/Cquam.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// The envelope doubles at 100% modulation, which is then full scale.
constexpr double sentCarrierAmplitude = 0.5;

/// A little under the receiver's, which is 4.9.
constexpr double steepestTangent = 4.5;

/// The gain falls at once and stays down while peaks keep coming, so only the first of them changes shape.
constexpr double limiterHoldSeconds = 2.0, limiterRecoverySeconds = 4.0, peakThatHolds = 0.9;
} // namespace

void CquamEncoder::reset() noexcept
{
    gain = 1.0;
    holdSamplesLeft = 0.0;
}

void CquamEncoder::limit (double sum, double difference) noexcept
{
    // Each is 1 at its limit: the envelope's, D's, and the phase's, which widens as the envelope nears zero.
    const auto load =
        std::max ({ std::abs (sum), std::abs (difference) / (cquam::largestModulation - cquam::pilotDepth),
                    (std::abs (difference) - steepestTangent * sum) / (steepestTangent - cquam::pilotDepth) });

    holdSamplesLeft = gain * load > peakThatHolds ? limiterHoldSeconds * sampleRateHz : holdSamplesLeft - 1.0;
    if (holdSamplesLeft <= 0.0)
        gain = std::min (gain * (1.0 + 1.0 / (limiterRecoverySeconds * sampleRateHz)), 1.0);
    if (gain * load > 1.0)
        gain = 1.0 / load;
}

void CquamEncoder::process (std::span<float> first, std::span<float> second, std::int64_t timelinePosition) noexcept
{
    Oscillator pilot (cquam::pilotHz / sampleRateHz, cyclesAt (timelinePosition, cquam::pilotHz, sampleRateHz));
    for (std::size_t n = 0; n < first.size(); ++n)
    {
        const double left = first[n], right = second[n];
        limit (left + right, left - right);

        const auto envelope = 1.0 + gain * (left + right);
        const auto difference = gain * (left - right) + cquam::pilotDepth * pilot.next().imag();
        const auto scale = sentCarrierAmplitude * envelope / std::sqrt (envelope * envelope + difference * difference);
        first[n] = static_cast<float> (scale * envelope);
        second[n] = static_cast<float> (-scale * difference);
    }
}
} // namespace sincere
