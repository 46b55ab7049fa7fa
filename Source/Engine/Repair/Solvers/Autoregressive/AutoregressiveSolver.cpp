#include "Engine/Repair/Solvers/Autoregressive/AutoregressiveSolver.h"

namespace sincere
{
namespace
{
/// A peak that the model knows no better than it knows the programme as a whole is drawn most of the way to the rail.
constexpr double distrustPerVariance = 1.5;

constexpr std::int64_t longAgo = std::numeric_limits<int>::min();

/// The model is fitted to this many samples for each order.
constexpr int fitSamplesPerOrder = 3;
constexpr Cost costPerOrderAndSample = 0.08;

// As shares of the highest order. A forecast gains from a high order, and clipping more from a fresh model. With no
// recent model, the orders reached so far are better than none, and are worth a longer step.
constexpr double clipOrderShare = 5.0 / 16.0, stepOrderShare = 7.0 / 64.0, urgentStepOrderShare = 10.0 / 64.0;

/// Clipping seldom comes alone, so the model is kept fresh for this long after it.
constexpr double keepFittingMs = 20.0;

/// A codec or a resampler leaves the top of the spectrum empty. A model that knew that would find the flat tops exactly
/// from their flanks, so it is given a floor of this share of their raggedness.
constexpr float noiseOverRaggedness = 0.15f;

/// A gap fades over the last part of the longest, and is bent to meet the audio after it over at most this many.
constexpr double fadeMs = 40.0;
constexpr int mostJoinSamples = 64;

// A fitted model is surer than it should be. With these, 95% intervals hold about that share of real audio.
constexpr double gapVarianceFactor = 2.0, clipVarianceFactor = 4.0, deviationPerOvershoot = 0.1;

/// What is usual for a Gaussian, in standard deviations, and for a peak, over the largest sample in view.
constexpr double usualDeviations = 3.0, usualPeakOverView = 1.5;

/// A misfit that could swing the answer by this many times the signal's variance halves what is unusual in it.
constexpr double bearableSwingOverVariance = 100.0;

/// A forecast that fed back a larger multiple of the audio's RMS could overflow.
constexpr double largestForecastCrest = 100.0;
} // namespace

AutoregressiveSolver::AutoregressiveSolver (SampleRate sampleRate, Config chosen)
    : Solver (chosen.targetSamples), rate (sampleRate), config (chosen),
      fit (config.highestOrder, fitSamplesPerOrder * config.highestOrder),
      model (config.highestOrder, config.longestGapSamples),
      lookAhead (config.targetSamples, config.lookAheadSamples, config.highestOrder),
      forecasts (2 * config.highestOrder), modelEnd (longAgo)
{
}

void AutoregressiveSolver::reset() noexcept
{
    modelEnd = longAgo;
    isFitting = false;
    gap = {};
}

std::optional<Cost> AutoregressiveSolver::plan (const Region& region) noexcept
{
    const auto unjudged = SampleRange { job.context.end - config.unjudgedSamples, job.context.end };
    const auto lost = region.channels[job.channel].damage.findRun (unjudged, Damage::missing | Damage::dropout);
    if (! lost.isEmpty())
        job.context.end = std::max (lost.end, job.target.end);
    return nextStepCost();
}

Cost AutoregressiveSolver::nextStepCost() const noexcept
{
    const auto orders = stepOrderShare * config.highestOrder;
    return costPerOrderAndSample * orders * fitSamplesPerOrder * config.highestOrder + lookAhead.largestCost();
}

bool AutoregressiveSolver::step (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    if (! isFitting)
        considerFitting (channel);
    if (isFitting)
        continueFitting (isAmong (job.kinds, Damage::gap) && channel.damage.has (inView(), Damage::gap));
    if (channel.damage.has (job.target, job.kinds))
        solve (region);
    return true;
}

void AutoregressiveSolver::considerFitting (const Region::Channel& channel) noexcept
{
    const auto& damage = channel.damage;
    const auto isClipping = damage.lastMarked (Damage::clipped) >= job.target.start - rate.samplesIn (keepFittingMs);
    if (! isClipping && ! damage.has (inView(), job.kinds))
        return;

    // A forecast teaches nothing new.
    const auto end = damage.find (inView(), Damage::any);
    if (end <= modelEnd + config.targetSamples || gapContinuesAt (damage, end))
        return;

    fit.start (channel.mean, end, isClipping ? noiseOverRaggedness * damage.raggedness() : 0.0f);
    fitEnd = end;
    isFitting = true;
}

void AutoregressiveSolver::continueFitting (bool isGapInView) noexcept
{
    const auto wantedOrder = static_cast<int> ((isGapInView ? 1.0 : clipOrderShare) * config.highestOrder);
    const auto isUrgent = modelEnd < fitEnd - config.highestOrder;
    const auto affordableShare = std::min (1.0, job.effort / nextStepCost());
    const auto orders = affordableShare * (isUrgent ? urgentStepOrderShare : stepOrderShare) * config.highestOrder;
    fit.advanceTo (std::min (wantedOrder, fit.orderReached() + std::max (1, static_cast<int> (orders))));

    isFitting = fit.orderReached() < wantedOrder;
    if (isUrgent || ! isFitting)
        model.adopt (fit);
    if (! isFitting)
        modelEnd = fitEnd;
}

void AutoregressiveSolver::solve (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto target = job.target;
    answer.start (target);
    if (gap.length() >= config.longestGapSamples && gapContinuesAt (channel.damage, target.start)
        && channel.damage.findRun (inView(), Damage::gap) == inView())
    {
        for (auto position = target.start; position < target.end; ++position)
            writeGap (channel, position, 0.0, model.signalVariance());
        return;
    }

    lookAhead.solve (region, job, model, gap, forecasts);
    const auto usualPeak = std::max (usualDeviations * std::sqrt (model.signalVariance()),
                                     usualPeakOverView * extremesOf (channel.observed, inView()).peak);
    for (int i = 0; i < lookAhead.size() && lookAhead.positionOf (i) < target.end; ++i)
    {
        const auto position = lookAhead.positionOf (i);
        if (position < target.start)
            continue;

        const auto variance = model.innovationVariance() * lookAhead.varianceOf (i);
        const auto mean = restrainedMean (i, usualPeak);
        if (channel.damage.is (position, Damage::clipped))
            writeClipped (channel, position, mean, variance);
        else if (channel.damage.is (position, job.kinds))
            writeGap (channel, position, mean, variance);
    }
}

/// An attack, a click or a cut in view is a step that the model can meet only by a wild swing of the samples before it.
/// So what the mean has beyond the usual peak counts only as far as the misfit is too small to have caused it.
double AutoregressiveSolver::restrainedMean (int i, double usualPeak) const noexcept
{
    const auto mean = lookAhead.meanOf (i), usual = std::clamp (mean, -usualPeak, usualPeak);
    const auto swing = lookAhead.varianceOf (i) * lookAhead.misfitEnergy();
    const auto bearableSwing = bearableSwingOverVariance * model.signalVariance();
    return swing > 0.0 ? std::lerp (mean, usual, swing / (swing + bearableSwing)) : mean;
}

void AutoregressiveSolver::writeClipped (const Region::Channel& channel, std::int64_t position, double mean,
                                         double variance) noexcept
{
    const double rail = channel.observed[position];
    constexpr double tinyVariance = 1e-60;
    const auto trust =
        model.signalVariance() / (model.signalVariance() + distrustPerVariance * variance + tinyVariance);
    const auto bounded =
        static_cast<float> (rail + trust * (channel.beyondRail (position, static_cast<float> (mean)) - rail));
    const auto deviation = deviationPerOvershoot * (bounded - rail);
    answer.set (position, bounded, clipVarianceFactor * variance + deviation * deviation);
}

void AutoregressiveSolver::writeGap (const Region::Channel& channel, std::int64_t position, double mean,
                                     double variance) noexcept
{
    gap = { position == gap.end ? gap.start : position, position + 1 };
    const auto age = position - gap.start;

    // The posterior takes earlier answers as known, so the forecast's variance for them is put back.
    const auto carried =
        model.forecastVariance (age) / model.forecastVariance (std::min (age, position - job.target.start));
    variance = gapVarianceFactor * std::min (carried * variance, model.signalVariance());

    const auto limit = largestForecastCrest * std::sqrt (model.signalVariance());
    forecasts[position] = static_cast<float> (std::clamp (mean, -limit, limit));

    const auto value = smoothedNearJoin (channel, position), change = value - forecasts[position];
    answer.set (position, value, variance + change * change,
                age >= config.longestGapSamples ? Outcome::tooLong : Outcome::solved);
}

double AutoregressiveSolver::fadeGainAt (std::int64_t position) const noexcept
{
    const auto left = static_cast<double> (gap.start + config.longestGapSamples - position);
    return std::clamp (left / rate.samplesIn (fadeMs), 0.0, 1.0);
}

double AutoregressiveSolver::smoothedNearJoin (const Region::Channel& channel, std::int64_t position) const noexcept
{
    const auto join = channel.damage.findRun ({ position, job.context.end }, Damage::gap).end;
    if (join >= lookAhead.end() || join - gap.start < config.targetSamples + config.lookAheadSamples)
        return fadeGainAt (position) * forecasts[position];

    // A forecast that has gone astray is bent by large innovations, which would start and stop with a step.
    // So they give way to one ramp, up to whatever the audio after the gap brings beyond an ordinary innovation.
    const auto bent = fadeGainAt (position) * (forecasts[position] - lookAhead.innovationAt (position, model));
    const auto after = static_cast<double> (channel.mean[join]);
    const auto step = after - fadeGainAt (join) * (after - lookAhead.innovationAt (join, model));
    const auto ordinary = usualDeviations * fadeGainAt (join) * std::sqrt (model.innovationVariance());
    const auto warningSamples = config.lookAheadSamples > 0 ? config.lookAheadSamples : join - job.target.start;
    const auto joinSamples = static_cast<double> (std::min<std::int64_t> (mostJoinSamples, warningSamples));
    const auto ramp = std::max (0.0, 1.0 - static_cast<double> (join - position) / joinSamples);
    return bent + ramp * (step - std::clamp (step, -ordinary, ordinary));
}

bool AutoregressiveSolver::gapContinuesAt (const DamageMap& damage, std::int64_t position) const noexcept
{
    return position == gap.end && ! gap.isEmpty() && damage.is (position, Damage::gap);
}
} // namespace sincere
