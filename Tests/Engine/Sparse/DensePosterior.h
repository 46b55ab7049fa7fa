#pragma once

#include "Support/Signals.h"

#include <functional>
#include <memory>

namespace sincere::test
{
/// The covariance of two samples, by their positions.
using Covariance = std::function<double (int, int)>;

/// That of a process whose spectral level is `level` between two frequencies, in cycles a sample, and else zero.
Covariance sincCovariance (double lowCycles, double highCycles, double level);

/// Gaussian-process regression from the textbook's formula, on all the finite samples of a signal at once.
class DensePosterior
{
public:
    DensePosterior (const Signal& observed, const Covariance& ofSamples);
    ~DensePosterior();

    /// Of a process z at every position. `withSample (n, m)` is the covariance of z at n with the sample at m.
    Signal mean (const Covariance& withSample) const;

    /// The same when the samples from `horizon (n)` on have not yet arrived.
    Signal meanSoFar (const Covariance& withSample, const std::function<int (int)>& horizon) const;

    double variance (int position, double priorVariance, const Covariance& withSample) const;

private:
    struct Solved;
    std::unique_ptr<Solved> solved;
};
} // namespace sincere::test
