#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Dsp/SampleRate.h"
#include "Engine/Prior/Levinson.h"

namespace sincere
{
/// A coarse spectrum of the last few milliseconds, as an autoregressive model. Its precision matrix is banded, so
/// any pattern of missing samples is cheap to solve under it. Only the constructor allocates.
class ShortPrior
{
public:
    static constexpr int mostTaps = 32;

    /// `floorDb` is the white noise that is assumed, relative to the signal.
    ShortPrior (SampleRate, int order, double floorDb);

    /// Learns from the samples just before `end`.
    void fit (const Ring<float>& samples, std::int64_t end) noexcept;

    int order() const noexcept { return static_cast<int> (lags.size()) - 1; }
    int fitSamples() const noexcept { return static_cast<int> (taper.size()); }
    std::span<const double> filter() const noexcept { return levinson.filter(); }
    double power() const noexcept { return lags.front(); }
    double errorVariance() const noexcept { return levinson.errorVariance(); }

    /// The prediction errors of all but the first order() samples.
    void findErrors (std::span<const double> samples, std::span<double> errors) const noexcept;

private:
    double floorShare;
    Buffer<float> taper, recent;
    double taperEnergy;
    Buffer<double> frame, lags;
    Levinson levinson;
};
} // namespace sincere
