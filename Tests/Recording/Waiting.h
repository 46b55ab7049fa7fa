#pragma once

#include "Support/Catch.h"

#include <thread>

namespace sincere::test
{
/// For another thread's work. The limit is only there so that a hang ends.
template <typename Condition>
void waitUntil (Condition isDone)
{
    constexpr int mostWaits = 60000;
    for (int waits = 0; ! isDone(); ++waits)
    {
        if (waits == mostWaits)
            FAIL ("waited in vain");
        std::this_thread::sleep_for (std::chrono::milliseconds (2));
    }
}
} // namespace sincere::test
