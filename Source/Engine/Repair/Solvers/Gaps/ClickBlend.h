#pragma once

#include "Engine/Repair/Solvers/Gaps/ToeplitzInverse.h"

namespace sincere
{
/// A click is added to the audio and does not replace it, so its samples still say something. This takes them as
/// observed through a burst of noise, white or low-pitched as the evidence prefers, whose envelope is learnt from
/// them. Only the constructor allocates.
class ClickBlend
{
public:
    explicit ClickBlend (int longestSpan);

    void start (int spanLength) noexcept;

    /// Adds to the weighted sum of the span's covariances as a gap.
    void addCovariance (const ToeplitzInverse&, double weight) noexcept;

    /// `excess` is the input less the mean as a gap; `scale` turns the sum of covariances into their mean.
    void setExcess (std::span<const double> excess, double scale) noexcept;

    /// Each step tries one colour of burst.
    void step() noexcept;
    bool isFinished() const noexcept { return coloursTried == colours; }
    Cost nextStepCost() const noexcept { return costOf (length) / colours; }
    static Cost costOf (int spanLength) noexcept;

    /// What to add to the mean as a gap.
    double correction (int n) const noexcept { return corrections[n]; }

private:
    static constexpr int colours = 2;

    void learnEnvelope (double correlation) noexcept;

    int length = 0, coloursTried = 0;
    double bestFit = 0.0;
    Buffer<double> covariance, total, excesses, surplus, envelope, decay, weights, corrections;
};
} // namespace sincere
