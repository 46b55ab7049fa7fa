#include "../Gaps/Synthesis.h"
#include "Clipping.h"
#include "Engine/Repair/Detectors/Clips/LeakyIntegrator.h"
#include "Engine/Repair/Detectors/Clips/PeakFinder.h"

namespace sincere::test
{
TEST_CASE ("The leaky integral is its recursion's, in blocks of any length")
{
    const auto blockSamples = GENERATE (1, 37, 480);
    const auto samples = sumOf (seededNoise (48000, 1), Signal (48000, 0.1f));
    Signal integrals (samples.size()), expected (samples.size());
    LeakyIntegrator integrator ({ 48000.0 }, 0.5);
    for (int start = 0; start < 48000; start += blockSamples)
        integrator.process (std::span (samples).subspan (start, std::min (blockSamples, 48000 - start)),
                            std::span (integrals).subspan (start));

    auto integral = 0.0;
    for (std::size_t n = 0; n < samples.size(); ++n)
    {
        integral = std::exp (-twoPi * 0.5 / 48000.0) * integral + samples[n] / 48000.0;
        expected[n] = static_cast<float> (integral);
    }
    CHECK (peakOf (sumOf (integrals, scaled (expected, -1.0))) < 1e-6 * peakOf (expected));
    CHECK (integrator.before (integrator.latest(), samples.back()) == Approx (expected.end()[-2]).epsilon (1e-6));
}

TEST_CASE ("Each crest of a clipped tone is one peak, with its flanks, in blocks of any length")
{
    constexpr int periodSamples = 400, crests = 60;
    constexpr float rail = 0.4f;
    const auto blockSamples = GENERATE (1U, 7U, 64U, 100000U);
    const auto samples = clipped (tone (crests * periodSamples, 48000.0 / periodSamples, 48000.0, 0.5), -rail, rail);
    const auto flatSamples = std::count (samples.begin(), samples.begin() + periodSamples, rail);

    PeakFinder finder ({ 48000.0 });
    int found = 0;
    for (std::span rest (samples); ! rest.empty();)
    {
        const auto taken = finder.take (rest.first (std::min<std::size_t> (blockSamples, rest.size())));
        rest = rest.subspan (taken.samples.size());
        REQUIRE (taken.highest == std::max (0.0f, std::ranges::max (taken.samples)));

        // The first may have begun before the stream did.
        if (! taken.endsPeak || finder.position() < periodSamples)
            continue;
        const auto peak = finder.peak();
        CHECK (std::equal (peak.samples.begin(), peak.samples.end(), rest.data() - peak.samples.size()));
        CHECK (std::ranges::count (peak.samples, rail) == flatSamples);
        CHECK (peak.samples[peak.top] == rail);
        CHECK (peak.samples[peak.top + 1] < rail);
        ++found;
    }
    CHECK (found == crests - 1);
}
} // namespace sincere::test
