#include "Files/Bounce/Bounce.h"

#include "Files/Bounce/BounceRun.h"
#include "Files/Bounce/Collisions.h"
#include "Files/Bounce/Workers.h"
#include "Files/FileError.h"

#include <mutex>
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

BounceResult bounce (const BounceJob& job, const BounceProgress& progress)
{
    if (const auto collision = collisionsAmong ({ &job, 1 }).front(); ! collision.empty())
        throw std::runtime_error (collision);
    return BounceRun (job).run (progress);
}

std::vector<BatchOutcome> bounceAll (std::vector<BounceJob> jobs, int workers, const BounceProgress& progress)
{
    const auto threads = workersOrCores (workers);
    const auto collisions = collisionsAmong (jobs);
    std::vector<BatchOutcome> outcomes (jobs.size());
    BatchProgress total (jobs.size(), progress);

    const auto attempt = [&] (std::size_t index)
    {
        auto& job = jobs[index];
        job.threads = static_cast<int> (std::max<std::size_t> (threads / jobs.size(), 1));
        if (collisions[index].empty())
            outcomes[index] = outcomeOf (job, [&] (double share) { return total.report (index, share); });
        else
            outcomes[index].failure = pathText (job.input) + ": " + collisions[index];
        total.report (index, 1.0);
    };
    forEachInParallel (jobs.size(), threads, attempt);
    return outcomes;
}
} // namespace sincere
