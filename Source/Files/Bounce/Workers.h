#pragma once

#include <cstddef>
#include <functional>

namespace sincere
{
/// The number asked for, or for zero the number of cores.
std::size_t workersOrCores (int asked) noexcept;

/// Calls `work` for each index below `count`, on the caller's thread and others. Passes on an exception.
void forEachInParallel (std::size_t count, std::size_t workers, const std::function<void (std::size_t)>& work);
} // namespace sincere
