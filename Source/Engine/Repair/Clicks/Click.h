#pragma once

#include "Engine/Prior/BandedPosterior.h"
#include "Engine/SampleRange.h"

namespace sincere
{
/// The spectrum of added noise at one instant: the natural logs of the precisions of its value, its first difference
/// and its second. The first alone makes it white, and the others a smooth pulse or a slow tail.
using NoiseShape = std::array<float, 3>;

/// A burst of noise that was added to some samples, as a Gaussian process, and its posterior. Only the constructor
/// allocates.
struct Click
{
    /// Beyond these, the solves would lose their accuracy.
    static constexpr float leastLogPrecision = -22.0f, mostLogPrecision = 14.0f;

    /// The taps of the three differences, from the newest sample back.
    static constexpr std::array<std::array<double, 3>, 3> differences {
        { { 1.0, 0.0, 0.0 }, { 1.0, -1.0, 0.0 }, { 1.0, -2.0, 1.0 } }
    };

    explicit Click (int longestSamples);

    /// The precisions themselves. A shape holds for `stride` samples, and its logs are relative to `unit`.
    static std::array<double, 3> precisionsOf (const NoiseShape&, int stride, double unit) noexcept;

    /// Sets the offsets to the samples that the shapes make noisy. The rest stay exactly as they are.
    void findNoisySamples (std::span<const NoiseShape>, int stride) noexcept;

    /// Sets the precisions at the offsets. The noise is zero at every other sample.
    void setNoise (std::span<const NoiseShape>, int stride, double unit) noexcept;

    /// Ends the noise at the sample that the evidence favours, so that a click with no tail is given none. The
    /// posterior is that of all the samples. False if they all stay.
    bool endByEvidence (const BandedPosterior&) noexcept;

    /// Drops the samples at each end whose excess is smaller than this.
    void trim (double leastExcess) noexcept;

    int size() const noexcept { return static_cast<int> (offsets.size()); }
    std::int64_t positionOf (int i) const noexcept { return origin + offsets[i]; }
    SampleRange range() const noexcept { return { positionOf (0), positionOf (size() - 1) + 1 }; }

    /// The noisy samples lie at these ascending offsets from the origin.
    std::int64_t origin = 0;
    std::vector<int> offsets;

    /// The variance of the programme's prediction error, and the noise's precision matrix times that.
    double errorVariance = 0.0;
    std::vector<BandedPosterior::NoiseColumn> precisions;

    /// The noise's posterior mean and variance at each sample.
    std::vector<double> excess, variance;
};
} // namespace sincere
