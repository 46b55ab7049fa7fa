#include "Handoff/TimelineClock.h"
#include "Support/Catch.h"

#include <vector>

namespace sincere
{
namespace
{
struct TimedBlock
{
    Transport transport;
    std::int64_t position;
    TimelineClock::State state;
};

/// Blocks of 100 samples, through a latency of 250.
void checkReadings (TimelineClock& clock, const std::vector<TimedBlock>& blocks)
{
    for (const auto& block : blocks)
    {
        CAPTURE (&block - blocks.data());
        const auto reading = clock.nextBlock (block.transport, 100, 250);
        CHECK (reading.position == block.position);
        CHECK (reading.state == block.state);
    }
}
} // namespace

TEST_CASE ("The clock follows a host that moves, and runs on where it does not")
{
    using enum TimelineClock::State;
    TimelineClock clock;

    SECTION ("a host that gives no position")
    {
        checkReadings (clock, { { {}, 0, untimed }, { {}, 100, untimed } });
        clock.restart();
        checkReadings (clock, { { {}, 0, untimed } });
    }
    SECTION ("a host that always plays at 0")
    {
        for (int pass = 0; pass < 2; ++pass, clock.restart())
            checkReadings (
                clock, { { { 0, true }, 0, rolling }, { { 0, true }, 100, untimed }, { { 0, true }, 200, untimed } });
    }
    SECTION ("a host that gives one position for two blocks")
    {
        checkReadings (clock, { { { 0, true }, 0, rolling },
                                { { 0, true }, 100, untimed },
                                { { 200, true }, 200, rolling },
                                { { 200, true }, 300, rolling } });
    }
    SECTION ("playing from where the transport stood")
    {
        checkReadings (
            clock, { { { 70, false }, 70, rolling }, { { 70, false }, 170, stopped }, { { 70, true }, 70, rolling } });
    }
    SECTION ("rolling in from before zero")
    {
        checkReadings (clock, { { { -250, false, true }, 0, rolling },
                                { { -150, false, true }, 100, rolling },
                                { { -50, true, true }, 200, rolling } });
    }
    SECTION ("a loop in a host that speaks only when it jumps")
    {
        checkReadings (clock, { { { 70, true }, 70, rolling }, { {}, 170, rolling }, { { 70, true }, 70, rolling } });
    }
    SECTION ("a reset of which such a host says nothing")
    {
        checkReadings (clock, { { { 70, true }, 70, rolling } });
        clock.restart();
        checkReadings (clock, { { {}, 170, rolling }, { { 270, false }, 270, rolling }, { {}, 370, stopped } });
        clock.restart();
        checkReadings (clock, { { {}, 0, stopped } });
    }
}
} // namespace sincere
