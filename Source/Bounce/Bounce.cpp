#include "Bounce/Bounce.h"

#include "Bounce/BounceRun.h"
#include "Bounce/Cores.h"
#include "Files/Collisions.h"
#include "Files/Paths.h"

#include <mutex>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <utility>

namespace sincere
{
namespace
{
/// Sums the progress of a batch's jobs, from any thread.
class BatchProgress
{
public:
    BatchProgress (std::size_t jobs, const BounceProgress& onProgress) : progress (onProgress), shares (jobs) {}

    /// False once the batch is cancelled.
    bool report (std::size_t job, double share)
    {
        const std::scoped_lock lock (reporting);
        totalShare += share - std::exchange (shares[job], share);
        cancelled = cancelled || (progress && ! progress (totalShare / static_cast<double> (shares.size())));
        return ! cancelled;
    }

private:
    const BounceProgress& progress;
    std::mutex reporting;
    std::vector<double> shares;
    double totalShare = 0.0;
    bool cancelled = false;
};

JobFiles filesOf (const BounceJob& job)
{
    return { job.filesRead(), job.filesWritten() };
}

BatchOutcome outcomeOf (const BounceJob& job, const BounceProgress& progress)
{
    try
    {
        return { BounceRun (job).run (progress) };
    }
    catch (const BounceCancelled&)
    {
        throw;
    }
    catch (const std::exception& error)
    {
        return { .failure = error.what() };
    }
}
} // namespace

WhileWaiting progressHeldAt (BounceProgress progress, double share)
{
    return [own = std::move (progress), share]
    {
        if (own && ! own (share))
            throw BounceCancelled();
    };
}

std::vector<std::string> collisionsAmong (const std::vector<BounceJob>& jobs)
{
    std::vector<JobFiles> files (jobs.size());
    std::ranges::transform (jobs, files.begin(), filesOf);
    return collisionsAmong (files);
}

BounceResult bounce (const BounceJob& job, const BounceProgress& progress)
{
    requireNoCollision (filesOf (job));
    return BounceRun (job).run (progress);
}

std::vector<BatchOutcome> bounceAll (std::vector<BounceJob> jobs, int workers, const BounceProgress& progress)
{
    const auto threads = coresWithin (workers);
    const auto collisions = collisionsAmong (jobs);
    std::vector<BatchOutcome> outcomes (jobs.size());
    BatchProgress total (jobs.size(), progress);

    const auto attempt = [&] (std::size_t index)
    {
        auto& job = jobs[index];
        job.threads = static_cast<int> (std::max<std::ptrdiff_t> (threads / std::ssize (jobs), 1));
        if (collisions[index].empty())
            outcomes[index] = outcomeOf (job, [&] (double share) { return total.report (index, share); });
        else
            outcomes[index].failure = pathText (job.input) + ": " + collisions[index];
        total.report (index, 1.0);
    };
    tbb::task_arena (threads).execute (
        [&] { tbb::parallel_for (std::size_t { 0 }, jobs.size(), attempt, tbb::simple_partitioner()); });
    return outcomes;
}
} // namespace sincere
