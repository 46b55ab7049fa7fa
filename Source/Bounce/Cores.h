#pragma once

#include <algorithm>
#include <oneapi/tbb/info.h>

namespace sincere
{
/// The number asked for, or for zero all, and never more than there are.
inline int coresWithin (int asked)
{
    const auto cores = tbb::info::default_concurrency();
    return asked > 0 ? std::min (asked, cores) : cores;
}
} // namespace sincere
