#include "Engine/Repair/Solvers/Gaps/BandedSolver.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr int bandedOrder = ShortPrior::mostTaps - 1;
constexpr double bandedFloorDb = -90.0;

/// A forecast dies away with this time constant, or a pure tone would ring on through a gap of any length.
constexpr double forecastDecayMs = 10.0;

/// What a gap that is too long may hide: audio with an RMS of this share of the peak before it, or after only
/// silence, programme at -20 dBFS.
constexpr double hiddenRmsOverPeak = 0.5, unheardPower = 0.01;

constexpr Cost costPerBandedSample = 40.0;
} // namespace

BandedSolver::BandedSolver (SampleRate rate, Config chosen)
    : Solver (chosen.windowSamples), config (chosen),
      decayPerSample (std::exp (-1.0 / rate.samplesIn (forecastDecayMs))), prior (rate, bandedOrder, bandedFloorDb),
      banded (config.windowSamples), samples (config.windowSamples + bandedOrder), errors (samples.size()),
      unknowns (samples.size())
{
}

void BandedSolver::reset() noexcept
{
    cursor = 0;
    latestRun = {};
}

std::optional<Cost> BandedSolver::plan (const Region& region) noexcept
{
    const auto& damage = region.channels[job.channel].damage;
    job.target.start = damage.find ({ std::max (cursor, job.target.start), job.target.end }, Damage::gap);
    return job.target.isEmpty() ? std::nullopt : std::optional (nextStepCost());
}

Cost BandedSolver::nextStepCost() const noexcept
{
    return costPerBandedSample * static_cast<double> (job.context.end - job.target.start);
}

bool BandedSolver::step (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto [start, end] = job.target;
    if (start != latestRun.end || latestRun.isEmpty())
    {
        prior.fit (channel.mean, start);
        programmePower = prior.power();
        programmePeak = extremesOf (channel.observed, { start - prior.fitSamples(), start }).peak;
    }

    const auto lastRun = channel.damage.findRun ({ end - 1, job.context.end }, Damage::gap);
    const auto firstRun = channel.damage.findRun ({ start, job.context.end }, Damage::gap);
    const auto silence = region.findSilence (job.channel, { firstRun.end, job.context.end });
    const auto isCutOff = ! channel.damage.has ({ silence.start, job.context.end }, Damage::gap);
    const SampleRange window { start, isCutOff ? silence.start : job.context.end };

    // A run that was seen whole, with enough beyond it, is done: solving its rest again would understate the variance.
    const auto isSeenWhole = lastRun.start < end && lastRun.end + bandedOrder <= window.end;
    cursor = isSeenWhole ? lastRun.end : end;

    if (firstRun.end == window.end)
        extrapolate (channel);
    else
        interpolate (channel, window);
    widenLongRuns (channel.damage, answer.range().within ({ start, cursor }));
    return true;
}

void BandedSolver::load (const Region::Channel& channel, SampleRange range) noexcept
{
    answer.start (range);
    for (auto position = range.start - bandedOrder; position < range.end; ++position)
        samples[position - range.start + bandedOrder] = channel.mean[position];
}

void BandedSolver::extrapolate (const Region::Channel& channel) noexcept
{
    const auto run = channel.damage.findRun (job.target, Damage::gap);
    load (channel, run);
    std::array<double, bandedOrder> weights {};
    double damping = 1.0;
    for (int k = 0; k < bandedOrder; ++k)
        weights[k] = prior.filter()[k + 1] * (damping *= decayPerSample);
    for (int n = 0; n < run.length(); ++n)
    {
        const auto mean = -std::transform_reduce (weights.rbegin(), weights.rend(), samples.begin() + n, 0.0);
        answer.set (run.start + n, mean, programmePower);
        samples[n + bandedOrder] = answer.mean (run.start + n);
    }
}

void BandedSolver::interpolate (const Region::Channel& channel, SampleRange window) noexcept
{
    const auto length = static_cast<int> (window.length());
    int count = 0;
    for (int n = 0; n < length; ++n)
        if (channel.damage.is (window.start + n, Damage::gap))
            unknowns[count++] = n;

    load (channel, window);
    prior.findErrors (std::span (samples).first (length + bandedOrder), errors);
    banded.factor (prior.filter(), std::span (errors).first (length), std::span (unknowns).first (count));
    banded.findVariances();
    for (int i = 0; i < count; ++i)
        answer.set (window.start + unknowns[i], samples[unknowns[i] + bandedOrder] - banded.excess (i),
                    banded.variance (i) * prior.errorVariance());
}

/// A run that began in an earlier window took that window's estimates as observed, so it is less sure than it seems.
void BandedSolver::widenLongRuns (const DamageMap& damage, SampleRange filled) noexcept
{
    for (auto run = damage.findRun (filled, Damage::gap); ! run.isEmpty();
         run = damage.findRun ({ run.end, filled.end }, Damage::gap))
    {
        latestRun = { run.start == latestRun.end ? latestRun.start : run.start, run.end };
        if (latestRun == run)
            continue;

        const auto isTooLong = latestRun.length() > config.longestGapSamples;
        const auto hidden = isTooLong ? std::pow (hiddenRmsOverPeak * programmePeak, 2.0) : 0.0;
        const auto variance = programmePeak > 0.0 ? std::max (programmePower, hidden) : unheardPower;
        for (auto position = run.start; position < run.end; ++position)
            answer.set (position, answer.mean (position), variance, isTooLong ? Outcome::tooLong : Outcome::solved);
    }
}
} // namespace sincere
