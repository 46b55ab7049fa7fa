#pragma once

#include "Bounce/BounceJob.h"

#include <atomic>
#include <future>

namespace sincere
{
/// The command line's bounce, on another thread. Destroying the task cancels it.
class BounceTask
{
public:
    /// With the session's sound and marked ranges, in the `whole` window and never bypassed.
    BounceTask (const Session&, const std::filesystem::path& input, const std::filesystem::path& output, bool replace);
    ~BounceTask() { cancel(); }

    double progress() const noexcept { return done; }
    void cancel() noexcept { cancelled = true; }

    struct Outcome
    {
        std::string message;
        bool failed = false;
    };

    /// Empty until the bounce has ended.
    std::optional<Outcome> outcome() const;

private:
    Outcome run (const BounceJob&);

    std::atomic<double> done { 0.0 };
    std::atomic<bool> cancelled { false };

    /// Last, so that it waits for the thread before the rest is destroyed.
    std::shared_future<Outcome> result;
};
} // namespace sincere
