#include "Bounce/BounceFixture.h"
#include "Bounce/Surveys/LoudnessMeter.h"
#include "Files/Audio/Planes.h"

#include <ebur128.h>

namespace sincere::test
{
TEST_CASE ("Loudness and its range are those of libebur128, at any rate and in 5.1")
{
    const auto [rateHz, channels] =
        GENERATE (table<int, int> ({ { 8000, 6 }, { 11025, 1 }, { 48000, 2 }, { 96000, 1 } }));
    constexpr int blockFrames = 1000;
    AudioInfo info;
    info.sampleRateHz = rateHz;
    info.channels = channels;
    LoudnessMeter meter (info);
    auto* oracle = ebur128_init (channels, rateHz, EBUR128_MODE_I | EBUR128_MODE_LRA);

    // Noise and rumble that die away, so that both gates have something to leave out.
    Planes block (channels, blockFrames);
    for (int start = 0; start < 12 * rateHz; start += blockFrames)
    {
        const auto gain = 0.3 * std::pow (10.0, -0.4 * start / rateHz);
        const auto interleaved = sumOf (seededNoise (channels * blockFrames, start + 1, gain),
                                        tone (channels * blockFrames, 40.0, channels * rateHz, gain));
        deinterleave (interleaved.data(), channels, blockFrames, block.from());
        meter.add (block.from(), blockFrames);
        ebur128_add_frames_float (oracle, interleaved.data(), blockFrames);
    }

    double lufs = 0.0, lu = 0.0;
    ebur128_loudness_global (oracle, &lufs);
    ebur128_loudness_range (oracle, &lu);
    ebur128_destroy (&oracle);
    CHECK (meter.integratedLufs().value_or (0.0) == Approx (lufs).margin (1e-4));
    CHECK (meter.rangeLu().value_or (0.0) == Approx (lu).margin (1e-4));
}
} // namespace sincere::test
