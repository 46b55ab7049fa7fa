#include "Programme.h"

namespace sincere::test
{
namespace
{
constexpr int sharedTakeSamples = 48000, sharedGapStart = 24000, sharedGapSamples = 1440;

/// As a second microphone hears it: later, softer and with an echo.
Signal heardElsewhere (const Signal& source)
{
    Signal heard (source.size());
    for (std::size_t n = 40; n < source.size(); ++n)
        heard[n] = 0.7f * source[n - 13] - 0.3f * source[n - 40];
    return heard;
}

Signal withSharedGap (const Signal& signal)
{
    return withBurst (signal, sharedGapStart, sharedGapSamples);
}
} // namespace

TEST_CASE ("A gap in one channel is filled from those that heard it, nearly as well as if their filters were known")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto sources = GENERATE (1U, 2U);
    const auto seed = GENERATE (10U, 20U);
    CAPTURE (window, sources, seed);

    // White noise cannot be inferred from its own past. Given the filters, the error would be the channel's own noise.
    const auto own = seededNoise (sharedTakeSamples, seed, 0.02);
    Channels input { own };
    for (unsigned source = 1; source <= sources; ++source)
    {
        input.push_back (seededNoise (sharedTakeSamples, seed + source));
        input[0] = sumOf (input[0], heardElsewhere (input.back()));
    }
    const auto clean = input[0];
    input[0] = withSharedGap (clean);

    const auto result = render (input, { .window = window }, { .withDeviation = true });
    const auto bestDb = 20.0 * std::log10 (rmsOf (own) / rmsOf (clean));
    CHECK (errorDbIn (result.output[0], clean, sharedGapStart, sharedGapSamples) < bestDb + (sources == 1 ? 1.5 : 6.0));
    CHECK (coverageOf (result, clean, input[0], 0) > 0.88);
    CHECK (result.output[1] == input[1]);
}

TEST_CASE ("A dropout in one channel of dual mono is restored from the other")
{
    const auto clean = seededNoise (sharedTakeSamples);
    const auto output = render ({ clean, withZeros (clean, sharedGapStart, sharedGapSamples) },
                                { .window = GENERATE (Window::mix, Window::master), .repairDropouts = true })
                            .output;
    CHECK (errorDbIn (output[1], clean, sharedGapStart, sharedGapSamples) < -90.0);
}

TEST_CASE ("A channel that is unrelated, lost the same samples or is unlinked changes nothing")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto clean = sumOf (chord (sharedTakeSamples), seededNoise (sharedTakeSamples, 3, 0.02));
    const auto input = withSharedGap (clean);
    const auto alone = render ({ input }, { .window = window }).output[0];

    const auto related = heardElsewhere (clean);
    const std::vector<std::pair<const char*, Signal>> others {
        { "noise", seededNoise (sharedTakeSamples, 4) },
        { "other notes", tonesBetween (200.0, 2500.0, sharedTakeSamples, 48000.0, 7) },
        { "silence", Signal (sharedTakeSamples) },
        { "an unmarked hole", withZeros (related, sharedGapStart, sharedGapSamples) },
    };
    for (const auto& other : others)
    {
        CAPTURE (window, other.first);
        CHECK (render ({ input, other.second }, { .window = window }).output[0] == alone);
    }

    Settings unlinked { .window = window };
    unlinked.link = Link::off;
    CHECK (render ({ input, related }, unlinked).output[0] == alone);
}
} // namespace sincere::test
