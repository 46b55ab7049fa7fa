#include "Descent.h"

#include "Engine/Dsp/RoughLog.h"

#include <algorithm>
#include <numeric>

namespace sincere::fitting
{
namespace
{

constexpr int columns = Evidence::featureCount + 1, unitCount = PriorRegression::unitCount;
constexpr int batchSize = 1024, stepCount = 24000;
constexpr float peakStepSize = 0.02f;

using Row = std::array<float, columns>;
using Coefficients = std::array<float, sizeof (PriorRegression) / sizeof (float)>;

/// Makes the features uncorrelated and of unit variance, by Gram-Schmidt. Returns each new feature in terms of the old.
std::array<Row, columns> whiten (std::vector<Example>& examples)
{
    const auto meanProduct = [&] (int first, int second)
    {
        double sum = 0.0;
        for (const auto& example : examples)
            sum += example.features[first] * example.features[second];
        return static_cast<float> (sum / static_cast<double> (examples.size()));
    };

    std::array<Row, columns> basis {};
    for (int column = columns - 1; column >= 0; --column)
    {
        basis[column][column] = 1.0f;
        const auto addColumn = [&] (int other, float factor)
        {
            for (auto& example : examples)
                example.features[column] += factor * example.features[other];
            for (int term = 0; term < columns; ++term)
                basis[column][term] += factor * basis[other][term];
        };
        for (int done = column + 1; done < columns; ++done)
            addColumn (done, -meanProduct (column, done));

        addColumn (column, 1.0f / std::sqrt (meanProduct (column, column)) - 1.0f);
    }
    return basis;
}

template <typename Values>
float dotProduct (const Values& first, const Values& second)
{
    return std::transform_reduce (first.begin(), first.end(), second.begin(), 0.0f);
}

float fromLogOdds (float logOdds)
{
    return 1.0f - 1.0f / (1.0f + roughExp2 (std::clamp (logOdds, -30.0f, 30.0f)));
}

void addGradient (const PriorRegression& regression, const Example& example, PriorRegression& gradient)
{
    std::array<float, unitCount + 1> heights {};
    for (int unit = 0; unit < unitCount; ++unit)
        heights[unit] = std::max (0.0f, dotProduct (regression.hidden[unit], example.features));
    heights.back() = 1.0f;

    const auto gain = fromLogOdds (dotProduct (regression.signalToNoise, heights));
    const auto trust = fromLogOdds (dotProduct (regression.trust, heights));
    const auto surprise = example.noisy - trust * example.pilot;
    const auto error = trust * example.pilot + gain * surprise - example.target;

    const auto along = [&] (std::complex<float> change)
    { return example.weight * (error.real() * change.real() + error.imag() * change.imag()); };
    const auto byRatio = along (surprise) * gain * (1.0f - gain);
    const auto byTrust = along (example.pilot) * (1.0f - gain) * trust * (1.0f - trust);

    for (int unit = 0; unit <= unitCount; ++unit)
    {
        gradient.signalToNoise[unit] += byRatio * heights[unit];
        gradient.trust[unit] += byTrust * heights[unit];
    }
    for (int unit = 0; unit < unitCount; ++unit)
    {
        const auto isActive = static_cast<float> (heights[unit] > 0.0f);
        const auto byHeight = isActive * (byRatio * regression.signalToNoise[unit] + byTrust * regression.trust[unit]);
        for (int column = 0; column < columns; ++column)
            gradient.hidden[unit][column] += byHeight * example.features[column];
    }
}

PriorRegression descend (std::span<const Example> examples, Random& random)
{
    Coefficients values {}, meanSlope {}, meanSquare {};
    for (auto& value : values)
        value = static_cast<float> (between (random, -0.3, 0.3));

    for (int step = 1; step <= stepCount; ++step)
    {
        const auto regression = std::bit_cast<PriorRegression> (values);
        PriorRegression gradient;
        for (const auto& example : examples.subspan (random() % (examples.size() - batchSize), batchSize))
            addGradient (regression, example, gradient);

        const auto slopes = std::bit_cast<Coefficients> (gradient);
        const auto progress = static_cast<float> (step) / stepCount;
        const auto stepSize = peakStepSize * (1.0f - progress) * std::min (1.0f, 50.0f * progress);
        for (std::size_t index = 0; index < values.size(); ++index)
        {
            meanSlope[index] += 0.1f * (slopes[index] - meanSlope[index]);
            meanSquare[index] += 0.01f * (slopes[index] * slopes[index] - meanSquare[index]);
            values[index] -= stepSize * meanSlope[index] / (std::sqrt (meanSquare[index]) + 1e-20f);
        }
    }
    return std::bit_cast<PriorRegression> (values);
}
} // namespace

PriorRegression fitRegression (std::vector<Example> examples, Random& random)
{
    const auto basis = whiten (examples);
    auto regression = descend (examples, random);
    for (auto& unit : regression.hidden)
    {
        Row original {};
        for (int column = 0; column < columns; ++column)
            for (int term = 0; term < columns; ++term)
                original[term] += unit[column] * basis[column][term];
        unit = original;
    }

    return regression;
}
} // namespace sincere::fitting
