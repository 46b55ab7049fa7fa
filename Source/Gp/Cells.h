#pragma once

#include "Gp/Observations.h"

/// Over a cell of little more than its shortest cycle, a band-limited signal is a polynomial of 16 terms to seven
/// digits. So however many times fall in a cell, 16 can stand in for them, going in and coming out.
namespace sincere::gp
{
/// Weighted observations that give the same posterior and likelihood for any signal below the frequency.
Observations condense (const Observations&, double highestFrequency);

/// Gives a band-limited function at many times from its values at fewer nodes.
class Interpolation
{
public:
    Interpolation (std::span<const double> times, double highestFrequency);

    const std::vector<double>& nodes() const { return nodeTimes; }
    std::vector<double> operator() (const double* valuesAtNodes) const;

private:
    std::vector<size_t> order, cellEnds;
    std::vector<double> sortedTimes, nodeTimes;
};
} // namespace sincere::gp
