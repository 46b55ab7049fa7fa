#pragma once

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
        std::array<float, outputs> of (const std::array<float, inputs>& input, float floor = 0.0f) const noexcept
        {
            auto output = biases;
            for (std::size_t row = 0; row < inputs; ++row)
            {
#pragma omp simd
                for (std::size_t column = 0; column < outputs; ++column)
                    output[column] += input[row] * weights[row * outputs + column];
            }
            for (auto& value : output)
                value = std::max (value, floor);
            return output;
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
        std::array<float, pooledUnits> sum {};
        for (const auto& top : tops)
            std::ranges::transform (sum, second.of (first.of (top.values)), sum.begin(), std::plus {});

        constexpr auto lowestLog = -30.0f;
        const auto [logOdds, logLevel, logSpread] = last.of (third.of (sum), lowestLog);
        return { logOdds, logLevel, logSpread };
    }

    static constexpr std::size_t units = 32, pooledUnits = 16;
    Layer<TopFeatures::featureCount, units> first;
    Layer<units, pooledUnits> second;
    Layer<pooledUnits, units> third;
    Layer<units, 3> last;
};

extern const RailNetwork fittedRailNetwork;
} // namespace sincere
