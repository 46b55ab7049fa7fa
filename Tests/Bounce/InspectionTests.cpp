#include "Bounce/BounceFixture.h"
#include "Bounce/Diagnosis.h"

#include <numbers>

namespace sincere::test
{
namespace
{
struct InspectionFixture : BounceFixture
{
    static constexpr int rateHz = 16000, frames = 6 * rateHz;

    /// Plucked notes over a faint floor, as in any recording.
    static Signal tune()
    {
        auto samples = seededNoise (frames, 1, 3e-5);
        for (int note = 0; note < 15; ++note)
            for (int harmonic = 1; harmonic <= 5; ++harmonic)
            {
                const auto hz = 233.0 * std::exp2 (note * 5 % 12 / 12.0) * harmonic;
                for (int n = 0, start = note * frames / 15; start + n < frames; ++n)
                {
                    const auto seconds = static_cast<double> (n) / rateHz;
                    samples[start + n] +=
                        static_cast<float> (0.4 / harmonic * (std::exp (-5.0 * seconds) - std::exp (-150.0 * seconds))
                                            * std::sin (2.0 * std::numbers::pi * hz * seconds));
                }
            }
        return samples;
    }

    Inspection inspected (const Channels& channels, int sampleRateHz = rateHz) const
    {
        writeSound (job.input, soundOf (channels, SF_FORMAT_WAV | SF_FORMAT_FLOAT, sampleRateHz));
        return inspect (job.input);
    }

    static std::string kindsIn (const Inspection& inspection)
    {
        std::string kinds;
        for (const auto& problem : inspection.problems)
            kinds += (kinds.empty() ? "" : " ") + std::string (problem.kindName());
        return kinds;
    }

    Signal clean = tune();
};

Signal withFault (Signal audio, const std::string& fault, int rateHz)
{
    const auto frames = static_cast<int> (audio.size());
    if (fault == "noise")
        return sumOf (audio, seededNoise (frames, 2, 0.015));
    if (fault == "hum")
        return sumOf (sumOf (audio, tone (frames, 50.02, rateHz, 0.02)), tone (frames, 150.06, rateHz, 0.01));
    for (int n = 0; n < frames; ++n)
    {
        auto& sample = audio[n];
        if (fault == "clips")
            sample = std::clamp (sample, -0.3f, 0.3f);
        else if (fault == "wraps")
            sample -= 2.0f * std::round (sample / 2.0f);
        else if (fault == "dropouts")
            sample = n % 32000 >= 21000 && n % 32000 < 21080 ? 0.0f : sample;
        else if (fault == "clicks")
            sample += n % 6400 == 4000 ? 0.4f : 0.0f;
        else
            sample += 0.03f;
    }
    return audio;
}
} // namespace

TEST_CASE_METHOD (InspectionFixture, "Each fault is named alone, and the suggestion mends it")
{
    const auto example = GENERATE (table<std::string, double> ({ { "noise", 8.0 },
                                                                 { "hum", 20.0 },
                                                                 { "clips", 15.0 },
                                                                 { "wraps", 60.0 },
                                                                 { "dropouts", 15.0 },
                                                                 { "clicks", 10.0 },
                                                                 { "dc", 20.0 } }));
    const auto& fault = std::get<0> (example);
    CAPTURE (fault);
    if (fault == "wraps")
        std::ranges::transform (clean, clean.begin(),
                                [gain = static_cast<float> (1.1 / peakOf (clean))] (float sample)
                                { return gain * sample; });
    const auto damaged = withFault (clean, fault, rateHz);
    const auto inspection = inspected ({ damaged });
    CHECK (kindsIn (inspection) == fault);

    job.settings = inspection.suggestion;
    bounce (job);
    CHECK (relativeErrorDb (damaged, clean) - relativeErrorDb (readSound (job.output).narrow (0), clean)
           > std::get<1> (example));
    CHECK (kindsIn (inspect (job.output)).empty());
}

TEST_CASE_METHOD (InspectionFixture,
                  "Nothing is suggested for clean music, a test tone, room tone, silence or a few samples")
{
    const auto example = GENERATE_COPY (table<Channels, std::string> ({
        { { clean, clean }, "" },
        { { tone (frames, 997.0, rateHz) }, "" },
        { { Signal { 0.1f, 0.2f, 0.1f } }, "" },
        { { seededNoise (frames, 1, 0.01) }, "noise" },
        { { Signal (frames) }, "dead-channel" },
        { { seededNoise (frames, 1, 1e-4), clean }, "dead-channel" },
    }));
    const auto inspection = inspected (std::get<0> (example));
    CHECK (kindsIn (inspection) == std::get<1> (example));
    CHECK (inspection.options.empty());
    CHECK (inspection.suggestion == BounceJob().settings);
}

TEST_CASE_METHOD (InspectionFixture, "Levels are those that the standards give")
{
    // EBU Tech 3341: a stereo sine of 1 kHz at -23 dBFS reads -23 LUFS. BS.1770 leaves out the LFE, and lifts a
    // surround channel by 1.5 dB.
    const auto sine = tone (48000, 1000.0, 48000.0, std::pow (10.0, -23.0 / 20.0));
    const Signal none (48000);
    const auto stereo = inspected ({ sine, sine }, 48000);
    CHECK (stereo.loudnessLufs == -23.0);
    CHECK (stereo.peakDb == -23.0);
    CHECK (inspected ({ none, none, none, sine, sine, sine }, 48000).loudnessLufs == -21.5);

    // A-weighting takes 2.7 dB from white noise up to 24 kHz.
    const auto hissy = inspected ({ sumOf (tone (144000, 1000.0, 48000.0), seededNoise (144000, 1, 0.001)) }, 48000);
    CHECK (hissy.noiseFloorDb.value_or (0.0) == Approx (-62.7).margin (1.5));

    const auto hum = inspected ({ withFault (clean, "hum", rateHz) }).hum.value_or (RemovedHum {});
    CHECK (hum.levelDb == Approx (-36.0).margin (0.3));
    CHECK (hum.frequencyHz == Approx (50.02).margin (0.015));
}

TEST_CASE_METHOD (InspectionFixture, "Samples that are not numbers are dropouts, and spoil no figure")
{
    const auto expected = inspected ({ clean });
    clean[20000] = std::numeric_limits<float>::quiet_NaN();
    clean[50000] = std::numeric_limits<float>::infinity();
    const auto inspection = inspected ({ clean });
    CHECK (inspection.dropouts.firstSeconds == std::vector { 1.25, 3.125 });
    CHECK (inspection.loudnessLufs == expected.loudnessLufs);
    CHECK (inspection.peakDb == expected.peakDb);
}

TEST_CASE ("In two minutes, what clean recordings also give is no reason to repair")
{
    const auto optionsFor = [] (const DamageTally& clips, const DamageTally& dropouts, const DamageTally& clicks)
    {
        Inspection found { .info = { .sampleRateHz = 8000, .channels = 1, .frames = 960000 },
                           .clips = clips,
                           .dropouts = dropouts,
                           .clicks = clicks };
        diagnose (found, LevelMeter (found.info), {});
        return found.options.empty() ? "" : found.options.back();
    };
    const auto tally = [] (int count, int certainCount = 0) {
        return DamageTally { count, count * 1e-4, 1.0, certainCount, { 1.0 } };
    };

    CHECK (optionsFor (tally (9), tally (390), tally (3)).empty());
    CHECK (optionsFor ({}, tally (1, 1), {}) == "dropouts");
    CHECK (optionsFor ({}, tally (410), tally (4)) == "dropouts,clicks");
    CHECK (optionsFor (tally (200), {}, tally (10)) == "clips");
    CHECK (optionsFor (tally (200), {}, tally (20)) == "clips,clicks");
}

TEST_CASE_METHOD (InspectionFixture, "A long file is inspected to its end, and can be cancelled at any stage")
{
    constexpr int slowRateHz = 8000;

    // A hard splice would be a click.
    constexpr int fadeSamples = 400;
    auto audio = clean;
    while (audio.size() < 72 * slowRateHz)
    {
        for (int n = 0; n < fadeSamples; ++n)
        {
            auto& sample = audio[audio.size() - fadeSamples + n];
            sample = std::lerp (sample, clean[n], static_cast<float> (n) / fadeSamples);
        }
        audio.insert (audio.end(), clean.begin() + fadeSamples, clean.end());
    }
    const auto hum = tone (20 * slowRateHz, 60.0, slowRateHz, 0.02);
    std::transform (hum.rbegin(), hum.rend(), audio.rbegin(), audio.rbegin(), std::plus());
    std::fill_n (audio.end() - 5000, 40, 0.0f);
    CHECK (kindsIn (inspected ({ audio }, slowRateHz)) == "hum dropouts");

    for (const auto limit : { 0.1, 0.81 })
        CHECK_THROWS_AS (inspect (job.input, [limit] (double share) { return share < limit; }), BounceCancelled);
}
} // namespace sincere::test
