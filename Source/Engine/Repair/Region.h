#pragma once

#include "Engine/Dsp/SampleRate.h"
#include "Engine/Repair/DamageMap.h"

namespace sincere
{
/// Audio of all channels, its damage, and what has been inferred of it so far. It may hold an array whole, or slide
/// along a stream. Positions before 0 read as digital silence.
struct Region
{
    struct Channel
    {
        explicit Channel (int capacity) : observed (capacity), mean (capacity), variance (capacity), damage (capacity)
        {
        }

        /// The nearest to this value that a sample can have: a clipped one lies at or beyond its rail.
        float beyondRail (std::int64_t position, float value) const noexcept
        {
            const auto kind = damage[position];
            return kind == Damage::clippedHigh  ? std::max (value, observed[position])
                   : kind == Damage::clippedLow ? std::min (value, observed[position])
                                                : value;
        }

        /// Solvers take a ragged rail as exact, and the samples beside it as sound. This widens a variance by what they
        /// then overlook, so that 95% intervals hold about that share of real audio.
        float withRaggedness (std::int64_t position, float solved) const noexcept
        {
            constexpr float widening = 3.0f, raggednessWeight = 5.0f;
            const auto deviation = damage.is (position, Damage::clipped) ? damage.raggedness() : 0.0f;
            return deviation > 0.0f ? widening * solved + raggednessWeight * deviation * deviation : solved;
        }

        /// The input, with zeros for the samples that arrived as missing.
        Ring<float> observed;

        /// The posterior. It is the input, with no variance, until a solver's answer is taken.
        Ring<float> mean, variance;
        DamageMap damage;
    };

    Region (SampleRate sampleRate, int channelCount, int minimumCapacity)
        : rate (sampleRate), channels (channelCount, Channel (minimumCapacity))
    {
    }

    /// The first run of digital silence in the range; empty if there is none. It is no observation of the sound beside
    /// it, which was cut off there: by the start or end of a recording, by an edit, or by a host that stopped.
    SampleRange findSilence (int channelIndex, SampleRange) const noexcept;

    /// The part of `limits` around `range` that no digital silence parts from it.
    SampleRange soundAround (int channel, SampleRange range, SampleRange limits) const noexcept;

    SampleRate rate;
    std::vector<Channel> channels;

    /// What can be read.
    SampleRange extent;
};

struct Extremes
{
    float peak = 0.0f, largestStep = 0.0f;
};

/// The largest magnitude in the range, and the largest step from one sample to the next.
Extremes extremesOf (const Ring<float>&, SampleRange) noexcept;

/// The mean square over a range that is not empty.
float powerOf (const Ring<float>&, SampleRange) noexcept;
} // namespace sincere
