#pragma once

#include "Gp/Likelihood.h"
#include "Gp/Periodogram.h"
#include "Gp/Training.h"

namespace sincere::gp
{
/// What training works from: the series less its trend, its periodogram, and the blocks whose likelihood it climbs.
class TrainingData
{
public:
    TrainingData (const Observations&, const Training&);

    /// Cuts the blocks anew for a signal that is known to lie in this band, so that they see more of it.
    void focusOn (Band);

    /// The standard error of a log variance that is estimated from a band of this width.
    double levelScale (double width) const;

    /// Whether a gap takes a twentieth of the record, as the seasons of an observatory do.
    bool hasLongGap() const { return 20.0 * longestGap > recordDuration; }

    int trendDegree;

private:
    TrainingData (const Observations&, const Observations& capped, const Training&);
    void measureBlocks();

    const Training& training;
    PolynomialFit trend;
    Observations residual;
    double cappedShare; ///< Of the total weight.

public:
    double variance;
    double resolvable; ///< The highest frequency that the times resolve.
    Periodogram periodogram;
    Band occupied;
    double frequencyLimit; ///< No model may reach higher.
    Likelihood likelihood;

    /// Of the blocks: the longest one's duration, all their durations, and the readings that they stand for.
    double blockDuration = 0.0, totalDuration = 0.0, readingCount = 0.0;
    double recordDuration, longestGap = 0.0;
    double meanNyquist; ///< Half the average rate of readings. White noise has the density of its variance over this.
};
} // namespace sincere::gp
