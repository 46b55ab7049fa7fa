#include "State/Migration.h"

#include <array>
#include <cmath>

namespace sincere
{
namespace
{
/// Format 1 held a high-pass as a band up to the Nyquist frequency of the day, and did not hold the sample rate.
/// The other usual rates would put that edge where people also put one on purpose, such as 8 or 16 kHz.
constexpr std::array formerOpenEdgesHz { 11025.0, 22050.0, 24000.0, 44100.0, 48000.0, 88200.0, 96000.0 };

/// The carrier's step, to which the band's centre was rounded.
constexpr double edgeToleranceHz = 0.1;

/// A band that lies wholly above hearing is no low cut.
constexpr double highestLowCutHz = 20000.0;

void reopenHighPass (Settings& settings)
{
    const auto lowHz = settings.carrierHz - settings.bandwidthHz / 2.0, highHz = lowHz + settings.bandwidthHz;
    if (settings.isRadio() || lowHz <= 0.0 || lowHz >= highestLowCutHz)
        return;

    for (const auto edgeHz : formerOpenEdgesHz)
    {
        if (std::abs (highHz - edgeHz) < edgeToleranceHz)
        {
            const auto widerByHz = fullBandwidthHz / 2.0 - edgeHz;
            settings.carrierHz += widerByHz / 2.0;
            settings.bandwidthHz += widerByHz;
        }
    }
}
} // namespace

void migrate (Settings& settings, int savedFormatVersion)
{
    if (savedFormatVersion < 2)
        reopenHighPass (settings);
}
} // namespace sincere
