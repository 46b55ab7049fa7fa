#include "Engine/Repair/Sparse/ThinnedHop.h"

#include "Engine/Dsp/Vectorised.h"

#include <functional>
#include <utility>

namespace sincere
{
namespace
{
constexpr int knownPerHeld = 16;

/// Douglas-Rachford splitting converges for any relaxation below 2.
constexpr float relaxation = 1.7f;

/// Returns the squared errors of the used and of the held samples.
SINCERE_VECTORISED std::pair<float, float> relaxTowardsKnown (const float* known, const float* isUsed,
                                                              const float* isHeld, const float* mean, float leak,
                                                              float reach, std::span<float> standIn) noexcept
{
    const auto step = relaxation / (reach + leak);
    float used = 0.0f, held = 0.0f;
#pragma omp simd reduction(+ : used, held)
    for (std::size_t n = 0; n < standIn.size(); ++n)
    {
        const auto error = known[n] - mean[n], excess = standIn[n] - mean[n];
        standIn[n] += isUsed[n] * step * (error - leak * excess) - (1.0f - isUsed[n]) * relaxation * excess;
        used += isUsed[n] * error * error;
        held += isHeld[n] * error * error;
    }
    return { used, held };
}
} // namespace

void ThinnedHop::Tally::add (const Tally& other, float weight) noexcept
{
    for (const auto sum : { &Tally::samples, &Tally::known, &Tally::knownPairs, &Tally::held, &Tally::energy,
                            &Tally::heldError, &Tally::residual, &Tally::burst })
        this->*sum += weight * other.*sum;
}

float ThinnedHop::Tally::density() const noexcept
{
    return std::max ({ known / samples, knownPairs / (known + 4.0f), 0.005f });
}

ThinnedHop::ThinnedHop (int hopSamples)
    : known (hopSamples), isUsed (hopSamples), isHeld (hopSamples), values (hopSamples)
{
}

void ThinnedHop::load (const Track& track, std::int64_t start, int& heldCountdown) noexcept
{
    sums = { .samples = static_cast<float> (known.size()) };
    isHolding = true;
    hasSteered = false;
    caution = 1.0f;
    track.received().read (start, known);
    followClipRepair (track, start);

    int run = 1, longestRun = 0;
    for (int n = 0; n < std::ssize (known); ++n)
    {
        const auto damage = track.damageAt (start + n);
        const auto isKnown = (damage == Damage::none || isAmong (damage, Damage::clipped)) && start >= 0;
        heldCountdown -= static_cast<int> (isKnown);
        const auto holds = isKnown && heldCountdown == 0;
        heldCountdown = holds ? knownPerHeld : heldCountdown;

        isHeld[n] = static_cast<float> (holds);
        isUsed[n] = static_cast<float> (isKnown) - isHeld[n];
        known[n] *= static_cast<float> (isKnown);
        sums.known += static_cast<float> (isKnown);
        sums.knownPairs += static_cast<float> (isKnown) * static_cast<float> (run == 0);
        run = isKnown ? 0 : run + 1;
        longestRun = std::max (longestRun, run);
        sums.held += isHeld[n];
        sums.energy += known[n] * known[n];
    }

    const auto longest = static_cast<float> (longestRun);
    sums.burst = start >= 0 && (longest * sums.density() > 12.0f || sums.known == 0.0f) ? longest : 0.0f;

    // With nothing predicted yet, the error is the signal.
    sums.residual = sums.energy;
    sums.heldError = sums.energy * sums.held / std::max (sums.known, 1.0f);
    meanGain = 0.0f;

    const auto scale = 1.0f / sums.density();
    for (std::size_t n = 0; n < known.size(); ++n)
        values[n] = scale * isUsed[n] * known[n];
}

void ThinnedHop::followClipRepair (const Track& track, std::int64_t start) noexcept
{
    const auto end = start + std::ssize (known);
    for (auto position = track.findDamage ({ start, end }, Damage::clipped); position < end; ++position)
        if (isAmong (track.damageAt (position), Damage::clipped))
            known[position - start] = track.estimate()[position];
}

void ThinnedHop::steer (const float* mean, float leak, float reach) noexcept
{
    reach = std::min (caution * reach, 1.0f);

    const auto [residual, heldError] =
        relaxTowardsKnown (known.data(), isUsed.data(), isHeld.data(), mean, leak, reach, values);

    // The reach is only a guess. If the mean fits worse than silence would, and worse than before, it was too low.
    if (std::exchange (hasSteered, true) && residual > std::max (sums.residual, sums.energy))
        caution = std::min (2.0f * caution, 1e3f);
    sums.residual = residual;
    if (isHolding)
        sums.heldError = heldError;
}

void ThinnedHop::useHeldSamples() noexcept
{
    if (std::exchange (isHolding, false))
        std::transform (isUsed.begin(), isUsed.end(), isHeld.begin(), isUsed.begin(), std::plus {});
}
} // namespace sincere
