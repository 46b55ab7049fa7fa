#include "Quality/Damages.h"

#include <numbers>

namespace sincere::test
{
namespace
{
constexpr int programmeSamples = 36000;

enum class Programme
{
    chord,
    plucks,
    vowel,
    rumble,
    hiss
};

bool isNoise (Programme kind)
{
    return kind == Programme::hiss || kind == Programme::rumble;
}

/// At a random pitch and level, over a floor that is 50 dB down.
Signal programmeOf (Programme kind, unsigned seed)
{
    std::mt19937 random (seed);
    const auto uniform = [&] { return static_cast<double> (random()) / 0x1p32; };
    const auto pitchHz = 90.0 + 300.0 * uniform();

    Signal audio (programmeSamples);
    if (isNoise (kind))
    {
        audio = seededNoise (programmeSamples, seed + 100);
        for (int n = 1; n < programmeSamples && kind == Programme::rumble; ++n)
            audio[n] += 0.98f * audio[n - 1];
    }
    else
        for (int partial = 1; partial <= 9; ++partial)
        {
            const auto frequencyHz = pitchHz * (kind == Programme::vowel ? partial : partial + uniform());
            const auto phase = 6.0 * uniform();
            for (int n = 0; n < programmeSamples; ++n)
            {
                const auto seconds = n / 48000.0;
                const auto vibrato = kind == Programme::vowel ? 0.0005 * std::sin (35.0 * seconds) : 0.0;
                const auto decay = kind == Programme::plucks ? std::exp (-(n % 11000) * partial / 9000.0) : 1.0;
                audio[n] += static_cast<float> (
                    decay * std::sin (2.0 * std::numbers::pi * frequencyHz * (seconds + vibrato) + phase) / partial);
            }
        }

    audio = sumOf (audio, seededNoise (programmeSamples, seed + 200, 0.003 * rmsOf (audio)));
    const auto gain = static_cast<float> (std::pow (10.0, -0.2 - 2.0 * uniform()) / peakOf (audio));
    for (auto& sample : audio)
        sample *= gain;
    return audio;
}

/// Of the samples that have an interval.
struct Coverage
{
    void add (const Signal& clean, const Rendered& result)
    {
        for (std::size_t n = 0; n < clean.size(); ++n)
            if (const auto deviation = result.deviation[0][n]; deviation > 0.0f)
            {
                ++repaired;
                covered += std::abs (result.output[0][n] - clean[n]) <= 1.96f * deviation ? 1 : 0;
            }
    }

    double covered = 0.0, repaired = 0.0;
};

constexpr std::array everyProgramme { Programme::chord, Programme::plucks, Programme::vowel, Programme::rumble,
                                      Programme::hiss };
} // namespace

TEST_CASE ("No repair lowers the SNR or raises the peak, and the intervals cover")
{
    const auto window = GENERATE (from_range (windowsAndWhole));
    const auto damage = GENERATE (range (0, 5));
    Coverage coverage;
    for (const auto kind : everyProgramme)
    {
        const auto seed =
            static_cast<unsigned> (100 * damage + 10 * static_cast<int> (kind) + static_cast<int> (window));
        const auto clean = programmeOf (kind, seed);
        const auto damaged = std::array { clippedBy (clean, 0.03), withDropouts (clean, 100, 0, seed),
                                          withDropouts (clean, 100, 1, seed), withClicks (clean, seed),
                                          withLostSamples (clean, seed) }[damage];
        const auto result = remedied (damaged, window);
        CAPTURE (window, damage, kind);

        // Noise cannot be inferred, so chance decides whether a few gaps in it come out a little better or worse.
        // `live` cannot see across the first peak of a pluck.
        CHECK (snrGainDb (clean, damaged.audio, result.output[0]) > (isNoise (kind) ? -1.1 : 0.0) - 1e-9);
        CHECK (peakOf (result.output[0])
               <= std::max ((window == Window::live ? 1.3 : 1.2) * peakOf (clean), peakOf (damaged.audio)));
        coverage.add (clean, result);
    }
    CAPTURE (window, damage);
    CHECK (coverage.covered / coverage.repaired > 0.85);
}

TEST_CASE ("A dropout with a millisecond's fades is repaired without a swing, or left as a gate")
{
    const auto window = GENERATE (from_range (windowsAndWhole));
    const auto kind = GENERATE (from_range (everyProgramme));
    const auto seed = static_cast<unsigned> (300 + 10 * static_cast<int> (kind) + static_cast<int> (window));
    const auto clean = programmeOf (kind, seed);
    const auto damaged = withDropouts (clean, 200, 48, seed);
    const auto output = remedied (damaged, window).output[0];

    // In noise a fade can pass for programme, and then misleads the repair.
    CAPTURE (window, kind);
    CHECK (snrGainDb (clean, damaged.audio, output) >= (isNoise (kind) ? -2.5 : 0.0));
    CHECK (peakOf (output) < 1.2 * peakOf (clean));
}

TEST_CASE ("Clean audio passes every repair unchanged")
{
    const auto window = GENERATE (from_range (windowsAndWhole));
    const auto kind = GENERATE (from_range (everyProgramme));
    const auto clean = programmeOf (kind, GENERATE (1U, 2U));
    CAPTURE (window, kind);
    const auto result =
        remedied ({ clean, { .repairClips = true, .repairDropouts = true, .repairClicks = true } }, window);
    CHECK (relativeErrorDb (result.output[0], clean) < -299.0);
}

TEST_CASE ("Damage at the very ends of a file is repaired without a swing")
{
    const auto window = GENERATE (from_range (windowsAndWhole));
    const auto clean = programmeOf (GENERATE (Programme::chord, Programme::vowel), 3);
    auto damaged = GENERATE (false, true) ? clippedBy (clean, 0.2) : Damaged { clean, {} };
    for (const auto start : { 2, programmeSamples - 102 })
        std::fill_n (damaged.audio.begin() + start, 100, std::numeric_limits<float>::quiet_NaN());

    CAPTURE (window, damaged.remedy.repairClips);
    const auto output = remedied (damaged, window).output[0];
    CHECK (peakOf (output) < 1.2 * peakOf (clean));
    CHECK (snrGainDb (clean, damaged.audio, output) > 0.0);
}

TEST_CASE ("Equal channels stay equal when there is more to repair than time for")
{
    const auto window = GENERATE (Window::mix, Window::master);
    const auto clean = programmeOf (Programme::chord, 4);
    const auto damaged = clippedBy (clean, 0.3);
    const auto output = render (Channels (8, damaged.audio), { .window = window, .repairClips = true }).output;

    CAPTURE (window);
    CHECK (std::ranges::count (output, output[0]) == 8);
    CHECK (snrGainDb (clean, damaged.audio, output[0]) > 10.0);
}

TEST_CASE ("Channels that share the budget all get a repair")
{
    const auto window = GENERATE (Window::mix, Window::master);
    Channels clean, damaged;
    for (unsigned channel = 0; channel < 8; ++channel)
        damaged.push_back (clippedBy (clean.emplace_back (programmeOf (Programme::chord, channel)), 0.2).audio);
    const auto output = render (damaged, { .window = window, .repairClips = true }).output;
    for (std::size_t channel = 0; channel < clean.size(); ++channel)
    {
        CAPTURE (window, channel);
        CHECK (snrGainDb (clean[channel], damaged[channel], output[channel]) > 10.0);
    }
}
} // namespace sincere::test
