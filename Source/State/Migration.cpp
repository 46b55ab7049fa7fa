#include "State/Migration.h"

#include <array>
#include <cmath>

namespace sincere
{
namespace
{
/// The sample rate was not saved. The Nyquist frequencies of the other usual rates, such as 8 and 16 kHz, are also
/// where people put an edge on purpose.
constexpr std::array formerOpenEdgesHz { 11025.0, 22050.0, 24000.0, 44100.0, 48000.0, 88200.0, 96000.0 };

/// The carrier's step, to which the band's centre was rounded.
constexpr double edgeToleranceHz = 0.1;

/// A band that lies wholly above hearing is no low cut.
constexpr double highestLowCutHz = 20000.0;
} // namespace

Settings withLowCutOpened (Settings settings) noexcept
{
    const auto lowHz = settings.carrierHz - settings.bandwidthHz / 2.0, highHz = lowHz + settings.bandwidthHz;
    if (settings.isRadio() || lowHz <= 0.0 || lowHz >= highestLowCutHz)
        return settings;

    for (const auto edgeHz : formerOpenEdgesHz)
    {
        if (std::abs (highHz - edgeHz) < edgeToleranceHz)
        {
            const auto widerByHz = fullBandwidthHz / 2.0 - edgeHz;
            settings.carrierHz += widerByHz / 2.0;
            settings.bandwidthHz += widerByHz;
        }
    }
    return settings;
}
} // namespace sincere
