#include "Handoff/TimelineClock.h"

namespace sincere
{
void TimelineClock::restart() noexcept
{
    if (state != State::rolling)
        nextPosition = 0;
    lastReport.position.reset();
}

TimelineClock::Reading TimelineClock::nextBlock (const Transport& transport, int samples, int latencySamples) noexcept
{
    if (transport.position)
    {
        const auto repeats = transport.position == lastReport.position;
        hostHasMoved |= lastReport.position && ! repeats;

        if (repeats && ! transport.isPlaying)
        {
            state = State::stopped;
        }
        else if (repeats && lastReport.isPlaying && reportIsFresh)
        {
            // Some hosts give one position for all the parts of a block, and Audacity gives 0 for ever.
            state = hostHasMoved ? State::rolling : State::untimed;
        }
        else
        {
            // A host that rolls in early, to make up for latency, moves its position before it says that it is playing.
            state = State::rolling;
            nextPosition = *transport.position + (transport.followsOutput ? latencySamples : 0);
        }
        lastReport = transport;
    }
    else if (state == State::rolling && ! lastReport.isPlaying)
    {
        state = State::stopped;
    }
    reportIsFresh = transport.position.has_value();

    const Reading reading { nextPosition, state };
    nextPosition += samples;
    return reading;
}
} // namespace sincere
