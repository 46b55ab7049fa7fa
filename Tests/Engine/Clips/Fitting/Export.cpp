// The engine's own TopSet for ctypes, so that the network is fitted on exactly what it will be given.
#include "Engine/Repair/Detectors/Clips/TopSet.h"

using namespace sincere;

/// For each verdict that is due: the position, level and droop; and a row of `TopSet::mostTops` features and positions
/// of tops, whose unused end is left as it was. Fills in the running integral too. Returns the number of verdicts.
extern "C" [[gnu::visibility ("default")]] int railFeatures (double rateHz, const float* samples, int length,
                                                             float* fits, TopFeatures* features, int* positions,
                                                             float* integrals)
{
    TopSet set ({ rateHz });
    std::ptrdiff_t verdicts = 0;
    for (int n = 0; n < length; ++n)
    {
        const auto isDue = set.push ({ samples + n, 1 });
        integrals[n] = static_cast<float> (set.integrator().latest());
        if (! isDue)
            continue;

        fits = std::ranges::copy (std::array { static_cast<float> (n), set.level(), set.droop() }, fits).out;
        std::ranges::copy (set.features(), features + verdicts * TopSet::mostTops);
        std::ranges::transform (set.tops(), positions + verdicts * TopSet::mostTops,
                                [] (const Top& top) { return static_cast<int> (top.core.start + top.core.end) / 2; });
        ++verdicts;
    }
    return static_cast<int> (verdicts);
}
