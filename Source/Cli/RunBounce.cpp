#include "Bounce/Bounce.h"
#include "Bounce/BouncePlan.h"
#include "Cli/BouncePaths.h"
#include "Cli/BouncePlotting.h"
#include "Cli/BounceSettings.h"
#include "Cli/Console.h"
#include "Engine/Controls/Controls.h"
#include "Files/Paths.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
void tellResult (const BounceJob& job, const BounceResult& result)
{
    const auto name = pathText (job.input) + ": ";
    if (! result.found.empty())
        tell (name + result.found);
    else if (result.wasIdle)
        tell (name
              + "these options give nothing to do; add --repair, --noise, --hum or a --band narrower than the file's");
    else if (! job.labelsFile.empty())
        tell (name + "the labels are empty, because nothing is looked for without --repair");
    if (! result.takenOff.empty())
        tell (name + result.takenOff);
    for (const auto& note : result.notes)
        tell (name + note);
}

/// For those who want a batch's files to keep their balance and format. Empty if all fitted.
std::string adviceOnGain (const Settings& settings, const std::vector<BatchOutcome>& outcomes)
{
    std::int64_t tooLoud = 0;
    double excessDb = 0.0;
    for (const auto& outcome : outcomes)
    {
        tooLoud += outcome.result.excessDb > 0.0 ? 1 : 0;
        excessDb = std::max (excessDb, outcome.result.excessDb);
    }
    if (tooLoud == 0)
        return {};

    // In tenths of a decibel, with a margin for the engine's rounding.
    constexpr double marginDb = 0.001;
    const auto gainDb = std::floor (10.0 * (settings.gainDb - excessDb - marginDb)) / 10.0;
    const auto isWithinReach = gainDb >= controlWithId ("gain").minimum && ! settings.bypass;
    return textOf ("; ", tooLoud, tooLoud == 1 ? " was" : " were", " too loud")
           + (isWithinReach ? textOf (", and --gain ", gainDb, " would fit them all") : "");
}

void runBatch (const std::vector<BounceJob>& jobs, int workers)
{
    const auto outcomes = bounceAll (jobs, workers, ProgressLine().callback());
    std::int64_t failures = 0;
    for (std::size_t index = 0; index < jobs.size(); ++index)
    {
        const auto& outcome = outcomes[index];
        failures += outcome.failure.empty() ? 0 : 1;
        if (outcome.failure.empty())
            tellResult (jobs[index], outcome.result);
        else
            tell (outcome.failure);
    }

    const auto summary =
        textOf ("bounced ", std::ssize (jobs) - failures, " of ", counted (std::ssize (jobs), "file"),
                failures > 0 ? textOf ("; ", failures, " failed") : "", adviceOnGain (jobs.front().settings, outcomes));
    if (failures > 0)
        throw std::runtime_error (summary);
    tell (summary);
}
} // namespace

void runBounce (const BounceArguments& arguments)
{
    auto common = jobWithoutFiles (arguments);
    checkSettings (common);
    if (arguments.plot)
        enablePlotting (common);

    if (arguments.outputFolder)
    {
        runBatch (batchJobs (arguments, common), arguments.jobs);
    }
    else
    {
        const auto job = singleJob (arguments, common);
        const auto result = bounce (job, ProgressLine().callback());
        tellResult (job, result);
    }
    for (const auto& line : idleOptions (arguments, common.settings))
        tell (line);
}
} // namespace sincere
