#pragma once

#include <functional>
#include <memory>

namespace sincere
{
/// Calls a function on the message thread at intervals. Unlike a juce::Timer, it can be destroyed on any thread:
/// the destructor waits for a call that has begun, and none follows. On Linux JUCE runs a message thread of its own,
/// so that is how hosts destroy a plug-in.
class Ticker
{
public:
    Ticker (int intervalMs, std::function<void()> action);
    ~Ticker();

    Ticker (const Ticker&) = delete;
    Ticker& operator= (const Ticker&) = delete;

private:
    struct Shared;
    class Clock;

    std::shared_ptr<Shared> shared;
};
} // namespace sincere
