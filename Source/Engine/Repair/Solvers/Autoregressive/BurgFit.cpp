#include "Engine/Repair/Solvers/Autoregressive/BurgFit.h"

#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace sincere
{
namespace
{
/// Enough partial sums to keep the widest vector units busy. The arrays are padded by as many.
constexpr int lanes = 32;

struct LatticeSums
{
    float cross = 0.0f, energy = 0.0f;
};

/// Passes the errors through one stage of the lattice, pairs them up for the next, and sums what that one needs.
constexpr Vectorised advanceLattice = [] (float reflection, const float* weights, int count, float* forward,
                                          float* backward) noexcept -> LatticeSums
{
    std::array<float, lanes> cross {}, energy {};
    for (int block = 0; block < count; block += lanes, forward += lanes, backward += lanes, weights += lanes)
    {
#pragma omp simd
        for (int n = 0; n < lanes; ++n)
        {
            const auto ahead = forward[n + 1] + reflection * backward[n + 1];
            const auto behind = backward[n] + reflection * forward[n];
            forward[n] = ahead;
            backward[n] = behind;
            cross[n] += weights[n] * (ahead * behind);
            energy[n] += weights[n] * (ahead * ahead + behind * behind);
        }
    }

    auto crossSum = 0.0f, energySum = 0.0f;
#pragma omp simd reduction(+ : crossSum, energySum)
    for (int n = 0; n < lanes; ++n)
    {
        crossSum += cross[n];
        energySum += energy[n];
    }
    return { crossSum, energySum };
};

constexpr Vectorised weightedPower = [] (const float* samples, const float* weights, int count) noexcept -> float
{
    auto sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (int n = 0; n < count; ++n)
        sum += weights[n] * samples[n] * samples[n];
    return sum;
};

constexpr Vectorised reflectCoefficients = [] (double reflection, int order, double* coefficients) noexcept
{
    coefficients[order] = 0.0;
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < (order + 1) / 2; ++n)
    {
        const auto early = coefficients[n], late = coefficients[order - n];
        coefficients[n] = early + reflection * late;
        coefficients[order - n] = late + reflection * early;
    }
    if (order % 2 == 0)
        coefficients[order / 2] *= 1.0 + reflection;
};
} // namespace

BurgFit::BurgFit (int highestOrder, int lengthSamples)
    : length (lengthSamples), coefficients (highestOrder + 1), forward (length + lanes), backward (forward),
      weights (forward), floorNoise (length)
{
    // The weights rise steadily towards the newest samples, and fall just before the end.
    constexpr double fallShare = 0.01;
    std::minstd_rand generator;
    for (int n = 0; n < length; ++n)
    {
        const auto age = (length - n - 0.5) / length;
        weights[n] = static_cast<float> ((1.0 - age) * std::min (1.0, age / fallShare));
        floorNoise[n] = std::numbers::sqrt3_v<float> * (static_cast<float> (generator()) / 0x1p30f - 1.0f);
    }
    const auto total = std::accumulate (weights.begin(), weights.end(), 0.0f);
    for (auto& weight : weights)
        weight /= total;
}

void BurgFit::start (const Ring<float>& samples, std::int64_t end, float noise) noexcept
{
    samples.read (end - length, std::span (forward).first (length));
    std::fill (forward.begin() + length, forward.end(), 0.0f);
    power = weightedPower (forward.data(), weights.data(), length);

    // A floor far below the signal keeps the model of a pure tone well conditioned.
    constexpr double floorOverSignal = 1e-5 / std::numbers::sqrt3;
    addScaled (floorNoise, std::max (noise, static_cast<float> (floorOverSignal * std::sqrt (power))),
               std::span (forward).first (length));
    backward = forward;
    coefficients[0] = 1.0;
    order = 0;
    reflection = 0.0f;
}

void BurgFit::advanceTo (int newOrder) noexcept
{
    while (order < newOrder)
    {
        ++order;
        const auto sums = advanceLattice (reflection, &weights[order], length - order, forward.data(), backward.data());
        reflection = sums.energy > 0.0f ? std::clamp (-2.0f * sums.cross / sums.energy, -1.0f, 1.0f) : 0.0f;
        reflectCoefficients (reflection, order, coefficients.data());
        variance = 0.5 * sums.energy * (1.0 - reflection * reflection);
    }
}
} // namespace sincere
