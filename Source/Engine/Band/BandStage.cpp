#include "Engine/Band/BandStage.h"

namespace sincere
{
namespace
{
// clang-format off
enum class FadeDirection { in, out };
// clang-format on

void applyFade (Fade& fade, FadeDirection direction, const Ticks& ticks, int laneCount) noexcept
{
    if (! fade.isRunning())
        return;

    const auto length = static_cast<int> (ticks[0].size());
    for (int lane = 0; lane < laneCount; ++lane)
        for (int n = 0; n < length; ++n)
            ticks[lane][n] *= direction == FadeDirection::in ? fade.weightAt (n) : 1.0f - fade.weightAt (n);
    fade.advance (length);
}
} // namespace

BandStage::BandStage (const Timing& timing, const StreamFormat& streamFormat, const Settings& settings)
    : format (streamFormat), designer (timing, format.pace), filter (timing, std::max (format.inputChannels, 2)),
      modem (timing), leaving (timing.fadeSamples), inputEntering (timing.fadeSamples),
      outputEntering (timing.fadeSamples)
{
    designer.advance (BandShape::of (settings, BandPlan (settings, timing), format.sampleRateHz), true);
    designer.reset();
}

void BandStage::reset() noexcept
{
    designer.reset();
    filter.reset();
    modem.reset();
    leaving.finish();
    inputEntering.finish();
    outputEntering.finish();
    hasRoute = isLeaving = false;
}

void BandStage::process (const Ticks& ticks, const Settings& settings, const BandPlan& plan, Clock clock)
{
    followRoute (RadioRoute::of (settings));
    if (! isLeaving)
    {
        shape = BandShape::of (settings, plan, format.sampleRateHz);
        tuning = { plan.carrierHz, settings.phaseDegrees / 360.0 };
    }

    const auto isRadio = activeRoute.direction != RadioRoute::Direction::none;
    const auto laneCount = isRadio ? 2 : format.inputChannels;
    if (isRadio && format.inputChannels == 1)
        ticks.copy (0, 1);

    applyFade (inputEntering, FadeDirection::in, ticks, laneCount);

    // The modem would return at once, but passing its arguments is a measurable part of a tick.
    if (isRadio)
        modem.beforeFilter ({ ticks[0], ticks[1], clock.entering }, activeRoute, tuning);
    designer.advance (shape, filter.isReadyAfter (designer.taps()));
    filter.process (ticks.first (laneCount), designer.taps());
    if (isRadio)
        modem.afterFilter ({ ticks[0], ticks[1], clock.leaving }, activeRoute, tuning, settings.emphasis);
    applyFade (outputEntering, FadeDirection::in, ticks, laneCount);
    applyFade (leaving, FadeDirection::out, ticks, laneCount);

    spreadOverOutputs (ticks, laneCount);
}

float BandStage::receiverVarianceGain() const noexcept
{
    return modem.varianceGain (shape.band ? shape.band->highHz : format.sampleRateHz / 2.0);
}

void BandStage::followRoute (RadioRoute wanted) noexcept
{
    if (isLeaving && ! leaving.isRunning())
    {
        reset();
        inputEntering.start();
        outputEntering.start();
    }

    if (! hasRoute)
    {
        activeRoute = wanted;
        hasRoute = true;
    }
    else if (wanted != activeRoute && ! isLeaving)
    {
        leaving.start();
        isLeaving = true;
    }
}

void BandStage::spreadOverOutputs (const Ticks& ticks, int laneCount) const noexcept
{
    const auto isPair = activeRoute.direction == RadioRoute::Direction::receive || activeRoute.iq;
    for (int channel = laneCount; channel < format.outputChannels; ++channel)
    {
        if (isPair)
            ticks.silence (channel);
        else
            ticks.copy (laneCount - 1, channel);
    }
}
} // namespace sincere
