#include "Engine/Prior/NoiseLevels.h"
#include "Material.h"
#include "Support/AllocationCounter.h"

using namespace sincere;
using namespace sincere::test;

TEST_CASE (
    "The learner measures white noise's level from a long or a short lesson, around samples that are not numbers")
{
    const auto rateHz = GENERATE (8000.0, 44100.0, 384000.0);
    const auto [seconds, marginDb] = GENERATE (std::pair (2.0, 0.3), std::pair (0.1, 1.0));
    auto noise = seededNoise (int (seconds * rateHz), 1, 0.01);
    for (std::size_t n = 0; n < noise.size(); n += 4)
        noise[n] = n % 8 == 0 ? NAN : INFINITY;

    const auto profile = profileOf (noise, rateHz);
    std::vector<float> levels (257);
    REQUIRE (statedNoiseLevels ({ .settings = { .noise = NoiseSource::learnt }, .noiseProfile = profile }, 0, rateHz,
                                levels));
    CHECK (dbOf (rmsOf (levels) / 1e-4) / 2.0 == Approx (0.0).margin (marginDb));
}

TEST_CASE ("The learner ignores block sizes, never allocates, and says when it heard only silence")
{
    const auto noise = seededNoise (30000);
    const Signal silence (30000);
    const auto expected = profileOf (noise, 48000.0);

    NoiseLearner learner (48000.0, 2);
    const AllocationCounter allocations;
    const std::array silent { silence.data(), silence.data() };
    learner.push (silent.data(), 30000);
    const auto heardSilence = learner.heardAnything();
    const auto fromSilence = learner.profile()[0];

    learner.reset();
    for (int done = 0; done < 30000; done += 75)
        learner.push (std::array { noise.data() + done, silence.data() }.data(), 75);
    const auto profile = learner.profile();

    CHECK (allocations.count() == 0);
    CHECK_FALSE (heardSilence);
    CHECK ((fromSilence == NoiseSpectrum {}));
    CHECK (learner.heardAnything());
    CHECK ((profile[0] == expected[0]));
    CHECK ((profile[1] == NoiseSpectrum {}));
}

TEST_CASE ("With no profile, or one of silence, learnt leaves the audio as it is")
{
    const auto profile = GENERATE (NoiseProfile(), NoiseProfile (1));
    const auto input = seededNoise (24000);
    const auto output = render ({ input }, { .noise = NoiseSource::learnt }, withProfile (profile, 48000.0)).output[0];
    CHECK (relativeErrorDb (output, input) < -110.0);
}

TEST_CASE ("A profile of hum and hiss does the same job at another sample rate")
{
    const auto humAndHiss = [] (double rateHz, unsigned seed)
    {
        const auto length = int (2.0 * rateHz);
        const auto hum = sumOf (tone (length, 50.0, rateHz, 0.04, seed), tone (length, 150.0, rateHz, 0.02, seed));
        return sumOf (hum, seededNoise (length, seed, 0.01 * std::sqrt (rateHz / 48000.0)));
    };
    const auto window = GENERATE (Window::mix, Window::master);
    const auto rateHz = GENERATE (16000.0, 96000.0);
    CAPTURE (window, rateHz);

    const auto gainDb = [&] (double learntAtHz)
    {
        return improvementDb (melody (2.0, rateHz), humAndHiss (rateHz, 2),
                              { .noise = NoiseSource::learnt, .window = window },
                              withProfile (profileOf (humAndHiss (learntAtHz, 1), learntAtHz), rateHz));
    };
    const auto fromOtherRateDb = gainDb (44100.0);
    CHECK (fromOtherRateDb > 13.0);
    CHECK (fromOtherRateDb == Approx (gainDb (rateHz)).margin (1.0));
}
