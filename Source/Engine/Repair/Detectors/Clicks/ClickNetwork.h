#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace sincere
{
/// What is measured of a suspected click. Nearly all are the log10 of a ratio of powers, so the level does not matter.
/// "Error" is the prediction error, and "the excess" is what a repair would remove. Refit after any change.
struct ClickFeatures
{
    enum Name
    {
        // The suspect itself.
        suddenness,
        length,
        brightness,
        excessCentroid,
        excessOverUncertainty,
        riseOverExplained,
        flatTop,

        // Whether the audio joins up without it.
        residualOverExplained,
        residualOverUsual,
        energyRemoved,
        levelShift,

        // Whether it stands alone, and the audio goes on as before.
        overEarlierErrors,
        overLaterErrors,
        overEarlierAudio,
        overLaterAudio,
        errorsJustBefore,
        errorsJustAfter,
        errorsLongAfter,
        powerChange,
        slopeChange,
        predictionGain,
        heldShare,

        // Whether the programme has done the like before.
        shapeMismatch,
        contextMismatch,
        overLastCycle,
        overLastBar,
        recentTransients,
        recentClicks,

        // What the others were measured with.
        lookAhead,
        sampleRate,
        featureCount
    };

    /// Beyond 60 dB either way, a ratio only says that one side is digital silence.
    static constexpr double widestLogRatio = 6.0;

    void setLogRatio (Name name, double numerator, double denominator) noexcept
    {
        constexpr auto leastPower = 1e-40;
        const auto ratio = (numerator + leastPower) / (denominator + leastPower);
        values[name] = static_cast<float> (std::clamp (std::log10 (ratio), -widestLogRatio, widestLogRatio));
    }

    std::array<float, featureCount> values {};
};

/// One layer of ReLUs, from a suspect's features to the natural log of the odds that repairing it does good.
struct ClickNetwork
{
    struct Unit
    {
        std::array<float, ClickFeatures::featureCount> weights {};
        float bias = 0.0f, outputWeight = 0.0f;

        float activation (const ClickFeatures& features) const noexcept
        {
            return std::max (0.0f,
                             std::transform_reduce (weights.begin(), weights.end(), features.values.begin(), bias));
        }
    };

    float logOdds (const ClickFeatures& features) const noexcept
    {
        auto sum = outputBias;
        for (const auto& unit : units)
            sum += unit.outputWeight * unit.activation (features);
        return sum;
    }

    std::array<Unit, 40> units;
    float outputBias = 0.0f;
};

extern const ClickNetwork fittedClickNetwork;
} // namespace sincere
