#include "Files/Bounce/Workers.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace sincere
{
std::size_t workersOrCores (int asked) noexcept
{
    return asked > 0 ? static_cast<std::size_t> (asked) : std::max (std::thread::hardware_concurrency(), 1u);
}

void forEachInParallel (std::size_t count, std::size_t workers, const std::function<void (std::size_t)>& work)
{
    std::atomic<std::size_t> next { 0 };
    const auto takeTurns = [&]
    {
        for (auto index = next++; index < count; index = next++)
            work (index);
    };

    std::vector<std::future<void>> others;
    for (std::size_t worker = 1; worker < std::min (workers, count); ++worker)
        others.push_back (std::async (std::launch::async, takeTurns));
    takeTurns();
    for (auto& other : others)
        other.get();
}
} // namespace sincere
