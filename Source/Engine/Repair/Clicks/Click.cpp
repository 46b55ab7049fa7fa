#include "Engine/Repair/Clicks/Click.h"

namespace sincere
{
namespace
{
/// A burst is a run of points whose first log precision is under the first of these, and somewhere under the second.
constexpr float silentLogPrecision = 4.0f, noisyLogPrecision = 0.0f;

/// Fewer silent points than this do not end it.
constexpr int shortestLullPoints = 8;

/// A later burst that begins in this last share of the window is left for the next, which will see it whole.
constexpr double lateBurstShare = 0.1;

/// The network's own length is kept unless a shorter one is this much likelier.
constexpr double leastLogEvidenceToEnd = 2.0;

/// Against rounding.
constexpr double leastNoisePivotShare = 1e-12;
} // namespace

Click::Click (int longestSamples) : excess (longestSamples), variance (longestSamples)
{
    offsets.reserve (longestSamples);
    precisions.reserve (longestSamples);
}

std::array<double, 3> Click::precisionsOf (const NoiseShape& shape, int stride, double unit) noexcept
{
    // Each difference is smaller where the samples are closer.
    std::array<double, 3> result {};
    for (std::size_t order = 0; order < shape.size(); ++order, unit *= stride * stride)
        result[order] = unit * std::exp (std::clamp (shape[order], leastLogPrecision, mostLogPrecision));
    return result;
}

void Click::findNoisySamples (std::span<const NoiseShape> shapes, int stride) noexcept
{
    offsets.clear();
    const auto points = static_cast<int> (shapes.size());
    for (int start = 0; start < points && (offsets.empty() || start < (1.0 - lateBurstShare) * points); ++start)
    {
        if (shapes[start].front() > silentLogPrecision)
            continue;

        auto end = start;
        auto isNoisy = false;
        for (auto point = start; point < std::min (points, end + shortestLullPoints); ++point)
        {
            end = shapes[point].front() > silentLogPrecision ? end : point + 1;
            isNoisy = isNoisy || shapes[point].front() < noisyLogPrecision;
        }
        for (auto offset = start * stride; isNoisy && offset < end * stride; ++offset)
            offsets.push_back (offset);
        start = end;
    }
}

void Click::setNoise (std::span<const NoiseShape> shapes, int stride, double unit) noexcept
{
    // The differences that end at a sample, and at the two after it, are those that hold it.
    const auto lastPoint = static_cast<int> (shapes.size()) - 1;
    precisions.assign (offsets.size(), {});
    std::array<std::array<double, 3>, 3> weights {};
    for (int i = 0, known = 0; i < size(); ++i)
    {
        const auto offset = offsets[i];
        for (known = std::max (known, offset); known < offset + 3; ++known)
            weights[known % 3] = precisionsOf (shapes[std::min (known / stride, lastPoint)], stride, unit);
        for (auto j = i; j < size() && offsets[j] < offset + 3; ++j)
            for (auto end = offsets[j]; end < offset + 3; ++end)
                for (std::size_t order = 0; order < differences.size(); ++order)
                    precisions[i][j - i] += weights[end % 3][order] * differences[order][end - offset]
                                            * differences[order][end - offsets[j]];
    }
}

bool Click::endByEvidence (const BandedPosterior& posterior) noexcept
{
    // Both factorisations take the samples in order, so their first pivots are those of any shorter click. The
    // noise's own is worked out here, in the two columns that are still open.
    std::array<BandedPosterior::NoiseColumn, 2> taken {};
    double twiceLogEvidence = 0.0, best = 0.0;
    auto end = size();
    for (int i = 0; i < size(); ++i)
    {
        const auto pivot = std::max (precisions[i][0] - taken[0][0], leastNoisePivotShare * precisions[i][0]);
        const auto next = precisions[i][1] - taken[0][1], nextButOne = precisions[i][2];
        taken = { { { taken[1][0] + next * next / pivot, next * nextButOne / pivot },
                    { nextButOne * nextButOne / pivot } } };

        twiceLogEvidence += posterior.energyExplainedBy (i) / errorVariance - std::log (posterior.pivot (i) / pivot);
        end = twiceLogEvidence > best ? i + 1 : end;
        best = std::max (best, twiceLogEvidence);
    }
    if (end == size() || best < twiceLogEvidence + 2.0 * leastLogEvidenceToEnd)
        return false;
    offsets.resize (end);
    precisions.resize (end);
    return true;
}

void Click::trim (double leastExcess) noexcept
{
    auto first = 0, end = size();
    while (end > 1 && std::abs (excess[end - 1]) < leastExcess)
        --end;
    while (first + 1 < end && std::abs (excess[first]) < leastExcess)
        ++first;

    std::shift_left (offsets.begin(), offsets.end(), first);
    std::shift_left (precisions.begin(), precisions.end(), first);
    std::shift_left (excess.begin(), excess.begin() + end, first);
    std::shift_left (variance.begin(), variance.begin() + end, first);
    offsets.resize (end - first);
    precisions.resize (end - first);
}
} // namespace sincere
