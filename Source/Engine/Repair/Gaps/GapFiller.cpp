#include "Engine/Repair/Gaps/GapFiller.h"

#include "Engine/Repair/Gaps/Overshoot.h"

#include <numeric>

namespace sincere
{
namespace
{
constexpr int fillerOrder = ShortPrior::mostTaps - 1;
constexpr double fillerFloorDb = -90.0;

/// What a gap that is too long may hide when only silence led up to it: programme at -20 dBFS.
constexpr float unheardPower = 0.01f;
} // namespace

GapFiller::GapFiller (const Timing& timing)
    : lags (timing), tickSamples (timing.tickSamples), decayPerSample (std::exp (-1.0 / timing.samplesIn (10.0))),
      prior (timing, fillerOrder, fillerFloorDb),
      posterior (lags.filledLagSamples - lags.markedLagSamples + tickSamples),
      samples (lags.filledLagSamples - lags.markedLagSamples + tickSamples + fillerOrder), errors (samples.size()),
      unknowns (samples.size())
{
}

void GapFiller::reset() noexcept
{
    cursor = 0;
    latestRun = {};
}

void GapFiller::advance (Track& track, const Model& model) noexcept
{
    const auto dueEnd = track.end() - lags.filledLagSamples, markedEnd = track.end() - lags.markedLagSamples;
    const SampleRange due { track.findDamage ({ std::max (cursor, dueEnd - tickSamples), dueEnd }, Damage::gap),
                            dueEnd };
    if (due.isEmpty() || model.settings.prior != Prior::adaptive)
        return;

    const SampleRange window { due.start, markedEnd };
    if (due.start != latestRun.end || latestRun.isEmpty())
        learn (track, due.start);

    if (track.findRun (window, Damage::gap) == window)
        extrapolate (track, due);
    else
        interpolate (track, window);

    // A run that was seen whole, with enough beyond it, is done: solving its rest again would understate the variance.
    const auto lastRun = track.findRun ({ dueEnd - 1, markedEnd }, Damage::gap);
    cursor = lastRun.start < dueEnd && lastRun.end + fillerOrder <= markedEnd ? lastRun.end : dueEnd;
    widenLongRuns (track, { due.start, cursor });
}

void GapFiller::learn (const Track& track, std::int64_t end) noexcept
{
    prior.fit (track.estimate(), end);
    programmePower = static_cast<float> (prior.power());
    limit = largestGapOvershoot * peakIn (track.received(), { end - prior.fitSamples(), end });
}

void GapFiller::load (const Track& track, SampleRange range) noexcept
{
    for (auto position = range.start - fillerOrder; position < range.end; ++position)
        samples[position - range.start + fillerOrder] = track.estimate()[position];
}

void GapFiller::extrapolate (Track& track, SampleRange range) noexcept
{
    load (track, range);
    // Damped, or a pure tone would ring on through a gap of any length.
    std::array<double, fillerOrder> weights {};
    double damping = 1.0;
    for (int k = 0; k < fillerOrder; ++k)
        weights[k] = prior.filter()[k + 1] * (damping *= decayPerSample);
    for (int n = 0; n < range.length(); ++n)
    {
        const auto mean = bounded (-std::transform_reduce (weights.rbegin(), weights.rend(), samples.begin() + n, 0.0));
        samples[n + fillerOrder] = mean;
        track.setPosterior (range.start + n, mean, programmePower);
    }
}

void GapFiller::interpolate (Track& track, SampleRange window) noexcept
{
    const auto length = static_cast<int> (window.length());
    int count = 0;
    for (int n = 0; n < length; ++n)
        if (isAmong (track.damageAt (window.start + n), Damage::gap))
            unknowns[count++] = n;

    load (track, window);
    prior.findErrors (std::span (samples).first (length + fillerOrder), errors);
    posterior.factor (prior.filter(), std::span (errors).first (length), std::span (unknowns).first (count));
    posterior.solve (count);

    limit = std::max (limit, largestGapOvershoot * peakIn (track.received(), window));
    for (int i = 0; i < count; ++i)
    {
        const auto variance = std::clamp (posterior.variance (i) * prior.errorVariance(), 0.0, limit * limit);
        track.setPosterior (window.start + unknowns[i],
                            bounded (samples[unknowns[i] + fillerOrder] - posterior.excess (i)),
                            static_cast<float> (variance));
    }
}

void GapFiller::widenLongRuns (Track& track, SampleRange filled) noexcept
{
    for (auto run = track.findRun (filled, Damage::gap); ! run.isEmpty();
         run = track.findRun ({ run.end, filled.end }, Damage::gap))
    {
        const auto wasTooLong = latestRun.length() > lags.longestGapSamples;
        latestRun = { run.start == latestRun.end ? latestRun.start : run.start, run.end };
        if (latestRun == run)
            continue;

        // The run began in an earlier window, whose estimates were taken as observed in this one.
        auto variance = programmePower;
        auto widened = run;
        if (latestRun.length() > lags.longestGapSamples)
        {
            variance = limit > 0.0 ? std::max (variance, static_cast<float> (limit * limit / 64.0)) : unheardPower;
            widened = wasTooLong ? run : latestRun;
            track.flagTooLong (widened);
        }
        for (auto position = widened.start; position < widened.end; ++position)
            track.setPosterior (position, track.estimate()[position], variance);
    }
}
} // namespace sincere
