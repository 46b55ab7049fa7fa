#include "Engine/Repair/Live/LiveSolver.h"

#include "Engine/Repair/Clips/ClipLimits.h"
#include "Engine/Repair/Gaps/Overshoot.h"

#include <cmath>
#include <limits>

namespace sincere
{
namespace
{
constexpr std::int64_t longAgo = std::numeric_limits<int>::min();

// A fitted model is surer than it should be. With these, 95% intervals hold about that share of real audio.
constexpr double gapVarianceFactor = 2.0, clipVarianceFactor = 4.0;
constexpr float doubtPerOvershoot = 0.1f;

/// A gap is never filled with more than this many times the RMS of the audio before it.
constexpr double largestGapCrest = 100.0;
} // namespace

LiveSolver::LiveSolver (const Timing& timing)
    : tickSamples (timing.tickSamples), warmSamples (timing.samplesIn (20.0)),
      joinSamples (std::min (64, timing.repairSamples)), fadeStartSamples (timing.samplesIn (60.0)),
      longestGapSamples (timing.samplesIn (100.0)), gapOrder (std::min (1024, timing.samplesIn (32.0))),
      fit (gapOrder, 3 * gapOrder), model (gapOrder, longestGapSamples), posterior (timing, gapOrder),
      forecasts (2 * gapOrder), modelEnd (longAgo)
{
}

void LiveSolver::reset() noexcept
{
    modelEnd = longAgo;
    isFitting = false;
    gap = {};
}

void LiveSolver::advance (Track& track, const Model& beliefs) noexcept
{
    const auto solvesGaps = beliefs.settings.prior == Prior::adaptive;
    const auto kinds = solvesGaps ? Damage::clipped | Damage::gap : Damage::clipped;
    if (! isFitting)
        considerFitting (track, kinds);
    if (isFitting)
        continueFitting (solvesGaps && track.hasDamage (track.pending(), Damage::gap));

    const SampleRange due { track.pending().start, track.pending().start + tickSamples };
    if (track.hasDamage (due, kinds))
        release (track, due, kinds);
}

void LiveSolver::considerFitting (const Track& track, Damage kinds) noexcept
{
    const auto pending = track.pending();
    if (track.lastMarked (Damage::clipped) < pending.start - warmSamples && ! track.hasDamage (pending, kinds))
        return;

    // A forecast teaches nothing new.
    const auto end = track.findDamage (pending, Damage::any);
    if (end <= modelEnd + tickSamples || gapContinuesAt (track, end))
        return;

    fit.start (track.estimate(), end);
    fitEnd = end;
    isFitting = true;
}

void LiveSolver::continueFitting (bool isGapInView) noexcept
{
    // A forecast gains from a high order, and clipping more from a fresh model.
    const auto wantedOrder = isGapInView ? gapOrder : 5 * gapOrder / 16;

    // With no recent model, the orders reached so far are better than none, and are worth a longer step.
    const auto isUrgent = modelEnd < fitEnd - gapOrder;
    fit.advanceTo (std::min (wantedOrder, fit.orderReached() + (isUrgent ? 10 : 7) * gapOrder / 64));

    isFitting = fit.orderReached() < wantedOrder;
    if (isUrgent || ! isFitting)
        model.adopt (fit);
    if (! isFitting)
        modelEnd = fitEnd;
}

void LiveSolver::release (Track& track, SampleRange due, Damage kinds) noexcept
{
    const auto isOpen = track.findRun (track.pending(), Damage::gap) == track.pending();
    if (isOpen && gapContinuesAt (track, due.start) && gap.length() >= longestGapSamples)
    {
        for (auto position = due.start; position < due.end; ++position)
            releaseGap (track, position, 0.0, model.signalVariance());
        return;
    }

    posterior.solve (track, model, gap, forecasts);
    const auto usualPeak =
        std::max (3.0 * std::sqrt (model.signalVariance()), 1.5 * peakIn (track.received(), track.pending()));
    for (int i = 0; i < posterior.size() && posterior.positionOf (i) < due.end; ++i)
    {
        const auto position = posterior.positionOf (i);
        if (position < due.start)
            continue;

        const auto kind = track.damageAt (position);
        const auto variance = model.innovationVariance() * posterior.spreadOf (i);
        const auto mean = restrainedMean (i, usualPeak);
        if (isAmong (kind, Damage::clipped))
            releaseClipped (track, position, mean, variance);
        else if (isAmong (kind, kinds))
            releaseGap (track, position, mean, variance);
    }
}

/// An attack, a click or a cut in view is a step that the model can meet only by a wild swing of the samples before it.
/// So what the mean has beyond the usual peak counts only as far as the misfit is too small to have caused it.
double LiveSolver::restrainedMean (int i, double usualPeak) const noexcept
{
    const auto mean = posterior.meanOf (i), usual = std::clamp (mean, -usualPeak, usualPeak);
    const auto swing = posterior.spreadOf (i) * posterior.misfitEnergy();
    const auto bearableSwing = 100.0 * model.signalVariance();
    return swing > 0.0 ? std::lerp (mean, usual, swing / (swing + bearableSwing)) : mean;
}

void LiveSolver::releaseClipped (Track& track, std::int64_t position, double mean, double variance) const noexcept
{
    const auto received = track.received()[position];
    const ClipLimits limits (received, track.damageAt (position));
    const auto bounded = static_cast<float> (std::clamp<double> (mean, limits.lower, limits.upper));
    const auto doubt = doubtPerOvershoot * (bounded - received);
    track.setPosterior (position, bounded, static_cast<float> (clipVarianceFactor * variance) + doubt * doubt);
}

void LiveSolver::releaseGap (Track& track, std::int64_t position, double mean, double variance) noexcept
{
    gap = { position == gap.end ? gap.start : position, position + 1 };
    const auto age = position - gap.start;

    // The posterior takes what was released as known, so the forecast's doubt about that is put back.
    const auto carried =
        model.forecastSpread (age) / model.forecastSpread (std::min (age, position - track.pending().start));
    variance = std::min (gapVarianceFactor * carried * variance, 2.0 * model.signalVariance());

    const auto limit = largestGapCrest * std::sqrt (model.signalVariance());
    forecasts[position] = static_cast<float> (std::clamp (mean, -limit, limit));

    const auto value = std::clamp (smoothedNearJoin (track, position), -limit, limit),
               change = value - forecasts[position];
    track.setPosterior (position, static_cast<float> (value), static_cast<float> (variance + change * change));
    if (age >= longestGapSamples)
        track.flagTooLong ({ position, position + 1 });
}

double LiveSolver::keptAt (std::int64_t position) const noexcept
{
    const auto left = static_cast<double> (gap.start + longestGapSamples - position);
    return std::clamp (left / (longestGapSamples - fadeStartSamples), 0.0, 1.0);
}

double LiveSolver::smoothedNearJoin (const Track& track, std::int64_t position) const noexcept
{
    const auto join = track.findRun ({ position, track.end() }, Damage::gap).end;
    if (join == track.end() || join - gap.start < track.pending().length())
        return keptAt (position) * forecasts[position];

    // A forecast that has gone astray is bent by large innovations, which would start and stop with a step.
    // So they give way to one ramp, up to whatever the audio after the gap brings beyond an ordinary innovation.
    const auto bent = keptAt (position) * (forecasts[position] - posterior.innovationAt (position, model));
    const auto after = static_cast<double> (track.estimate()[join]);
    const auto step = after - keptAt (join) * (after - posterior.innovationAt (join, model));
    const auto ordinary = 3.0 * keptAt (join) * std::sqrt (model.innovationVariance());
    const auto ramp = std::max (0.0, 1.0 - static_cast<double> (join - position) / joinSamples);
    return bent + ramp * (step - std::clamp (step, -ordinary, ordinary));
}

bool LiveSolver::gapContinuesAt (const Track& track, std::int64_t position) const noexcept
{
    return position == gap.end && ! gap.isEmpty() && isAmong (track.damageAt (position), Damage::gap);
}
} // namespace sincere
