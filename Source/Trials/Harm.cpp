#include "Trials/Harm.h"

#include <cmath>
#include <numeric>
#include <random>

namespace sincere::trials
{
Recording clipped (const Recording& clean, double signalToDistortionDb)
{
    auto damaged = clean;
    float tooLow = 0.0f, tooHigh = clean.peak();
    for (int halving = 0; halving < 20; ++halving)
    {
        const auto rail = 0.5f * (tooLow + tooHigh);
        damaged = clean;
        for (auto& channel : damaged.channels)
            for (auto& sample : channel)
                sample = std::clamp (sample, -rail, rail);
        (snrDb (clean, damaged, clean.whole()) < signalToDistortionDb ? tooLow : tooHigh) = rail;
    }
    return damaged;
}

Recording withClicks (Recording clean, unsigned seed)
{
    std::mt19937 random (seed);
    std::normal_distribution<float> normal;
    const auto peak = clean.peak();
    const auto longest = clean.framesIn (1.0), count = clean.frames() / clean.framesIn (200.0);

    for (auto& channel : clean.channels)
        for (int click = 0; click < count; ++click)
        {
            Recording burst { clean.sampleRateHz, { std::vector<float> (1 + random() % longest) } };
            auto& shape = burst.channels[0];
            for (int n = 0; n < burst.frames(); ++n)
                shape[n] =
                    normal (random) * std::exp (-3.0f * static_cast<float> (n) / static_cast<float> (burst.frames()));

            const auto scale = peak * std::uniform_real_distribution (0.1f, 0.5f) (random) / burst.peak();
            const auto start = random() % (channel.size() - longest);
            for (int n = 0; n < burst.frames(); ++n)
                channel[start + n] += scale * shape[n];
        }
    return clean;
}

Recording withNoise (Recording clean, double noiseRms, unsigned seed)
{
    std::mt19937 random (seed);
    std::normal_distribution<double> normal (0.0, noiseRms);
    for (auto& channel : clean.channels)
        for (auto& sample : channel)
            sample += static_cast<float> (normal (random));
    return clean;
}

Punctured punctured (const Recording& clean, double gapMs, unsigned seed)
{
    std::mt19937 random (seed);
    Punctured result { clean, {} };
    const auto length = clean.framesIn (gapMs), slot = clean.framesIn (500.0);
    const auto leastEnergy = 1e-3 * std::pow (clean.rms(), 2.0) * length;

    for (int slotStart = 0; slotStart + slot <= clean.frames(); slotStart += slot)
    {
        const auto start = slotStart + slot / 3 + static_cast<int> (random() % (slot / 3));
        const auto first = clean.channels[0].begin() + start;
        if (std::inner_product (first, first + length, first, 0.0) <= leastEnergy)
            continue;

        result.gaps.push_back ({ start, start + length });
        for (auto& channel : result.damaged.channels)
            std::fill_n (channel.begin() + start, length, 0.0f);
    }
    return result;
}
} // namespace sincere::trials
