#pragma once

#include "Engine/Repair/Clicks/ClickHistory.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Watches the prediction error of the recent past for a sudden rise, has ClickJudge and ClickHistory measure each
/// one, and marks those that the network takes for clicks.
class ClickDetector : public RepairStep
{
public:
    explicit ClickDetector (const Timing&);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

protected:
    /// The fitting program puts its own answers here.
    virtual double logOddsOf (const ClickSuspect& suspect, const ClickJudge&) noexcept
    {
        return fittedClickNetwork.logOdds (suspect.features);
    }

private:
    void findErrors (SampleRange) noexcept;
    void followLevel() noexcept;
    std::int64_t examine (Track&, std::int64_t onset, double sensitivity) noexcept;

    int tickSamples, refitSamples;
    double levelShare;
    ShortPrior prior;
    ClickJudge judge;
    ClickHistory history;

    /// The input less the clicks found so far. A click left in would blind the prior to the next one.
    Ring<float> cleaned;
    Buffer<double> samples, errors;

    /// The recent mean of the squared prediction error.
    double level = 0.0;
    std::int64_t cursor = 0, refitAt = 0, copiedEnd = 0;
};
} // namespace sincere
