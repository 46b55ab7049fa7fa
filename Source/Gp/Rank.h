#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace sincere::gp
{
/// The value that sorting would put at this index.
inline double valueAtRank (std::vector<double> values, size_t rank)
{
    std::nth_element (values.begin(), values.begin() + static_cast<ptrdiff_t> (rank), values.end());
    return values[rank];
}
} // namespace sincere::gp
