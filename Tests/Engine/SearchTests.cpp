#include "Engine/Dsp/Search.h"
#include "Fixtures.h"

#include <numeric>

namespace sincere::test
{
TEST_CASE ("Searches by whole vectors find what plain ones do, at every length and place")
{
    const auto values = seededNoise (5 * searchLanes, 1);
    for (std::ptrdiff_t count = 0; count <= std::ssize (values); ++count)
        for (std::ptrdiff_t place = 0; place <= count; ++place)
        {
            constexpr auto planted = 100.0f;
            const auto valueAt = [&] (std::ptrdiff_t n) { return n == place ? planted : values.at (n); };
            const auto plain = std::accumulate (values.begin(), values.begin() + count, 0.0f,
                                                [] (float a, float b) { return std::max (a, b); });
            REQUIRE (largestValue (count, valueAt) == (place < count ? planted : plain));
            REQUIRE (findFirst (place / 3, count, [&] (std::ptrdiff_t n) { return n >= place; }) == place);
        }
}
} // namespace sincere::test
