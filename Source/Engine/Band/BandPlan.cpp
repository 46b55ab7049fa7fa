#include "Engine/Band/BandPlan.h"

#include <algorithm>
#include <cmath>

namespace sincere
{
BandPlan::BandPlan (const Settings& settings, const Timing& timing) noexcept
    : carrierHz ((settings.isRadio() && settings.iq ? settings.tuneHz : settings.carrierHz) + settings.carrierFineHz),
      edges (! timing.stages.linearBand ? Edges::minimum
             : settings.isRadio()       ? Edges::linear
                                        : settings.edges),
      transitionHz (timing.ofKernel (edges).transitionHz), bandwidthHz (settings.bandwidthHz)
{
    const auto nyquistHz = timing.sampleRateHz / 2.0;
    const auto centreHz = std::abs (carrierHz);

    if (settings.isRadio())
    {
        // A real carrier's lower sideband must also stay above 0 Hz, or it folds onto itself.
        const auto roomHz = settings.iq ? nyquistHz - centreHz : std::min (centreHz, nyquistHz - centreHz);
        narrowedToFitCarrier = bandwidthHz > 2.0 * roomHz;
        bandwidthHz = std::min (bandwidthHz, 2.0 * roomHz);
    }

    widenedToTransition = bandwidthHz < transitionHz;
    bandwidthHz = std::max (bandwidthHz, transitionHz);

    const auto around = [&] (double middleHz)
    {
        return Band { std::clamp (middleHz - bandwidthHz / 2.0, 0.0, nyquistHz),
                      std::clamp (middleHz + bandwidthHz / 2.0, 0.0, nyquistHz) };
    };
    input = around (settings.mode == Mode::modulate ? 0.0 : centreHz);
    filtered = settings.isRadio() ? around (0.0) : input;

    if (bandwidthHz >= fullBandwidthHz && ! settings.isRadio())
        input = filtered = { 0.0, nyquistHz };
}
} // namespace sincere
