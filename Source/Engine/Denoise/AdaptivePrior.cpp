#include "Engine/Denoise/AdaptivePrior.h"

#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
/// Whatever the regression says, noise does not reach 16 times its mean power, and a pilot 30 dB up is no accident.
constexpr float loudestNoiseRatio = 16.0f, surePilotRatio = 1000.0f;

/// Leaves the two logarithms in the weights' rows.
constexpr Vectorised regress = [] (const PriorRegression& regression, const float* logs, BinWeights& weights) noexcept
{
    auto *signalToNoise = weights.noisy.data(), *trust = weights.pilot.data();
    const auto width = weights.noisy.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < width; ++bin)
    {
        auto ratioSum = regression.signalToNoise.back(), trustSum = regression.trust.back();
#pragma GCC unroll 16
        for (int unit = 0; unit < PriorRegression::unitCount; ++unit)
        {
            auto height = regression.hidden[unit].back();
#pragma GCC unroll 32
            for (int feature = 0; feature < Evidence::featureCount; ++feature)
                height += regression.hidden[unit][feature] * logs[feature * width + bin];
            height = height > 0.0f ? height : 0.0f;
            ratioSum += regression.signalToNoise[unit] * height;

            trustSum += regression.trust[unit] * height;
        }
        signalToNoise[bin] = ratioSum;
        trust[bin] = trustSum;
    }
};

inline float within (float value, float limit) noexcept
{
    return value > limit ? limit : value < -limit ? -limit : value;
}

/// 1 / (1 + 2^logOdds)
inline float complementOf (float logOdds) noexcept
{
    return 1.0f / (1.0f + roughExp2 (within (logOdds, 30.0f)));
}

constexpr Vectorised weighFromLogarithms = [] (const FramePowers& powers, BinWeights& weights) noexcept
{
    const auto *y = powers.noisy.data(), *z = powers.pilot.data(), *cross = powers.cross.data();
    const auto* noise = powers.noise.data();
    auto *ofNoisy = weights.noisy.data(), *ofPilot = weights.pilot.data();
    const auto width = weights.noisy.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < width; ++bin)
    {
        const auto m = 1.0f - within (complementOf (ofPilot[bin]), surePilotRatio * noise[bin] / (z[bin] + 1e-30f));
        const auto surprise = std::abs (y[bin] + m * (m * z[bin] - 2.0f * cross[bin]));
        const auto removed = within (complementOf (ofNoisy[bin]), loudestNoiseRatio * noise[bin] / (surprise + 1e-30f));
        ofNoisy[bin] = 1.0f - removed;
        ofPilot[bin] = removed * m;
    }
};
} // namespace

std::span<const PriorRegression> fittedRegressions (Window window) noexcept
{
    const auto passes = static_cast<std::size_t> (window) + 1;
    return std::span (everyFittedRegression).subspan (passes * (passes - 1) / 2, passes);
}

void weighAdaptively (const PriorRegression& regression, const Evidence& evidence, const FramePowers& powers,
                      BinWeights& weights) noexcept
{
    regress (regression, evidence.logarithms(), weights);
    weighFromLogarithms (powers, weights);
}
} // namespace sincere
