#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sincere::gp
{
/// Noisy values at rising, distinct times. One of weight w stands for w readings: its noise variance is divided by w.
struct Observations
{
    Observations() = default;

    /// Takes any order, leaves out NaN values and merges readings that share a time. If those never differ, they
    /// count once. Readings of unequal precision take weights: their inverse variances, scaled so that the median is 1.
    Observations (std::span<const double> times, std::span<const double> values, std::span<const double> weights = {});

    size_t size() const { return times.size(); }
    double duration() const { return times.back() - times.front(); }
    double totalWeight() const;

    void append (double time, double value, double weight);
    Observations slice (size_t begin, size_t end) const;

    std::vector<double> times, values, weights;

    /// What merging took out, which tells of the noise alone: a sum of squares and its degrees of freedom.
    double scatter = 0.0, scatterCount = 0.0;
};

/// The indices that put the times in rising order.
std::vector<size_t> risingOrder (std::span<const double> times);
} // namespace sincere::gp
