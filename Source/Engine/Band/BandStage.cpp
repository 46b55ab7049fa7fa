#include "Engine/Band/BandStage.h"

#include <utility>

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
    setSettings (settings, BandPlan (settings, timing));
    designer.advance (wanted.shape, true);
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
    hasRoute = isLeaving = isCurrent = false;
}

void BandStage::setSettings (const Settings& settings, const BandPlan& plan) noexcept
{
    wanted = { RadioRoute::of (settings),
               BandShape::of (settings, plan, format.sampleRateHz),
               { plan.carrierHz, settings.phaseDegrees / 360.0 } };
    emphasis = settings.emphasis;
    isCurrent = false;
}

void BandStage::process (const Ticks& ticks, Clock clock)
{
    if (! isCurrent)
        followChoices();

    const auto isRadio = active.route.direction != RadioRoute::Direction::none;
    const auto laneCount = isRadio ? 2 : format.inputChannels;
    if (isRadio && format.inputChannels == 1)
        ticks.copy (0, 1);

    applyFade (inputEntering, FadeDirection::in, ticks, laneCount);

    // The modem would return at once, but passing its arguments is a measurable part of a tick.
    if (isRadio)
        modem.beforeFilter ({ ticks[0], ticks[1], clock.entering }, active.route, active.tuning);
    designer.advance (active.shape, filter.isReadyAfter (designer.taps()));
    filter.process (ticks.first (laneCount), designer.taps());
    if (isRadio)
        modem.afterFilter ({ ticks[0], ticks[1], clock.leaving }, active.route, active.tuning, emphasis);
    applyFade (outputEntering, FadeDirection::in, ticks, laneCount);
    applyFade (leaving, FadeDirection::out, ticks, laneCount);

    spreadOverOutputs (ticks, laneCount);
}

float BandStage::receiverVarianceGain() const noexcept
{
    return modem.varianceGain (active.shape.band ? active.shape.band->highHz : format.sampleRateHz / 2.0);
}

void BandStage::followChoices() noexcept
{
    if (isLeaving && ! leaving.isRunning())
    {
        reset();
        inputEntering.start();
        outputEntering.start();
    }

    if (std::exchange (hasRoute, true) && wanted.route != active.route && ! std::exchange (isLeaving, true))
        leaving.start();
    if (! isLeaving)
        active = wanted;
    isCurrent = ! isLeaving;
}

void BandStage::spreadOverOutputs (const Ticks& ticks, int laneCount) const noexcept
{
    const auto isPair = active.route.direction == RadioRoute::Direction::receive || active.route.iq;
    for (int channel = laneCount; channel < format.outputChannels; ++channel)
    {
        if (isPair)
            ticks.silence (channel);
        else
            ticks.copy (laneCount - 1, channel);
    }
}
} // namespace sincere
