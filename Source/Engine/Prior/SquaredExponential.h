#pragma once

#include <array>
#include <span>
#include <vector>

namespace sincere
{
/// The smooth prior: k (lag) = variance * exp (-lag^2 / (2 length^2)).
struct SquaredExponential
{
    float variance = 0.0f;
    float lengthSamples = 1.0f;

    /// Its spectral levels (see FlatLevels) in bins from 0 Hz to the Nyquist frequency. Their mean is the variance.
    void fillLevels (std::span<float> levels) const noexcept;
};

/// Fits the smooth prior to a spectrum. The variance is the power above the noise, and the length maximises
/// Whittle's likelihood. Only the constructor allocates.
class SquaredExponentialFit
{
public:
    explicit SquaredExponentialFit (int binCount);

    /// From the spectral levels of the noisy signal and of the noise, which may be zero.
    SquaredExponential fit (std::span<const float> observed, std::span<const float> noise) const noexcept;

private:
    static constexpr int bandCount = 32;
    using Bands = std::array<float, bandCount>;

    Bands meanInBands (std::span<const float> levels) const noexcept;

    std::array<int, bandCount + 1> firstBins {};
    Bands shareOfBins {};

    /// The levels for unit variance at each length that is tried.
    std::vector<Bands> shapes;
};
} // namespace sincere
