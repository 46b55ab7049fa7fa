#include "Engine/Repair/Solvers/Kalman/GridProcess.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/Vectorised.h"
#include "Gp/Sinc.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// Keep a band of no width, or of no power, solvable.
constexpr double leastWidthCycles = 1e-6, leastRectangleHeight = 1e-40;

/// Sums weighted cosines of one lag, and overwrites those of the lag before with the next's (Chebyshev's recurrence).
constexpr Vectorised sumAndStepCosines = [] (const double* current, const double* twiceFirst, double* previous,
                                             int count) noexcept -> double
{
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; ++i)
    {
        sum += current[i];
        previous[i] = twiceFirst[i] * current[i] - previous[i];
    }
    return sum;
};
} // namespace

GridProcess::GridProcess (int highestOrder)
    : lagCovariances (highestOrder + 1), cosines (mostRectangles), previousCosines (mostRectangles),
      twiceFirstCosines (mostRectangles), levinson (highestOrder)
{
}

void GridProcess::design (std::span<const float> heights, double lowCycles, double highCycles, double whiteShare,
                          int order) noexcept
{
    const auto count = static_cast<int> (heights.size());
    const auto width = std::max (highCycles - lowCycles, leastWidthCycles) / count;
    Oscillator midpoints (width, lowCycles + 0.5 * width);
    double total = 0.0;
    for (int i = 0; i < count; ++i)
    {
        const auto cosine = midpoints.next().real();
        cosines[i] = heights[i] + leastRectangleHeight;
        previousCosines[i] = cosines[i] * cosine;
        twiceFirstCosines[i] = 2.0 * cosine;
        total += cosines[i];
    }

    // k (lag) = sinc (width lag) sum of height cos (2 pi midpoint lag)
    gp::SincKernelLags envelope (0.0, width);
    for (int lag = 0; lag <= order; ++lag)
    {
        const auto sinc = envelope.next();
        const auto sum = sumAndStepCosines (cosines.data(), twiceFirstCosines.data(), previousCosines.data(), count);
        lagCovariances[lag] = lag == 0 ? 1.0 + whiteShare : sum * sinc / total;
        std::swap (cosines, previousCosines);
    }
    levinson.start (std::span (lagCovariances).first (order + 1));
    levinson.advance (order);
}
} // namespace sincere
