#include "Engine/Denoise/Denoiser.h"
#include "Material.h"
#include "Support/AllocationCounter.h"

using namespace sincere;
using namespace sincere::test;

TEST_CASE ("At every rate the denoiser has its exact latency, is transparent with no reduction, and never allocates")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto rateHz = GENERATE (8000.0, 11025.0, 16000.0, 32000.0, 37800.0, 44000.0, 48000.0, 64000.0, 176400.0,
                                  250000.0, 320000.0, 384000.0);
    CAPTURE (window, rateHz);
    const Timing timing (window, rateHz);
    const auto input = seededNoise (int (0.6 * rateHz) / timing.tickSamples * timing.tickSamples);
    const Model model { .settings = { .noise = NoiseSource::automatic, .maxReductionDb = 0.0 } };

    Denoiser denoiser (timing, 1);
    const Ticks noStandIns (1, timing.tickSamples);
    auto output = input;
    const AllocationCounter allocations;
    for (auto* tick = output.data(); tick != output.data() + output.size(); tick += timing.tickSamples)
        denoiser.process ({ &tick, 1 }, { std::array { SolvedNoise() }, noStandIns }, model, true);
    CHECK (allocations.count() == 0);

    const auto length = input.size() - timing.denoiseSamples;
    CHECK (relativeErrorDb (std::span (output).last (length), std::span (input).first (length)) < -115.0);
}

TEST_CASE ("What the repair stage has already denoised passes unchanged")
{
    const Timing timing (Window::mix, 48000.0);
    const auto input = seededNoise (32000);
    Denoiser denoiser (timing, 1);
    const Ticks noStandIns (1, timing.tickSamples);
    auto output = input;
    for (int start = 0; start < 32000; start += timing.tickSamples)
        denoiser.process (std::array { output.data() + start },
                          { std::array { SolvedNoise { .finalShare = start < 16000 ? 1.0f : 0.0f } }, noStandIns },
                          { .settings = atNoiseLevel (0.1, Window::mix) }, false);

    const auto aligned = std::span (output).subspan (timing.denoiseSamples);
    CHECK (relativeErrorDb (aligned.subspan (200, 15600), std::span (input).subspan (200, 15600)) == -300.0);
    CHECK (rmsOf (aligned.subspan (16200)) < 0.01);
}

TEST_CASE ("The denoising controls move without clicks, and off is exact again")
{
    using Change = void (*) (Settings&);
    const auto change = GENERATE (
        as<Change>(), [] (Settings& s) { s.noise = NoiseSource::off; },
        [] (Settings& s) { s.noise = NoiseSource::automatic; }, [] (Settings& s) { s.noiseLevelDb = -90.0; },
        [] (Settings& s) { s.maxReductionDb = 0.0; }, [] (Settings& s) { s.prior = Prior::flat; },
        [] (Settings& s) { s.link = Link::off; });
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);

    // The stated noise buries one tone and not the other, so most changes swing a gain by the full 24 dB.
    const auto faint = tone (60000, 200.0, 16000.0, 0.001), loud = scaled (faint, 300.0);
    const auto before = atNoiseLevel (0.05, window);
    auto after = before;
    change (after);
    const Timing timing (window, 16000.0);
    const auto move = [&] (Engine& engine, int done)
    {
        const auto leaving = done - timing.repairSamples - timing.denoiseSamples;
        engine.setSettings (leaving > 12000 && leaving < 32000 ? after : before);
    };
    const auto output = render ({ faint, after.link == Link::off ? loud : faint }, before,
                                { .sampleRateHz = 16000.0, .beforeBlock = move })
                            .output[0];

    CHECK (sharpestBend (inner (output, 3000)) < 1.5 * sharpestBend (faint));
    if (after.noise == NoiseSource::off)
        CHECK (std::equal (&output[26000], &output[30000], &faint[26000]));
}
