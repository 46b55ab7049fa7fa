#pragma once

#include "Engine/Dsp/SampleRate.h"
#include "Engine/Dsp/SlidingBuffer.h"
#include "Engine/Repair/Detectors/Clips/LeakyIntegrator.h"
#include "Engine/Repair/Detectors/Clips/Top.h"

namespace sincere
{
/// The highest positive tops of the last few seconds, and the rail and the high-pass that would line them up best.
class TopSet
{
public:
    static constexpr int mostTops = 32;

    explicit TopSet (SampleRate);
    void reset() noexcept;

    /// Takes the next samples, no more than are left in the slot. True if the set has changed enough to be judged
    /// again. Tops that are not wanted are passed over.
    bool push (std::span<const float> heights, bool wantsTops = true) noexcept;
    std::size_t samplesLeftInSlot() const noexcept { return slotEnd - count; }

    const LeakyIntegrator& integrator() const noexcept { return runningIntegral; }

    std::span<const Top> tops() const noexcept { return members; }
    std::span<const TopFeatures> features() noexcept;

    /// In radians a second.
    float droop() const noexcept { return fittedDroop; }
    float level() const noexcept { return fittedLevel; }

private:
    bool takeSlot (bool wantsTops) noexcept;
    void fit() noexcept;

    SampleRate rate;
    int slotSamples, marginSamples, nearSamples;

    SlidingBuffer samples, integrals;
    LeakyIntegrator runningIntegral;
    std::int64_t count = 0, slotEnd = 0, latestCoreEnd = 0, judgedAt = 0;
    bool hasChanged = false;

    /// Each top's claim to stay is its level, which fades with its age.
    std::vector<Top> members;
    std::vector<float> claims;
    std::array<TopFeatures, mostTops> memberFeatures;
    float fittedDroop = 0.0f, fittedLevel = 0.0f;
};
} // namespace sincere
