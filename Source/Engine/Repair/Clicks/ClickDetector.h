#pragma once

#include "Engine/Repair/Clicks/ClickJudge.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Watches the prediction error of the recent past for a sudden rise, and has ClickJudge look at each one.
class ClickDetector final : public RepairStep
{
public:
    explicit ClickDetector (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    void findErrors (SampleRange) noexcept;
    void followLevel() noexcept;
    std::int64_t examine (Track&, std::int64_t onset, double sensitivity) noexcept;

    int tickSamples, refitSamples;
    double samplesPerMs, levelShare;
    ShortPrior prior;
    ClickJudge judge;

    /// The input less the clicks found so far. A click left in would blind the prior to the next one.
    Ring<float> cleaned;
    Buffer<double> samples, errors;

    /// The recent mean of the squared prediction error.
    double level = 0.0;
    /// A fading count of the clicks that were beyond doubt, as of the latest suspect.
    double recentClicks = 0.0;
    std::int64_t latestSuspect = 0, cursor = 0, refitAt = 0, copiedEnd = 0;
};
} // namespace sincere
