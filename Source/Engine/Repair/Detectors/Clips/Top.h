#pragma once

#include "Engine/Repair/Detectors/Clips/RailNetwork.h"
#include "Engine/SampleRange.h"

#include <optional>

namespace sincere
{
/// A stretch of audio, and its running integral in seconds. A high-pass of `droop` radians a second is undone by adding
/// that many times the integral.
struct DroopingAudio
{
    float heightAt (std::int64_t n) const noexcept { return samples[n] + droop * integrals[n]; }

    std::span<const float> samples, integrals;
    float droop = 0.0f;
};

/// The broadest of the high peaks in a few milliseconds of audio. Its core is the part that may have been cut off.
struct Top
{
    /// Of its core, once a high-pass is undone: the mean, and the variance.
    float level (float droop) const noexcept { return meanSample + droop * meanIntegral; }
    float variance (float droop) const noexcept
    {
        return std::max (0.0f, sampleVariance + droop * (2.0f * covariance + droop * integralVariance));
    }

    SampleRange core;
    float highestSample = 0.0f, meanSample = 0.0f, meanIntegral = 0.0f;
    float sampleVariance = 0.0f, covariance = 0.0f, integralVariance = 0.0f;

    /// The square root of its duration in milliseconds.
    float breadth = 0.0f;

    /// Those that depend on no other top.
    TopFeatures features;
};

/// The top that reaches into `slot`, if any peak there passes `leastHeight`.
std::optional<Top> findTop (const DroopingAudio&, SampleRange slot, float leastHeight, double sampleRateHz) noexcept;
} // namespace sincere
