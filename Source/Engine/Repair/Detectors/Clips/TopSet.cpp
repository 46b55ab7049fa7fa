#include "Engine/Repair/Detectors/Clips/TopSet.h"

#include "Engine/Repair/Detectors/Clips/WrapStep.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace sincere
{
namespace
{
/// One top in each slot bounds the work, and lets a cymbal count no more than a bass. The margins hold its flanks.
constexpr double slotMs = 10.0, topMarginMs = 15.0;
constexpr int slotsBetweenVerdicts = 3;

/// 4 dB a second: a rail that has been turned down is soon followed, and a pause does not wipe the set.
constexpr float claimKeptOverSlot = 0.9954f;
constexpr float oldestSeconds = 2.0f;

/// -100 dBFS.
constexpr float faintestTop = 1e-5f;

/// The integral forgets, so that an offset cannot run it away.
constexpr double integralLeakHz = 0.5;

/// High-passes: a common one, one that the fit is slow to pass, and the most that it gives.
constexpr auto radiansPerCycle = 2.0f * std::numbers::pi_v<float>;
constexpr float usualDroop = 15.0f * radiansPerCycle, steepDroop = 60.0f * radiansPerCycle,
                mostDroop = 120.0f * radiansPerCycle;

/// A top's weight in the fit stops growing once it lies within this share of the rail.
constexpr float closeFit = 0.015f;
constexpr int fitRounds = 3;
} // namespace

TopSet::TopSet (SampleRate sampleRate)
    : rate (sampleRate), slotSamples (rate.samplesIn (slotMs)), marginSamples (rate.samplesIn (topMarginMs)),
      nearSamples (slotSamples + 2 * marginSamples), samples (nearSamples), integrals (nearSamples),
      runningIntegral (rate, integralLeakHz), slotEnd (slotSamples)
{
    members.reserve (mostTops);
    claims.reserve (mostTops);
}

void TopSet::reset() noexcept
{
    samples.clear();
    integrals.clear();
    members.clear();
    claims.clear();
    runningIntegral.reset();
    count = latestCoreEnd = judgedAt = 0;
    slotEnd = slotSamples;
    hasChanged = false;
    fittedDroop = fittedLevel = 0.0f;
}

bool TopSet::push (std::span<const float> heights, bool wantsTops) noexcept
{
    std::ranges::copy (heights, samples.extend (heights.size()).begin());
    runningIntegral.process (heights, integrals.extend (heights.size()));
    count += std::ssize (heights);
    return count == slotEnd && takeSlot (wantsTops);
}

bool TopSet::takeSlot (bool wantsTops) noexcept
{
    slotEnd += slotSamples;
    for (auto& claim : claims)
        claim *= claimKeptOverSlot;
    if (! wantsTops)
        return false;

    const auto start = count - nearSamples;
    const DroopingAudio audio { samples.last (nearSamples), integrals.last (nearSamples), fittedDroop };
    const auto isFull = members.size() == mostTops;
    const auto weakest = std::ranges::min_element (claims) - claims.begin();
    auto top = findTop (audio, { marginSamples, marginSamples + slotSamples },
                        std::max (faintestTop, isFull ? claims[weakest] : 0.0f), rate.hz);

    // A top that is exactly as high as another lies on an exact rail, or repeats in a loop, and tells nothing new.
    // Beside an over that has wrapped round, and is not yet unwrapped, peaks are cut off too, but not at a rail.
    if (top && start + top->core.start >= latestCoreEnd
        && std::ranges::find (members, top->highestSample, &Top::highestSample) == members.end()
        && ! hasWrapStep (audio.samples))
    {
        top->core = { start + top->core.start, start + top->core.end };
        latestCoreEnd = top->core.end;
        (isFull ? members[weakest] : members.emplace_back()) = *top;
        (isFull ? claims[weakest] : claims.emplace_back()) = top->level (fittedDroop);
        hasChanged = true;
    }

    if (! hasChanged || count < judgedAt + slotsBetweenVerdicts * slotSamples)
        return false;
    hasChanged = false;
    judgedAt = count;
    fit();
    return true;
}

/// Regresses the cores' samples on their integrals, with less weight in each round for the tops that stray.
void TopSet::fit() noexcept
{
    const auto strongest = std::ranges::max_element (claims) - claims.begin();
    const auto scale = std::max (faintestTop, claims[strongest]);
    fittedLevel = members[strongest].level (fittedDroop);
    for (int round = 0; round < fitRounds; ++round)
    {
        double total = 0.0, sample = 0.0, integral = 0.0, product = 0.0, square = 0.0;
        for (const auto& top : members)
        {
            // Broad tops are likelier to be clipped. A top's own tilt counts wherever it lies, or a wrong fit would
            // stick.
            const double miss = top.level (fittedDroop) - fittedLevel, close = closeFit * scale;
            const auto unevenness = close * close + top.variance (fittedDroop), misfit = unevenness + miss * miss;
            const auto weight = top.breadth * close / (misfit * std::sqrt (misfit)),
                       tiltWeight = top.breadth / unevenness;
            total += weight;
            sample += weight * top.meanSample;
            integral += weight * top.meanIntegral;
            product += weight * top.meanSample * top.meanIntegral + tiltWeight * top.covariance;
            square += weight * top.meanIntegral * top.meanIntegral + tiltWeight * top.integralVariance;
        }
        const auto slope = (sample * integral / total - product)
                           / (square - integral * integral / total + 1.0 / (steepDroop * steepDroop));
        fittedDroop = std::clamp (static_cast<float> (slope), 0.0f, mostDroop);
        fittedLevel = std::max (faintestTop, static_cast<float> ((sample + fittedDroop * integral) / total));
    }
}

std::span<const TopFeatures> TopSet::features() noexcept
{
    using Name = TopFeatures::Name;
    auto usualDuration = 0.0f;
    for (const auto& top : members)
        usualDuration += top.features.values[Name::duration] / static_cast<float> (members.size());

    constexpr float finestRipple = 1e-3f, fineMiss = 0.02f;
    const auto droopFeature = std::asinh (fittedDroop / usualDroop);
    for (std::size_t index = 0; index < members.size(); ++index)
    {
        const auto& top = members[index];
        auto& values = (memberFeatures[index] = top.features).values;
        values[Name::ripple] = std::log (finestRipple + std::sqrt (top.variance (fittedDroop)) / fittedLevel);
        values[Name::overRail] = std::asinh ((top.level (fittedDroop) / fittedLevel - 1.0f) / fineMiss);
        values[Name::overUsualDuration] = values[Name::duration] - usualDuration;
        values[Name::age] = std::sqrt (
            std::min (oldestSeconds, static_cast<float> (static_cast<double> (count - top.core.end) / rate.hz)));
        values[Name::droop] = droopFeature;
    }
    return std::span (memberFeatures).first (members.size());
}
} // namespace sincere
