#pragma once

#include "Engine/Repair/Clicks/ClickHistory.h"
#include "Engine/Repair/Clicks/ClickNetworks.h"
#include "Engine/Repair/Clicks/ClickRefiner.h"
#include "Engine/Repair/Clicks/ThumpSolver.h"
#include "Engine/Repair/Solvers/Posterior.h"

namespace sincere
{
/// Finds one channel's clicks and takes them out. Unlike other damage, a click is told from the programme by how well
/// its repair turns out, and hides the next until it is gone, so finding and solving are one job.
///
/// A leap in the prediction error raises the alarm. A network estimates the noise there, its posterior follows, and a
/// second network decides whether to subtract it. Later the click is solved again, and its thump is looked for. The
/// work in a step is bounded. Only the constructor allocates.
class Declicker
{
public:
    Declicker (ScanFormat, int channelIndex, const ClickNetworks::Weights& = fittedClickWeights);
    virtual ~Declicker() = default;
    Declicker (Declicker&&) = default;

    /// Once a step, after the detectors of other damage. The client must take each answer into the region.
    void process (Region&, const Settings&, PosteriorClient&) noexcept;
    void reset() noexcept;

protected:
    /// The fitting program takes its examples here, with their onsets, and may put its own answers.
    virtual float review (float logOdds, std::int64_t, Click&, const ClickSurvey&, const ShortPrior&) noexcept
    {
        return logOdds;
    }

private:
    struct Verdict
    {
        bool isRepaired;
        int samplesToNextSuspect;
    };

    void findAlarms (const Region::Channel&, SampleRange) noexcept;
    void refit (const Region::Channel&, std::int64_t end) noexcept;
    void followLevel() noexcept;
    Verdict examine (Region&, std::int64_t onset, const Settings&, PosteriorClient&) noexcept;
    void repair (Region&, PosteriorClient&) noexcept;
    bool solve() noexcept;
    void findMean() noexcept;
    void subtract (Region&, const Click&, std::span<const double> excess, PosteriorClient&) noexcept;
    void refineOldest (Region&, PosteriorClient&) noexcept;
    void removeThump (Region&, PosteriorClient&) noexcept;

    ScanFormat format;
    int index, freshSamples, idleSamples;
    double levelShare;
    ShortPrior prior;
    ClickSurvey survey;
    ClickHistory history;
    ClickNetworks networks;
    BandedPosterior banded;
    ClickRefiner refiner;
    ThumpSolver thumps;
    Click click;
    Posterior answer;
    Buffer<double> samples, errors, alarms, changes;
    Buffer<float> recent, thump;

    /// A ring of the clicks that wait for their second answer.
    std::vector<Click> waiting;
    std::size_t queued = 0, refined = 0;

    /// The recent mean of the squared prediction error.
    double level = 0.0;

    static constexpr auto neverFitted = std::numeric_limits<std::int64_t>::min();
    std::int64_t cursor = 0, fitEnd = neverFitted;
};
} // namespace sincere
