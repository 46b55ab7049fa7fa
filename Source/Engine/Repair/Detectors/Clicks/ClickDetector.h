#pragma once

#include "Engine/Repair/Detectors/Clicks/ClickHistory.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Watches the prediction error of the recent past for a sudden rise, has ClickJudge and ClickHistory measure each
/// one, and marks those that the network takes for clicks.
class ClickDetector
{
public:
    explicit ClickDetector (ScanFormat);
    virtual ~ClickDetector() = default;

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

protected:
    /// The fitting program puts its own answers here.
    virtual double logOddsOf (const ClickSuspect& suspect, const ClickJudge&) noexcept
    {
        return fittedClickNetwork.logOdds (suspect.features);
    }

private:
    void findErrors (SampleRange) noexcept;
    void followLevel() noexcept;
    std::int64_t examine (Scan&, std::int64_t onset, double sensitivity) noexcept;

    int stepSamples, refitSamples;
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
