#include "Engine/Repair/Sparse/FrameSolver.h"

#include "Engine/Repair/Sparse/Assumptions.h"
#include <utility>

namespace sincere
{
namespace
{
constexpr int mostHopsInFlight = 20;
constexpr float shareOfFlightWithHeldSamples = 0.3f;

int thinnedHopSamples (const Timing& timing) noexcept
{
    const auto frameSamples = static_cast<unsigned> (timing.samplesIn (timing.window == Window::master ? 128.0 : 64.0));
    return static_cast<int> (std::bit_floor (frameSamples)) / FramePosterior::hopsInFrame;
}

/// A hop arrives, is in flight, and must be written before its first tick is released.
int hopsAvailable (const Timing& timing) noexcept
{
    return (timing.repairSamples + timing.tickSamples) / thinnedHopSamples (timing) - 1;
}

/// Fewer at high rates, where each costs more.
int sweepsEachHop (const Timing& timing, int hopsInFlight) noexcept
{
    const auto sweeps = (timing.window == Window::master ? 40.0 : 30.0) * std::min (1.0, 64000.0 / timing.sampleRateHz);
    return std::max (1, static_cast<int> (std::lround (sweeps / hopsInFlight)));
}
} // namespace

FrameSolver::FrameSolver (const Timing& streamTiming)
    : timing (streamTiming), hopSamples (thinnedHopSamples (timing)),
      hopsInFlight (std::min (hopsAvailable (timing), mostHopsInFlight)),
      waitingHops (hopsAvailable (timing) - hopsInFlight), sweepsPerHop (sweepsEachHop (timing, hopsInFlight)),
      posterior (hopSamples, hopsInFlight + contextHops, timing.sampleRateHz),
      hops (hopsInFlight + contextHops, ThinnedHop (hopSamples)), standIn (FramePosterior::hopsInFrame * hopSamples),
      mean (standIn)
{
}

void FrameSolver::reset() noexcept
{
    isAwake = false;
}

ThinnedHop& FrameSolver::hopAt (std::int64_t index) noexcept
{
    return hops[static_cast<std::size_t> (index + contextHops) % hops.size()];
}

void FrameSolver::advance (Track& track, const Model& model) noexcept
{
    const auto intoPeriod = static_cast<int> (track.end() % hopSamples);
    if (intoPeriod == 0)
        admitHop (track, model);
    if (! isAwake)
        return;

    const auto steps = sweepsPerHop * (hopsInFlight + contextHops);
    for (auto due = steps * intoPeriod / hopSamples; due < steps * (intoPeriod + timing.tickSamples) / hopSamples;
         ++due)
        step (track, model, due);
}

void FrameSolver::admitHop (const Track& track, const Model& model) noexcept
{
    const auto end = track.end() / hopSamples - waitingHops;
    const auto inFlightStart = std::max (std::int64_t { 0 }, rangeOf (end - hopsInFlight).start);
    const SampleRange searched { inFlightStart - (isAwake ? timing.samplesIn (thinningHoldMs) : 0),
                                 rangeOf (end).start };
    const auto thinned = track.findDamage (searched, Damage::thinned);
    const auto wasAwake =
        std::exchange (isAwake, end > 0 && thinned < searched.end && model.settings.prior == Prior::adaptive);
    if (! isAwake)
        return;

    if (! wasAwake)
    {
        posterior.reset();
        signalPower = 0.0f;
        missingRun = {};
        firstLoaded = endLoaded = thinned / hopSamples - contextHops;
        heldCountdown = -1;
    }

    while (endLoaded < end)
    {
        if (endLoaded == firstLoaded + contextHops)
            heldCountdown = 1;
        hopAt (endLoaded).load (track, rangeOf (endLoaded).start, heldCountdown);
        setStandInNoise (endLoaded++, static_cast<float> (whiteNoiseOf (model)));
    }
}

void FrameSolver::step (Track& track, const Model& model, int stepInPeriod) noexcept
{
    const auto sweepHops = hopsInFlight + contextHops;
    const auto sweepStart = endLoaded - sweepHops, index = sweepStart + stepInPeriod % sweepHops;
    const auto age = index - std::max (sweepStart, firstLoaded);
    if (age < 0)
        return;

    if (age == 0)
        std::fill (mean.begin(), mean.end(), 0.0f);
    else
        std::fill (std::copy (mean.begin() + hopSamples, mean.end(), mean.begin()), mean.end(), 0.0f);
    const auto support = supportOf (model, track, rangeOf (index + 1).start, timing.sampleRateHz);
    addFramesAt (track, model, index, support);
    if (age < contextHops)
        return;

    // The first hop of `mean` now has all its frames, and no later frame of this sweep reads it.
    const auto hopsLeft = index - sweepStart - contextHops;
    if (hopsLeft == 0 && stepInPeriod / sweepHops == sweepsPerHop - 1)
    {
        write (track, model, index);
        return;
    }

    if (hopsLeft < hopsInFlight * shareOfFlightWithHeldSamples)
        hopAt (index).useHeldSamples();
    if (stepInPeriod < sweepHops)
        hopAt (index).followClipRepair (track, rangeOf (index).start);
    steer (index, support, static_cast<float> (whiteNoiseOf (model)));
}

void FrameSolver::steer (std::int64_t index, Band support, float noise) noexcept
{
    auto& hop = hopAt (index);

    // What the model cannot fit, such as sound outside a band that should hold all of it, counts as noise.
    const auto around = tallyAround (index);
    const auto misfit = std::max (noise, 0.5f * around.residual / std::max (around.known, 1.0f));

    // Taking a share of the samples and then a share of the frequencies gains at most about this much.
    const auto bandShare = static_cast<float> (2.0 * support.widthHz() / timing.sampleRateHz);
    const auto passedShare = std::min (bandShare, std::max (3.0f * hop.meanGain, 0.1f));
    const auto rootSum = std::sqrt (passedShare) + std::sqrt (around.density());
    hop.steer (mean.data(), std::min (misfit / hop.noiseVariance, 1.0f), std::min (1.5f * rootSum * rootSum, 1.0f));
    setStandInNoise (index, noise);
}

void FrameSolver::addFramesAt (const Track& track, const Model& model, std::int64_t index, Band support) noexcept
{
    FramePosterior::Frame frame { .hopIndex = index,
                                  .timelinePosition = rangeOf (index).start + track.timelineOffset(),
                                  .noisy = standIn.data(),
                                  .support = support,
                                  .wantsShortFrames = index + 1 >= endLoaded - hopsInFlight };
    for (int part = 0; part < FramePosterior::hopsInFrame; ++part)
    {
        const auto& hop = hopAt (std::min (index + part, endLoaded - 1));
        frame.noiseVariances[part] = hop.noiseVariance;
        if (index + part < endLoaded)
            std::copy (hop.standIn().begin(), hop.standIn().end(), &standIn[part * hopSamples]);
        else
            std::fill_n (&standIn[part * hopSamples], hopSamples, 0.0f);
    }

    const auto gain = posterior.add (frame, model, mean.data());
    if (index + 2 < endLoaded)
        hopAt (index + 2).meanGain = gain;
}

ThinnedHop::Tally FrameSolver::tallyAround (std::int64_t index) noexcept
{
    ThinnedHop::Tally sum;
    const auto first = std::max ({ index - 2, firstLoaded, endLoaded - std::ssize (hops) });
    for (auto other = first; other < std::min (index + 2, endLoaded); ++other)
        sum.add (hopAt (other).tally(), other == index ? 1.0f : other == index - 2 ? 0.25f : 0.5f);
    return sum;
}

/// Filling in from a share d of the samples turns an error v and noise N into white noise of ((1 - d) v + N) / d.
void FrameSolver::setStandInNoise (std::int64_t index, float noise) noexcept
{
    // Understating the error lets the prior admit more detail on each sweep.
    constexpr float errorWeight = 0.5f;
    const auto around = tallyAround (index);
    const auto density = around.density() * (1.0f - around.held / std::max (around.known, 16.0f));
    const auto heldError =
        (around.heldError + 0.25f * around.residual / std::max (around.known, 1.0f)) / (around.held + 0.25f);
    const auto error = std::max (heldError - noise, 0.0f);

    // Held samples do not show the error inside a burst. It is taken to fall steadily with the hop's age.
    const auto burst = std::min (around.burst, float (hopSamples));
    const auto age = float (endLoaded - 1 - index) / float (hopsInFlight);
    const auto burstNoise = 0.5f * around.energy / std::max (around.known, 1.0f) * burst * burst / float (hopSamples)
                            * std::exp (-9.0f * age);

    auto& hop = hopAt (index);
    hop.noiseVariance = (errorWeight * (1.0f - density) * error + noise) / density + burstNoise + 1e-30f;
    hop.heldOutError = error;
}

void FrameSolver::write (Track& track, const Model& model, std::int64_t index) noexcept
{
    const auto range = rangeOf (index);
    const auto& hop = hopAt (index);
    const auto around = tallyAround (index);
    if (around.known >= 4.0f)
        signalPower = around.energy / around.known;

    // The prior's own variance misses what it has not learnt, and the held samples' error is lost in noise.
    const auto modelVariance = 1.5f * hop.meanGain * hop.noiseVariance;
    const auto variance = std::max (modelVariance, hop.heldOutError);
    const auto knownVariance = std::min (variance, static_cast<float> (whiteNoiseOf (model)));
    const auto kept = static_cast<float> (noiseKeptBy (model));
    const auto density = around.density();
    const auto removesNoise = removesNoiseIn (range, track, model, timing);
    if (removesNoise)
        track.setSolvedNoise (range, FramePosterior::splitsChannels (model) ? withoutStandIn
                                                                            : withStandIn (model, density, variance));

    for (auto position = range.start; position < range.end; ++position)
    {
        const auto value = mean[position - range.start];
        const auto damage = track.damageAt (position);
        if (damage == Damage::thinned)
        {
            const auto burstVariance = burstShareAt (track, position, density) * signalPower;
            track.setPosterior (position, value, std::max (variance, burstVariance));
        }
        else if (damage == Damage::none && removesNoise)
            track.setPosterior (position, value + kept * (track.received()[position] - value), knownVariance);
    }
}

/// How much of the prior's variance is back, this far from the nearest known sample.
float FrameSolver::burstShareAt (Track& track, std::int64_t position, float density) noexcept
{
    if (position > missingRun.end)
        missingRun = { position, position };
    const auto reach = std::min (position + std::ssize (mean), track.end());
    while (missingRun.end < reach && track.damageAt (missingRun.end) != Damage::none)
        ++missingRun.end;

    const auto depth = static_cast<float> (std::min (position - missingRun.start, missingRun.end - position));
    if (depth > 2.0f * float (hopSamples))
        track.flagTooLong ({ position, position + 1 });
    return std::clamp ((depth - 2.0f / density) / (0.5f * float (hopSamples)), 0.0f, 1.0f);
}
} // namespace sincere
