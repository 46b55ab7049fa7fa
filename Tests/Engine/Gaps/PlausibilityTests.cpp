#include "Engine/Fixtures.h"
#include "Engine/Regions.h"
#include "Engine/Repair/Plausibility.h"

namespace sincere::test
{
namespace
{
constexpr SampleRange judgedRun { 4800, 4920 };
constexpr auto notANumber = std::numeric_limits<float>::quiet_NaN();

/// The judged run is its half cycle above zero.
Signal judgedTone (double amplitude)
{
    return tone (9600, 200.0, 48000.0, amplitude);
}

bool isAdmitted (const Region& region, const Signal& repair, double variance = 1e-4)
{
    Posterior posterior (static_cast<int> (judgedRun.length()));
    posterior.start (judgedRun);
    for (auto position = judgedRun.start; position < judgedRun.end; ++position)
        posterior.set (position, repair[position], variance);
    return Plausibility (region, 0, posterior, 4800).admits (judgedRun);
}
} // namespace

TEST_CASE ("A repair of a gap may be neither much louder nor much rougher than the audio around it")
{
    const auto level = GENERATE (1e-4, 0.5);
    auto input = judgedTone (level);
    std::fill_n (input.begin() + judgedRun.start, judgedRun.length(), notANumber);
    const auto region = regionOf ({ input });

    CHECK (isAdmitted (region, judgedTone (level)));
    CHECK (isAdmitted (region, judgedTone (1.9 * level)));
    CHECK (isAdmitted (region, judgedTone (0.0)));
    CHECK_FALSE (isAdmitted (region, judgedTone (2.1 * level)));
    CHECK_FALSE (isAdmitted (region, tone (9600, 2000.0, 48000.0, level)));
    CHECK_FALSE (isAdmitted (region, input));
    CHECK_FALSE (isAdmitted (region, judgedTone (level), notANumber));
}

TEST_CASE ("A clipped peak may rise far above its rail, but only as its slopes could take it")
{
    auto input = judgedTone (1.0);
    for (auto& sample : input)
        sample = std::clamp (sample, -0.1f, 0.1f);
    auto region = regionOf ({ input });
    for (int n = 0; n < std::ssize (input); ++n)
        if (std::abs (input[n]) == 0.1f)
            region.channels[0].damage.mark ({ n, n + 1 }, input[n] > 0.0f ? Damage::clippedHigh : Damage::clippedLow);

    CHECK (isAdmitted (region, judgedTone (1.0)));
    CHECK_FALSE (isAdmitted (region, judgedTone (4.0)));
}
} // namespace sincere::test
