#include "Gp/Observations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace sincere::gp
{
Observations::Observations (std::span<const double> anyTimes, std::span<const double> anyValues,
                            std::span<const double> anyWeights)
{
    if (anyTimes.size() != anyValues.size())
        throw std::invalid_argument ("There must be as many times as values");
    if (! anyWeights.empty() && anyWeights.size() != anyValues.size())
        throw std::invalid_argument ("There must be as many weights as values");

    std::vector<double> firstWeights;
    for (const auto i : risingOrder (anyTimes))
    {
        const double value = anyValues[i];
        if (std::isnan (value))
            continue;
        if (std::isinf (value))
            throw std::invalid_argument ("A value is infinite");
        const double weight = anyWeights.empty() ? 1.0 : anyWeights[i];
        if (! std::isnormal (weight) || weight < 0.0)
            throw std::invalid_argument ("A weight is not a number above 0");

        if (times.empty() || anyTimes[i] != times.back())
        {
            append (anyTimes[i], value, weight);
            firstWeights.push_back (weight);
            continue;
        }

        const double difference = value - values.back();
        weights.back() += weight;
        values.back() += weight * difference / weights.back();
        scatter += weight * difference * (value - values.back());
        scatterCount += 1.0;
    }

    if (times.empty())
        throw std::invalid_argument ("Every value is missing");

    // Repeats that never differ are copies of a row. Taken as new readings, they would prove that there is no noise.
    if (scatter == 0.0)
    {
        weights = std::move (firstWeights);
        scatterCount = 0.0;
    }
}

double Observations::totalWeight() const
{
    return std::accumulate (weights.begin(), weights.end(), 0.0);
}

void Observations::append (double time, double value, double weight)
{
    times.push_back (time);
    values.push_back (value);
    weights.push_back (weight);
}

Observations Observations::slice (size_t begin, size_t end) const
{
    Observations part;
    for (auto i = begin; i < end; ++i)
        part.append (times[i], values[i], weights[i]);
    return part;
}

std::vector<size_t> risingOrder (std::span<const double> times)
{
    if (! std::all_of (times.begin(), times.end(), [] (double time) { return std::isfinite (time); }))
        throw std::invalid_argument ("A time is not a finite number");

    std::vector<size_t> order (times.size());
    std::iota (order.begin(), order.end(), size_t { 0 });
    if (! std::is_sorted (times.begin(), times.end()))
        std::stable_sort (order.begin(), order.end(), [&] (size_t a, size_t b) { return times[a] < times[b]; });
    return order;
}
} // namespace sincere::gp
