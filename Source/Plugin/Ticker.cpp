#include "Plugin/Ticker.h"

#include <juce_events/juce_events.h>

#include <mutex>

namespace sincere
{
struct Ticker::Shared
{
    /// Recursive, because a host that the action calls may run the message loop.
    std::recursive_mutex mutex;
    std::function<void()> action;

    /// False once the Ticker has gone.
    bool run()
    {
        const std::scoped_lock lock (mutex);
        if (! action)
            return false;
        action();
        return true;
    }
};

/// Outlives its Ticker until the next tick, or until JUCE shuts down.
class Ticker::Clock final : public juce::Timer, private juce::DeletedAtShutdown
{
public:
    explicit Clock (std::shared_ptr<Shared> ticked) : shared (std::move (ticked)) {}
    ~Clock() override { stopTimer(); }

private:
    void timerCallback() override
    {
        if (! shared->run())
            delete this;
    }

    std::shared_ptr<Shared> shared;
};

Ticker::Ticker (int intervalMs, std::function<void()> action) : shared (std::make_shared<Shared>())
{
    shared->action = std::move (action);
    (new Clock (shared))->startTimer (intervalMs);
}

Ticker::~Ticker()
{
    const std::scoped_lock lock (shared->mutex);
    shared->action = nullptr;
}
} // namespace sincere
