#pragma once

#include "Engine/Dsp/Lanes.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>

namespace sincere
{
/// What is measured of one top. Heights are shares of its level, so the gain does not matter. Refit after any change.
struct TopFeatures
{
    static constexpr int flankPoints = 4, corePoints = 5, heightBands = 5;

    enum Name
    {
        // Its shape.
        risingFlank,
        fallingFlank = risingFlank + flankPoints,
        coreProfile = fallingFlank + flankPoints,
        overshoot = coreProfile + corePoints,
        duration,
        sampleCount,
        coreRoughness,
        flankRoughness,

        // The audio around it.
        oppositePeak,
        heightShares,
        loudness = heightShares + heightBands,
        restingShare,

        // How it stands among the other tops.
        ripple,
        overRail,
        overUsualDuration,
        age,
        droop,
        featureCount
    };

    std::array<float, featureCount> values {};
};

/// Judges a set of tops: two layers of ReLUs see each top, and two more see the sum over all.
struct RailNetwork
{
    /// Weights come a row for each input.
    template <std::size_t inputs, std::size_t outputs>
    struct Layer
    {
        /// Several at a time, so that their sums overlap in the processor.
        template <std::size_t count>
        auto of (const std::array<std::array<float, inputs>, count>& batch, float floor = 0.0f) const noexcept
        {
            float sums[count][outputs] = {};
            for (std::size_t row = 0; row < inputs; ++row)
            {
#pragma GCC unroll 4
                for (std::size_t member = 0; member < count; ++member)
                {
                    const auto value = batch[member][row];
                    SINCERE_LANES (outputs)
                    for (std::size_t column = 0; column < outputs; ++column)
                        sums[member][column] += value * weights[row * outputs + column];
                }
            }

            std::array<std::array<float, outputs>, count> answers;
#pragma GCC unroll 4
            for (std::size_t member = 0; member < count; ++member)
            {
                SINCERE_LANES (outputs)
                for (std::size_t column = 0; column < outputs; ++column)
                    answers[member][column] = std::max (+floor, sums[member][column] + biases[column]);
            }
            return answers;
        }

        std::array<float, inputs * outputs> weights;
        std::array<float, outputs> biases;
    };

    struct Verdict
    {
        /// That the tops were cut off at one rail.
        float logOdds;

        /// Natural logs, over the level that the features were measured against: of the rail, and of the standard
        /// deviation of the clipped samples about it.
        float logLevel, logSpread;
    };

    Verdict judge (std::span<const TopFeatures> tops) const noexcept
    {
        std::array<std::array<float, pooledUnits>, 1> pooled {};
        for (std::size_t start = 0; start < tops.size(); start += batchTops)
        {
            const auto count = std::min (batchTops, tops.size() - start);
            std::array<decltype (TopFeatures::values), batchTops> batch {};
            std::ranges::transform (tops.subspan (start, count), batch.begin(), &TopFeatures::values);
            const auto answers = second.of (first.of (batch));
            for (const auto& answer : std::span (answers).first (count))
                std::ranges::transform (pooled[0], answer, pooled[0].begin(), std::plus {});
        }

        constexpr auto lowestLog = -30.0f;
        const auto [logOdds, logLevel, logSpread] = last.of (third.of (pooled), lowestLog)[0];
        return { logOdds, logLevel, logSpread };
    }

    static constexpr std::size_t units = 32, pooledUnits = 16, batchTops = 4;
    Layer<TopFeatures::featureCount, units> first;
    Layer<units, pooledUnits> second;
    Layer<pooledUnits, units> third;
    Layer<units, 3> last;
};

extern const RailNetwork fittedRailNetwork;
} // namespace sincere
