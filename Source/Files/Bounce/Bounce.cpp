#include "Files/Bounce/Bounce.h"

#include "Files/Bounce/BounceRun.h"
#include "Files/Bounce/Workers.h"
#include "Files/FileError.h"
#include "Files/Text.h"

#include <mutex>
#include <set>
#include <utility>

namespace sincere
{
namespace
{
class Batch
{
public:
    Batch (std::vector<BounceJob> wanted, int workerCount, const BounceProgress& onProgress)
        : jobs (std::move (wanted)), workers (workersOrCores (workerCount)), progress (onProgress),
          outcomes (jobs.size()), waiting (jobs.size()), shares (jobs.size())
    {
        for (auto& job : jobs)
            job.threads = static_cast<int> (std::max<std::size_t> (workers / jobs.size(), 1));
    }

    std::vector<BatchOutcome> run()
    {
        refuseCollisions();
        forEachJob ([this] (std::size_t index) { bounceOrHold (index); });

        float gain = 1.0f;
        for (const auto& held : waiting)
            gain = std::min (gain, held ? held->gainToFit() : 1.0f);
        if (gain < 1.0f)
            forEachJob ([this, gain] (std::size_t index) { finishTurnedDown (index, gain); });
        return std::move (outcomes);
    }

private:
    void refuseCollisions()
    {
        std::set<std::filesystem::path> inputs;
        for (const auto& job : jobs)
            inputs.insert ({ resolvedPath (job.input), resolvedPath (job.missingFile) });

        // Many disks ignore case.
        std::map<std::string, std::size_t> writers;
        for (std::size_t index = 0; index < jobs.size(); ++index)
            for (const auto& path : outputsOf (jobs[index]))
            {
                const auto resolved = resolvedPath (path);
                const auto first = writers.emplace (upperCased (pathText (resolved)), index).first->second;
                const auto cause = inputs.contains (resolved) ? "is an input, and an input is never replaced"
                                   : first != index ? "is already the output for " + pathText (jobs[first].input)
                                                    : "";
                if (! cause.empty())
                    outcomes[index].failure = textOf (pathText (jobs[index].input), ": ", pathText (path), ' ', cause);
            }
    }

    void forEachJob (const std::function<void (std::size_t)>& step)
    {
        const auto attempt = [&] (std::size_t index)
        {
            try
            {
                if (outcomes[index].failure.empty())
                    step (index);
            }
            catch (const BounceCancelled&)
            {
                throw;
            }
            catch (const std::exception& error)
            {
                outcomes[index].failure = error.what();
                waiting[index].reset();
            }
            reportShare (index, 1.0);
        };
        forEachInParallel (jobs.size(), workers, attempt);
    }

    void startRun (std::size_t index, bool gainWillFollow)
    {
        waiting[index] = std::make_unique<BounceRun> (jobs[index]);
        waiting[index]->render ([this, index] (double share) { return reportShare (index, share); }, gainWillFollow);
    }

    void finishRun (std::size_t index, float gain)
    {
        outcomes[index].result = waiting[index]->finish (gain);
        waiting[index].reset();
    }

    void bounceOrHold (std::size_t index)
    {
        startRun (index, false);
        if (waiting[index]->gainToFit() == 1.0f)
            finishRun (index, 1.0f);
    }

    /// Results that fitted were finished at once, so that an interrupted batch keeps them. They are now redone.
    void finishTurnedDown (std::size_t index, float gain)
    {
        if (! waiting[index])
        {
            jobs[index].replace = true;
            startRun (index, true);
        }
        finishRun (index, gain);
    }

    bool reportShare (std::size_t index, double share)
    {
        const std::scoped_lock lock (reporting);
        totalShare += share - std::exchange (shares[index], share);
        cancelled = cancelled || (progress && ! progress (totalShare / static_cast<double> (jobs.size())));
        return ! cancelled;
    }

    std::vector<BounceJob> jobs;
    std::size_t workers;
    const BounceProgress& progress;
    std::vector<BatchOutcome> outcomes;
    std::vector<std::unique_ptr<BounceRun>> waiting;

    std::mutex reporting;
    std::vector<double> shares;
    double totalShare = 0.0;
    bool cancelled = false;
};
} // namespace

BounceResult bounce (const BounceJob& job, const BounceProgress& progress)
{
    BounceRun run (job);
    run.render (progress, false);
    return run.finish (run.gainToFit());
}

std::vector<BatchOutcome> bounceAll (std::vector<BounceJob> jobs, int workers, const BounceProgress& progress)
{
    return Batch (std::move (jobs), workers, progress).run();
}
} // namespace sincere
