#include "Engine/Repair/Solvers/Censored/ThinnedEstimate.h"

#include <utility>

namespace sincere
{
namespace
{
constexpr int knownPerHeld = 16;

/// The search goes on improving after their error was last measured, not least by taking them in.
constexpr float lastOverHeldError = 0.8f;

/// The prior also passes some noise where there is no signal, which the denoiser then takes out.
constexpr float usefulShareOfGain = 0.7f;

/// Tallies are pooled over this many units on each side, or more until they hold this many held-out samples.
constexpr int leastTallyReach = 1;
constexpr float enoughHeldSamples = 16.0f, enoughKnownSamples = 4.0f;

/// At this distance from any known sample all the prior's variance is back. From the second the estimate fades, and
/// at the third the gap is too long.
constexpr double burstMs = 16.0, fadeFromMs = 32.0, tooLongFromMs = 64.0;

/// Of scattered losses, either most runs are shorter than this, or most stretches between them.
constexpr int shortestBurst = 3;
} // namespace

bool bridgeRuns (const Region::Channel& channel, SampleRange range, std::span<float> mean) noexcept
{
    const auto& damage = channel.damage;
    std::int64_t runs = 0, bursts = 0, lastEnd = range.start;
    for (auto run = damage.findRun (range, Damage::thinned); run.end < range.end;
         run = damage.findRun ({ run.end, range.end }, Damage::thinned))
    {
        ++runs;
        bursts += std::min (run.length(), run.start - std::exchange (lastEnd, run.end)) >= shortestBurst ? 1 : 0;
        const auto first = channel.mean[run.start - 1], last = channel.mean[run.end];
        const auto length = static_cast<float> (run.length() + 1);
        for (auto position = run.start; position < run.end; ++position)
            if (channel.variance[position] == 0.0f)
                mean[position - range.start] =
                    std::lerp (first, last, static_cast<float> (position + 1 - run.start) / length);
    }
    return 2 * bursts > runs;
}

float ThinnedEstimate::Tally::density() const noexcept
{
    constexpr float leastDensity = 0.005f;
    return std::max ({ known / std::max (samples, 1.0f), knownPairs / (known + enoughKnownSamples), leastDensity });
}

ThinnedEstimate::ThinnedEstimate (SampleRate sampleRate, const Stretch& stretch)
    : rate (sampleRate), unitSamples (stretch.unitSamples), pastSamples (stretch.pastSamples),
      tallies ((stretch.samples() - pastSamples) / unitSamples)
{
    held.reserve (tallies.size() * unitSamples / knownPerHeld + 1);
}

void ThinnedEstimate::start (std::int64_t stretchStart, std::span<const float> lower,
                             std::span<const float> upper) noexcept
{
    origin = stretchStart;
    held.clear();
    auto position = origin + pastSamples;
    auto wasKnown = false;
    auto countdown = 1;
    for (auto& tally : tallies)
    {
        tally = {};
        for (const auto end = std::min (position + unitSamples, origin + std::ssize (lower)); position < end;
             ++position)
        {
            const auto isKnown = lower[position - origin] == upper[position - origin];
            const auto sample = isKnown ? lower[position - origin] : 0.0f;
            tally.samples += 1.0f;
            tally.known += static_cast<float> (isKnown);
            tally.knownPairs += static_cast<float> (std::exchange (wasKnown, isKnown) && isKnown);
            tally.energy += sample * sample;
            if ((countdown -= static_cast<int> (isKnown)) > 0)
                continue;
            countdown = knownPerHeld;
            held.push_back (position);
            tally.held += 1.0f;
        }
    }
}

float ThinnedEstimate::measureError (const Region::Channel& channel, std::span<const float> mean) noexcept
{
    for (auto& tally : tallies)
        tally.heldError = 0.0f;
    auto sum = 0.0f;
    for (const auto position : held)
    {
        const auto error = channel.observed[position] - mean[position - origin];
        tallies[static_cast<int> (position - origin - pastSamples) / unitSamples].heldError += error * error;
        sum += error * error;
    }
    return sum / static_cast<float> (std::max (held.size(), std::size_t { 1 }));
}

ThinnedEstimate::Tally ThinnedEstimate::tallyAround (int unit) const noexcept
{
    const auto count = static_cast<int> (tallies.size());
    auto sum = tallies[unit];
    for (int reach = 1; reach < count && (reach <= leastTallyReach || sum.held < enoughHeldSamples); ++reach)
        for (const auto other : { unit - reach, unit + reach })
            if (other >= 0 && other < count)
                for (const auto part : { &Tally::samples, &Tally::known, &Tally::knownPairs, &Tally::energy,
                                         &Tally::held, &Tally::heldError })
                    sum.*part += tallies[other].*part;
    return sum;
}

void ThinnedEstimate::write (const Region& region, const Job& job, const Search& search, Posterior& answer) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto noise = static_cast<float> (job.assumptions.noiseVariance);
    const auto fadeFrom = static_cast<float> (rate.samplesIn (fadeFromMs));
    const auto tooLongFrom = static_cast<float> (rate.samplesIn (tooLongFromMs));
    const auto burst = static_cast<float> (rate.samplesIn (burstMs));

    SampleRange missingRun;
    for (auto start = job.target.start; start < job.target.end; start += unitSamples)
    {
        const SampleRange unit { start, start + unitSamples };
        const auto around = tallyAround (static_cast<int> (start - job.target.start) / unitSamples);
        const auto density = around.density();
        if (around.known >= enoughKnownSamples)
            signalPower = around.energy / around.known;

        // The held samples' error is lost in noise, and the prior's own variance misses what it has not learnt.
        const auto heldError =
            lastOverHeldError * std::max (around.heldError / std::max (around.held, 1.0f) - noise, 0.0f);
        const auto gain = search.prior != nullptr ? search.prior->meanGainAt (start - origin) : search.sidebandGain;
        const auto variance = std::max (heldError, usefulShareOfGain * gain * noise / density);

        const auto removesNoise = ! search.noise.empty() && job.assumptions.removesNoiseIn (region, job.channel, unit);
        if (removesNoise)
            answer.setNoise (unit, search.prior != nullptr ? job.assumptions.withStandIn (density, variance)
                                                           : withoutStandIn);

        for (auto position = unit.start; position < unit.end; ++position)
        {
            const auto mean = search.mean[position - origin];
            if (channel.damage[position] == Damage::none && removesNoise)
                answer.set (position, mean - (1.0 - job.assumptions.noiseKept) * search.noise[position - origin],
                            std::min (variance, noise));
            if (channel.damage[position] != Damage::thinned)
                continue;

            if (position >= missingRun.end)
                missingRun = channel.damage.extended ({ position, position }, Damage::thinned, region.extent);
            const auto after = missingRun.end < region.extent.end ? missingRun.end - position : position - origin;
            const auto depth = static_cast<float> (std::min (position - missingRun.start, after));
            const auto kept = std::clamp ((tooLongFrom - depth) / (tooLongFrom - fadeFrom), 0.0f, 1.0f);
            const auto burstVariance = std::clamp ((depth - 2.0f / density) / burst, 0.0f, 1.0f) * signalPower;
            answer.set (position, kept * mean, std::max (variance, burstVariance),
                        kept > 0.0f ? Outcome::solved : Outcome::tooLong);
        }
    }

    for (auto position = job.target.end; position < answer.range().end; ++position)
        if (channel.damage[position] == Damage::thinned)
            answer.set (position, search.mean[position - origin], signalPower);
}
} // namespace sincere
