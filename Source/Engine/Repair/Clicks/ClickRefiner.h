#pragma once

#include "Engine/Repair/Clicks/ClickSurvey.h"
#include "Engine/Repair/Solvers/Autoregressive/Autoregression.h"
#include "Engine/Repair/Solvers/Autoregressive/CensoredGaussian.h"

namespace sincere
{
/// Solves a click again under an autoregression that is long enough to resolve partials, and that is learnt from the
/// audio as repaired so far. Only the constructor allocates.
class ClickRefiner
{
public:
    /// The solve is dense, so a click with more samples keeps its first answer.
    static constexpr int mostSamples = 192;

    ClickRefiner (ScanFormat, const ClickSurvey&);
    void reset() noexcept;

    /// Once a step, until it is true: waits for the audio after the click, and learns the prior a little at a time.
    /// With too little look-ahead it does without the first, and all at once. `audio` has the first answers taken out.
    bool prepare (const Ring<float>& audio, std::int64_t end, const Click&) noexcept;

    /// The audio that the second answer will rest on.
    SampleRange context() const noexcept { return used; }

    /// Updates the click's posterior, and writes what more is to be subtracted. False if the first answer was so rough
    /// that it has spoilt the prior: then prepare and refine once more.
    bool refine (const Ring<float>& audio, Click&, std::span<double> changes) noexcept;

private:
    bool canWait;
    int order, usualSamples, longestClickSamples, unjudgedSamples;
    BurgFit fit;
    Autoregression model;
    CensoredGaussian gaussian;
    Buffer<double> samples, errors, information;
    SampleRange used;
    std::int64_t fitEnd = 0;
    bool isFitting = false, isRepeating = false;
};
} // namespace sincere
