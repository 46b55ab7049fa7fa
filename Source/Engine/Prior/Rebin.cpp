#include "Engine/Prior/Rebin.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// Averages one step function over the steps of another. Both start at 0 Hz; the source's last step has no end.
template <typename SourceEnd, typename TargetEnd>
void averageSteps (std::span<const float> source, SourceEnd sourceEndHz, std::span<float> target,
                   TargetEnd targetEndHz) noexcept
{
    std::size_t step = 0;
    double atHz = 0.0;
    for (std::size_t index = 0; index < target.size(); ++index)
    {
        const double startHz = atHz, endHz = targetEndHz (index);
        double area = 0.0;
        for (; step + 1 < source.size() && sourceEndHz (step) < endHz; ++step)
        {
            area += source[step] * (sourceEndHz (step) - atHz);
            atHz = sourceEndHz (step);
        }
        target[index] = atHz == startHz
                            ? source[step]
                            : static_cast<float> ((area + source[step] * (endHz - atHz)) / (endHz - startHz));
        atHz = endHz;
    }
}

auto binEnds (double binHz) noexcept
{
    return [binHz] (std::size_t bin) { return (static_cast<int> (bin) + 0.5) * binHz; };
}

auto cellEnds (std::span<const float> edgesHz) noexcept
{
    return [edgesHz] (std::size_t cell) { return static_cast<double> (edgesHz[cell + 1]); };
}
} // namespace

void meanOverCells (std::span<const float> bins, double binHz, std::span<const float> edgesHz,
                    std::span<float> cells) noexcept
{
    averageSteps (bins, binEnds (binHz), cells, cellEnds (edgesHz));
}

void meanOverBins (std::span<const float> cells, std::span<const float> edgesHz, double binHz,
                   std::span<float> bins) noexcept
{
    averageSteps (cells, cellEnds (edgesHz), bins, binEnds (binHz));
}
} // namespace sincere
