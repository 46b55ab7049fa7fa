#pragma once

#include "Bounce/BounceJob.h"

#include <atomic>
#include <future>

namespace sincere
{
/// A pass over a file on another thread, such as a bounce or an inspection. Destroying the task cancels it.
template <typename Result>
class BackgroundTask
{
public:
    explicit BackgroundTask (std::function<Result (const BounceProgress&)> work)
        : outcome (std::async (std::launch::async, [this, own = std::move (work)] { return run (own); }))
    {
    }

    ~BackgroundTask() { cancel(); }

    double progress() const noexcept { return done; }
    void cancel() noexcept { cancelled = true; }
    bool hasEnded() const { return outcome.wait_for (std::chrono::seconds (0)) == std::future_status::ready; }
    bool hasResult() const noexcept { return succeeded; }

    /// Waits for the end, and throws what the work threw.
    const Result& result() const { return outcome.get(); }

private:
    Result run (const std::function<Result (const BounceProgress&)>& work)
    {
        auto made = work (
            [this] (double share)
            {
                done = share;
                return ! cancelled;
            });
        succeeded = true;
        return made;
    }

    std::atomic<double> done { 0.0 };
    std::atomic<bool> cancelled { false }, succeeded { false };

    /// Last, so that it waits for the thread before the rest is destroyed.
    std::shared_future<Result> outcome;
};
} // namespace sincere
