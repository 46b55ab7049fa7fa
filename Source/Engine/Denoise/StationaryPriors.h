#pragma once

#include "Engine/Model.h"
#include "Engine/Prior/SquaredExponential.h"

namespace sincere
{
/// The bins that a band covers; at least one.
struct BinRange
{
    BinRange (Band, double sampleRateHz, int bins) noexcept;

    float meanOf (std::span<const float> levels) const noexcept;

    int first, count;
};

/// The flat and the smooth prior, whose few parameters are fitted to the recent mean spectrum.
class StationaryPriors
{
public:
    StationaryPriors (int bins, double sampleRateHz) : rateHz (sampleRateHz), fit (bins) {}

    /// The signal's spectral levels, and the gain S / (S + N) for each bin. `observed` is the mean of |Y|^2.
    /// The flat prior gives every bin the band's gain: the band filter takes away the others.
    void weigh (const Model&, std::span<const float> observed, std::span<const float> noise, std::span<float> signal,
                std::span<float> gains) const noexcept;

private:
    double rateHz;
    SquaredExponentialFit fit;
};
} // namespace sincere
