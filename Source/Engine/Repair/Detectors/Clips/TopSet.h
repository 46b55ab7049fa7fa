#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Dsp/SampleRate.h"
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

    /// Takes the next sample. True if the set has changed enough to be judged again. Tops that are not wanted are
    /// passed over.
    bool push (float sample, bool wantsTops = true) noexcept
    {
        latestIntegral = kept * latestIntegral + secondsPerSample * sample;
        samples[count] = sample;
        integrals[count] = static_cast<float> (latestIntegral);
        return ++count == slotEnd && takeSlot (wantsTops);
    }

    /// The running integral at the newest sample, and the step back from that at any sample to the one before.
    double integral() const noexcept { return latestIntegral; }
    double integralBefore (double later, float sample) const noexcept
    {
        return (later - secondsPerSample * sample) * (1.0 / kept);
    }

    std::span<const Top> tops() const noexcept { return members; }
    std::span<const TopFeatures> features() noexcept;

    /// In radians a second.
    float droop() const noexcept { return fittedDroop; }
    float level() const noexcept { return fittedLevel; }

private:
    bool takeSlot (bool wantsTops) noexcept;
    void fit() noexcept;

    SampleRate rate;
    double secondsPerSample, kept;
    int slotSamples, marginSamples;

    Ring<float> samples, integrals;
    Buffer<float> nearSamples, nearIntegrals;
    double latestIntegral = 0.0;
    std::int64_t count = 0, slotEnd = 0, latestCoreEnd = 0, judgedAt = 0;
    bool hasChanged = false;

    /// Each top's claim to stay is its level, which fades with its age.
    std::vector<Top> members;
    std::vector<float> claims;
    std::array<TopFeatures, mostTops> memberFeatures;
    float fittedDroop = 0.0f, fittedLevel = 0.0f;
};
} // namespace sincere
