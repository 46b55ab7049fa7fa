#include "State/Implications.h"

namespace sincere
{
void applyImplications (Settings& settings, const Settings& before, const std::function<bool (const char*)>& given)
{
    if (given ("clip-level") && ! given ("repair-clips") && (settings.hasClipLevel() || ! given ("repair")))
        settings.repairClips = true;
    if (given ("noise-level") && ! given ("noise"))
        settings.noise = NoiseSource::level;
    if (! given ("iq") && (given ("tune") || (given ("swap-iq") && settings.swapIq)))
        settings.iq = true;

    constexpr double broadcastBandwidthHz = 20000.0;
    const auto turnsOnIq = settings.iq && ! (before.iq && before.isRadio()) && (given ("iq") || ! before.iq);
    if ((turnsOnIq || given ("scheme")) && ! given ("mode") && ! settings.isRadio())
        settings.mode = Mode::demodulate;
    if (turnsOnIq && settings.isRadio() && ! given ("scheme"))
        settings.scheme = Scheme::cquam;
    if (turnsOnIq && settings.isRadio() && ! given ("bandwidth"))
        settings.bandwidthHz = broadcastBandwidthHz;
}
} // namespace sincere
