#include "Engine/Repair/Solvers/Censored/ThinnedEstimate.h"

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

float ThinnedEstimate::Tally::density() const noexcept
{
    constexpr float leastDensity = 0.005f;
    return std::max ({ known / std::max (samples, 1.0f), knownPairs / (known + enoughKnownSamples), leastDensity });
}

ThinnedEstimate::ThinnedEstimate (SampleRate sampleRate, const Stretch& chosen) : rate (sampleRate), stretch (chosen)
{
    tallies.reserve (stretch.samples() / stretch.unitSamples);
    held.reserve (stretch.samples() / knownPerHeld + 1);
}

void ThinnedEstimate::start() noexcept
{
    tallies.clear();
    held.clear();
    runs = bursts = 0;
    untilHeld = 1;
}

void ThinnedEstimate::holdOutFrom (BoundedDescent& search, SampleRange unit) noexcept
{
    // The latest samples, a bit for each that is known. A burst begins with a few known ones and then a few lost.
    constexpr unsigned lostBits = (1U << shortestBurst) - 1, startOfBurst = lostBits << shortestBurst;
    unsigned recent = 0;
    int known = 0, pairs = 0;
    Tally tally;
    unit.end = std::min (unit.end, search.observedEnd());
    for (auto position = unit.start; position < unit.end; ++position)
    {
        const auto isKnown = static_cast<int> (search.isFixed (position));
        const auto sample = static_cast<float> (isKnown) * search.mean()[position - search.range().start];
        recent = recent << 1 | isKnown;
        known += isKnown;
        pairs += static_cast<int> ((recent & 0b11) == 0b11);
        runs += static_cast<int> ((recent & 0b11) == 0b10);
        bursts += static_cast<int> ((recent & (startOfBurst | lostBits)) == startOfBurst);
        tally.energy += sample * sample;
        if ((untilHeld -= isKnown) > 0)
            continue;
        untilHeld = knownPerHeld;
        held.push_back ({ position, static_cast<int> (tallies.size()) });
        search.release (position);
        tally.held += 1.0f;
    }
    tally.samples = static_cast<float> (std::max (unit.length(), std::int64_t { 0 }));
    tally.known = static_cast<float> (known);
    tally.knownPairs = static_cast<float> (pairs);
    tallies.push_back (tally);
}

float ThinnedEstimate::measureError (const Region::Channel& channel, const BoundedDescent& search) noexcept
{
    for (auto& tally : tallies)
        tally.heldError = 0.0f;
    auto sum = 0.0f;
    for (const auto [position, unit] : held)
    {
        const auto error = channel.observed[position] - search.mean()[position - search.range().start];
        tallies[unit].heldError += error * error;
        sum += error * error;
    }
    return sum / static_cast<float> (std::max (held.size(), std::size_t { 1 }));
}

void ThinnedEstimate::takeBack (const Region::Channel& channel, BoundedDescent& search) const noexcept
{
    for (const auto sample : held)
        search.observe (channel, { sample.position, sample.position + 1 });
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

void ThinnedEstimate::write (const Region& region, const Job& job, const BoundedDescent& search, Filter filter,
                             Posterior& answer) noexcept
{
    const auto& channel = region.channels[job.channel];
    const auto unit = answer.range();
    const auto around = tallyAround (static_cast<int> (unit.start - job.target.start) / stretch.unitSamples);
    const auto density = around.density();
    const auto isInBlock = unit.start < job.target.end;
    if (isInBlock && around.known >= enoughKnownSamples)
        signalPower = around.energy / around.known;

    // The held samples' error is lost in noise, and the prior's own variance misses what it has not learnt.
    const auto noise = static_cast<float> (job.assumptions.noiseVariance);
    const auto heldError = lastOverHeldError * (around.heldError / std::max (around.held, 1.0f) - noise);
    const auto variance = std::max (heldError, usefulShareOfGain * filter.gain * noise / density);
    const auto removesNoise =
        isInBlock && ! filter.noise.empty() && job.assumptions.removesNoiseIn (region, job.channel, unit);
    if (removesNoise)
        answer.noise = filter.isFinal ? withoutStandIn : job.assumptions.withStandIn (density, variance);

    const auto fadeFrom = rate.samplesIn (fadeFromMs), tooLongFrom = rate.samplesIn (tooLongFromMs);
    const auto burst = static_cast<float> (rate.samplesIn (burstMs));
    const auto limits = region.extent.within ({ unit.start - tooLongFrom, unit.end + tooLongFrom });
    SampleRange run;
    for (auto position = unit.start; position < unit.end; ++position)
    {
        const auto n = position - search.range().start;
        if (removesNoise && channel.damage[position] == Damage::none)
            answer.set (position, search.mean()[n] - (1.0 - job.assumptions.noiseKept) * filter.noise[n],
                        std::min (variance, noise));
        if (channel.damage[position] != Damage::thinned)
            continue;

        if (position >= run.end)
            run = channel.damage.extended ({ position, position }, Damage::thinned, limits);
        const auto depth = std::min (position - run.start, run.end < limits.end ? run.end - position : tooLongFrom);
        const auto kept = std::clamp (
            static_cast<float> (tooLongFrom - depth) / static_cast<float> (tooLongFrom - fadeFrom), 0.0f, 1.0f);
        const auto burstVariance =
            std::clamp ((static_cast<float> (depth) - 2.0f / density) / burst, 0.0f, 1.0f) * signalPower;
        answer.set (position, kept * search.mean()[n], std::max (variance, burstVariance),
                    kept > 0.0f || ! isInBlock ? Outcome::solved : Outcome::tooLong);
    }
}
} // namespace sincere
