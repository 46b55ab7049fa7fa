#include "Engine/Repair/Clicks/ClickShape.h"

#include "Engine/Dsp/Products.h"
#include "Engine/Dsp/Vectorised.h"

#include <numeric>

namespace sincere
{
namespace
{
/// The rise is timed from the first of these shares of the peak to the second.
constexpr double riseStartShare = 0.05, riseEndShare = 0.5;

/// In points: where the tail begins after the onset, and what counts as the end of the window.
constexpr int tailStartPoints = 24, windowEndPoints = 12;

/// A part 50 dB below the whole is as good as none.
constexpr double leastShareOfShape = 1e-5;

constexpr Vectorised laggedProduct = [] (std::span<const double> values, int lag) noexcept
{ return lag < std::ssize (values) ? dotProduct (values.data(), &values[lag], std::ssize (values) - lag) : 0.0; };

double sumOfSquares (std::span<const double> values) noexcept
{
    return laggedProduct (values, 0);
}

/// How many samples of equal size would be as peaked.
double effectiveLength (std::span<const double> values) noexcept
{
    const auto energy = sumOfSquares (values);
    double sum = 0.0;
    for (const auto value : values)
        sum += value * value * value * value;
    return sum > 0.0 ? energy * energy / sum : 1.0;
}

double largestSize (std::span<const double> values) noexcept
{
    const auto [least, most] = std::ranges::minmax (values);
    return std::max (-least, most);
}

int firstToReach (std::span<const double> values, double size) noexcept
{
    return static_cast<int> (std::ranges::find_if (values, [size] (double value) { return std::abs (value) >= size; })
                             - values.begin());
}
} // namespace

void ClickShape::measure (std::span<double> excess, std::span<const double> earlier, std::span<const double> later,
                          ClickFeatures& features) noexcept
{
    using enum ClickFeatures::Name;
    measureEnvelope (excess, features);

    const auto lags = slopeLagsOf (excess);
    levinson.start (lags);
    levinson.advance (order);
    features.setLogRatio (ringing, 1.0, levinson.errorVariance());
    const auto likenessTo = [&] (std::span<const double> audio)
    {
        const auto other = slopeLagsOf (audio);
        const auto product = [] (const Lags& first, const Lags& second)
        { return std::inner_product (first.begin() + 1, first.end(), second.begin() + 1, 0.0); };
        return static_cast<float> (product (lags, other)
                                   / std::sqrt (product (lags, lags) * product (other, other) + leastShareOfShape));
    };
    features.values[likenessToEarlier] = likenessTo (earlier);
    features.values[likenessToLater] = likenessTo (later);

    const auto energy = sumOfSquares (excess), peak = largestSize (excess);
    const auto sum = std::reduce (excess.begin(), excess.end());
    features.setLogRatio (excessBass, sum * sum / stride + leastShareOfShape * energy, energy);

    differentiate (excess);
    const auto slopeEnergy = sumOfSquares (excess);
    features.setLogRatio (excessSlope, slopeEnergy, energy);
    features.setLogRatio (steepestSlope, largestSize (excess), peak);
    features.setLogRatio (slopeDuration, effectiveLength (excess), stride);

    differentiate (excess);
    const auto curvatureEnergy = sumOfSquares (excess);
    features.setLogRatio (excessCurvature, curvatureEnergy, slopeEnergy);

    differentiate (excess);
    differentiate (excess);
    features.setLogRatio (excessTreble, sumOfSquares (excess), curvatureEnergy);
}

void ClickShape::measureEnvelope (std::span<const double> excess, ClickFeatures& features) const noexcept
{
    using enum ClickFeatures::Name;
    const auto energy = sumOfSquares (excess), peak = largestSize (excess);
    const auto onset = firstToReach (excess, riseStartShare * peak), count = static_cast<int> (excess.size());
    features.setLogRatio (excessDuration, effectiveLength (excess), stride);
    features.setLogRatio (riseTime, stride + firstToReach (excess, riseEndShare * peak) - onset, stride);
    features.setLogRatio (peakTime, stride + firstToReach (excess, peak) - onset, stride);

    const auto setShareFrom = [&] (ClickFeatures::Name name, int start)
    {
        const auto part = sumOfSquares (excess.subspan (std::clamp (start, 0, count)));
        features.setLogRatio (name, part + leastShareOfShape * energy, energy);
    };
    setShareFrom (tailShare, onset + tailStartPoints * stride);
    setShareFrom (cutOffShare, count - windowEndPoints * stride);
}

void ClickShape::differentiate (std::span<double> values) const noexcept
{
    for (auto n = std::ssize (values) - 1; n >= stride; --n)
        values[n] -= values[n - stride];
}

/// The autocorrelation of the first difference, at lags of whole points, with 1 at lag 0.
ClickShape::Lags ClickShape::slopeLagsOf (std::span<const double> values) const noexcept
{
    std::array<double, ClickFeatures::mostPoints> slopes {};
    const auto points = std::clamp (static_cast<int> (values.size()) / stride - 1, 0, ClickFeatures::mostPoints);
    for (int point = 0; point < points; ++point)
        slopes[point] = values[(point + 1) * stride] - values[point * stride];

    const auto used = std::span (slopes).first (points);
    const auto energy = (1.0 + leastShareOfShape) * sumOfSquares (used);
    Lags lags { 1.0 };
    for (int lag = 1; lag <= order && energy > 0.0; ++lag)
        lags[lag] = laggedProduct (used, lag) / energy;
    return lags;
}
} // namespace sincere
