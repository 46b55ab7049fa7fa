#pragma once

#include "Engine/Repair/Solvers/Kalman/GridProcess.h"
#include "Engine/Repair/Solvers/Kalman/NyquistGrid.h"

namespace sincere
{
/// The joint Gaussian posterior of a grid's latest variables, kept by Kalman's recursion. The mean is in the signal's
/// units. The covariance is relative to the prior's variance, so that the level can move without touching it.
/// Only the constructor allocates.
class GridPosterior
{
public:
    /// Every size is a multiple of this.
    static constexpr int sizeStep = 32;

    explicit GridPosterior (int largestSize);

    /// Back to the prior, over `variables` of them up to the last that a row from `first` needs.
    void start (const GridProcess&, int variables, int rowTaps, std::int64_t first) noexcept;

    /// Takes in new variables, and forgets the oldest, until a row from `first` is covered.
    void extendTo (const GridProcess&, std::int64_t first) noexcept;
    bool covers (std::int64_t first) const noexcept { return first + taps <= end && first >= end - size; }

    /// Conditions on value = row + white, given the prior's variance and the white part's. A negative `level` takes
    /// the band away from the white part, which is valid while their sum's spectrum stays positive.
    /// Returns the squared innovation relative to what was expected: 1 on average if the model is right.
    double observe (const NyquistGrid::Row&, double value, double level, double whiteVariance) noexcept;

    double meanOf (const NyquistGrid::Row&) const noexcept;

    /// Relative to the prior's.
    double varianceOf (const NyquistGrid::Row&) const noexcept;

private:
    /// Or a column would fall in one set of the cache.
    static constexpr int rowPadding = 8;

    int slotOf (std::int64_t variable) const noexcept { return static_cast<int> ((variable + size) % size); }
    int stride() const noexcept { return size + rowPadding; }
    double dot (const NyquistGrid::Row&, int firstSlot, const double* bySlot) const noexcept;

    int size = sizeStep, taps = 1;
    std::int64_t end = 0;

    // Variable k lives in slot k modulo the size.
    Buffer<double> mean, covariance, product, weights;
};
} // namespace sincere
