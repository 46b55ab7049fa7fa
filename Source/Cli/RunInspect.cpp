#include "Cli/RunInspect.h"

#include "Bounce/Bounce.h"
#include "Cli/BouncePaths.h"
#include "Cli/BouncePlotting.h"
#include "Cli/Console.h"
#include "Cli/InspectionReport.h"
#include "Files/FileError.h"
#include "Files/Text.h"

#include <iostream>

namespace sincere
{
void runInspect (const BounceArguments& arguments, bool asJson)
{
    BounceJob common { .replace = arguments.force,
                       .reading = { arguments.salvage ? DamagedFile::salvage : DamagedFile::refuse, arguments.track },
                       .threads = arguments.jobs };
    if (arguments.plot)
        enablePlotting (common);
    auto jobs = batchJobs (arguments, common);
    for (auto& job : jobs)
        job.output.clear();
    const auto collisions = collisionsAmong (jobs);

    std::vector<InspectedFile> files;
    for (auto& job : jobs)
    {
        auto& file = files.emplace_back (InspectedFile { pathText (job.input) });
        try
        {
            file.inspection = inspect (job.input, ProgressLine().callback(), job.reading, job.threads);
            file.inspection->info.metadata.survey.chunks.clear();
            auto& options = file.inspection->options;
            if (arguments.track > 1 && ! options.empty())
                options.insert (options.end(), { "--track", textOf (arguments.track) });
            if (arguments.salvage && ! options.empty())
                options.emplace_back ("--salvage");

            // A decoded track stays on the disk for as long as it is held.
            const auto heldForPlot = std::move (file.inspection->info.track);
            if (! asJson)
                std::cout << (files.size() > 1 ? "\n" : "") << inspectionAsText (file.name, *file.inspection)
                          << std::flush;

            job.settings = file.inspection->suggestion;
            if (const auto& collision = collisions[files.size() - 1]; ! collision.empty())
                throw std::runtime_error (collision);
            if (arguments.plot)
                plotBounce (job, ProgressLine().callback());
        }
        catch (const std::exception& error)
        {
            file.failure = error.what();
            if (jobs.size() > 1)
                tell (file.failure);
        }
    }

    if (asJson)
        std::cout << inspectionsAsJson (files);
    if (! std::cout.flush())
        throw std::runtime_error ("standard output cannot be written");
    if (const auto failures = std::ranges::count_if (files, [] (const auto& file) { return ! file.failure.empty(); });
        failures > 0)
        throw std::runtime_error (files.size() == 1 ? files.front().failure
                                                    : textOf (failures, " of ", files.size(), " files failed"));
}
} // namespace sincere
