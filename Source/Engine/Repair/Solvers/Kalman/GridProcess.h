#pragma once

#include "Engine/Prior/Levinson.h"

#include <span>

namespace sincere
{
/// A generalised sinc prior of unit variance on a grid's variables, in the form that a recursion can use: the
/// autoregression whose covariance equals the kernel's at every lag up to its order. Only the constructor allocates.
class GridProcess
{
public:
    static constexpr int mostRectangles = 1024;

    explicit GridProcess (int highestOrder);

    /// From rectangles of equal width between two frequencies, in cycles per variable, of any overall scale.
    /// `whiteShare` of the variance is added at all frequencies, and bounds the conditioning.
    void design (std::span<const float> heights, double lowCycles, double highCycles, double whiteShare,
                 int order) noexcept;

    /// By lag.
    std::span<const double> covariances() const noexcept { return lagCovariances; }

    /// Turns the variables into their innovations.
    std::span<const double> whiteningFilter() const noexcept { return levinson.filter(); }
    double innovationVariance() const noexcept { return levinson.errorVariance(); }

private:
    Buffer<double> lagCovariances, cosines, previousCosines, twiceFirstCosines;
    Levinson levinson;
};
} // namespace sincere
