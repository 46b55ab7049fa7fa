#pragma once

#include "Engine/Repair/Detectors/Dropouts/LullJudge.h"

#include <numeric>

namespace sincere
{
/// One layer of ReLUs, from a lull's features to what should be done about it.
struct LullNetwork
{
    struct Verdict
    {
        /// The natural log of the odds that repairing it does good.
        float logOdds = 0.0f;

        /// How far the damage reaches beyond the edges that were found.
        float beforeMs = 0.0f, afterMs = 0.0f;
    };

    Verdict judge (const LullJudge::Features& features) const noexcept
    {
        auto units = unitBiases;
        for (std::size_t n = 0; n < units.size(); ++n)
            units[n] = std::max (
                0.0f, std::transform_reduce (features.begin(), features.end(), unitWeights[n].begin(), units[n]));
        const auto output = [&] (std::size_t n)
        { return std::transform_reduce (units.begin(), units.end(), outputWeights[n].begin(), outputBiases[n]); };
        return { output (0), output (1), output (2) };
    }

    static constexpr int unitCount = 48, outputCount = 3;
    std::array<LullJudge::Features, unitCount> unitWeights;
    std::array<float, unitCount> unitBiases;
    std::array<std::array<float, unitCount>, outputCount> outputWeights;
    std::array<float, outputCount> outputBiases;
};

extern const LullNetwork fittedLullNetwork;
} // namespace sincere
