#include "Clipping.h"
#include "Engine/Repair/Solvers/Censored/FramePrior.h"
#include "Support/AllocationCounter.h"

namespace sincere::test
{
namespace
{
using Spectrum = std::vector<std::complex<double>>;

constexpr int oracleHop = 16, oracleFrames = 4;

/// The sine-tapered sinusoid of a frame at bin / length cycles a sample.
std::complex<double> atom (int bin, int n)
{
    return std::polar (std::sin (twoPi * (n + 0.5) / (4 * oracleHop)), -twoPi * bin * n / (2 * oracleHop));
}

/// FramePrior's noise part, summed straight from its definition.
Signal directNoisePart (const Signal& samples, double noise)
{
    const auto inside = [] (int frame) { return std::clamp (frame, 0, oracleFrames - 1); };
    Signal part (samples.size());
    for (int bin = 0; bin <= oracleHop; ++bin)
    {
        Spectrum values (oracleFrames);
        for (int frame = 0; frame < oracleFrames; ++frame)
            for (int n = 0; n < 2 * oracleHop; ++n)
                values[frame] += atom (bin, n) * static_cast<double> (samples[frame * oracleHop + n]);

        const auto power = [&] (int frame) { return std::norm (values[inside (frame)]) / oracleHop; };
        const auto share = [&] (int frame)
        { return noise / (noise + (0.5 * power (frame - 1) + power (frame) + 1.5 * power (frame + 1)) / 3.0); };
        for (int frame = 0; frame < oracleFrames; ++frame)
        {
            const auto mirrorShare = bin % oracleHop == 0 ? 0.5 : 1.0;
            const auto gain =
                mirrorShare * (share (inside (frame - 1)) + 2.0 * share (frame) + share (inside (frame + 1))) / 4.0;
            for (int n = 0; n < 2 * oracleHop; ++n)
                part[frame * oracleHop + n] +=
                    static_cast<float> (gain * std::real (values[frame] * std::conj (atom (bin, n))) / oracleHop);
        }
    }
    return part;
}

/// Decaying low thumps with a burst of noise at the start of each.
Signal drumHits()
{
    const auto noise = seededNoise (48000, 4, 1.0);
    return sampled (48000,
                    [&] (double seconds)
                    {
                        const auto age = std::fmod (seconds, 0.25);
                        const auto body = std::sin (twoPi * 90.0 * age) + 0.5 * std::sin (twoPi * 217.0 * age);
                        return 0.5 * body * std::exp (-age / 0.04)
                               + 0.02 * noise[std::lround (48000.0 * seconds)] * std::exp (-age / 0.01);
                    });
}

/// Where the highest of the next 2000 samples is.
int topAfter (const Signal& signal, int start)
{
    return static_cast<int> (std::max_element (&signal[start], &signal[start + 2000]) - signal.data());
}
} // namespace

TEST_CASE ("A frame prior's noise part is that of a direct sum")
{
    const auto samples = seededNoise ((oracleFrames + 1) * oracleHop);
    FramePrior prior (2 * oracleHop, static_cast<int> (samples.size()));
    prior.choose (std::array { SampleRange { 0, std::ssize (samples) } });
    prior.start (samples, 0.5f);

    // The second pass has every neighbour's share.
    Signal first (samples.size()), second (samples.size());
    prior.addNoisePart (samples, 0.01f, 1.0f, first);
    prior.addNoisePart (samples, 0.01f, 1.0f, second);
    CHECK (relativeErrorDb (second, directNoisePart (samples, 0.01)) < -120.0);
}

TEST_CASE ("Every window restores a clipped chord at 16, 48 and 96 kHz")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto sampleRateHz = GENERATE (16000.0, 48000.0, 96000.0);
    const auto clean = swell (0.7, sampleRateHz), damaged = clipped (clean, -0.12f, 0.12f);
    const auto result =
        render ({ damaged }, declipping (window), { .sampleRateHz = sampleRateHz, .withDeviation = true });

    CAPTURE (window, sampleRateHz);
    const auto leastDb = sampleRateHz > 16000.0 ? std::array { 38.0, 41.5, 39.5 } : std::array { 10.0, 28.0, 32.5 };
    CHECK (improvementDb (clean, damaged, result.output[0]) > leastDb[static_cast<std::size_t> (window)]);
    CHECK (coverageOf (result, clean, damaged) > 0.9);
    CHECK (rmsOf (result.deviation[0]) < 0.5 * rmsOf (sumOf (scaled (damaged, -1.0), clean)));
    CHECK (isExactOutsideEvents (result, damaged));
}

TEST_CASE ("Clipped drum hits are improved")
{
    const auto clean = drumHits(), damaged = clipped (clean, -0.3f, 0.3f);
    const auto window = GENERATE (from_range (everyWindow));
    CAPTURE (window);

    // `live` meets each hit with no model of it, and cannot see across its first peak.
    CHECK (improvementDb (clean, damaged, repairOf (damaged, declipping (window)))
           > (window == Window::live ? 1.5 : 16.5));
}

TEST_CASE ("Clipped noise gets intervals that hold most of it and are no wider than the noise")
{
    const auto clean = seededNoise (24000), damaged = clipped (clean, -0.1f, 0.1f);
    const auto result =
        render ({ damaged }, declipping (GENERATE (Window::live, Window::mix)), { .withDeviation = true });
    CHECK (coverageOf (result, clean, damaged) > 0.85);
    CHECK (rmsOf (result.deviation[0]) < 0.1);
}

TEST_CASE ("Missing samples among clipped ones are not taken for zeros")
{
    const auto clean = swell (0.8);
    auto damaged = clipped (clean, -0.12f, 0.12f);
    auto settings = declipping (GENERATE (Window::live, Window::mix));

    SECTION ("in gaps")
    {
        for (int start = 10000; start < 30000; start += 4000)
            std::fill_n (damaged.begin() + start, 60, std::numeric_limits<float>::quiet_NaN());
    }
    SECTION ("scattered")
    {
        settings.keepPercent = 80.0;
    }
    CAPTURE (settings.window, settings.keepPercent);
    const auto repaired = repairOf (damaged, settings);

    // Missing samples are another solver's, so judge by the median clipped sample.
    std::vector<float> errorShares;
    for (std::size_t n = 0; n < clean.size(); ++n)
        if (std::abs (clean[n]) > 0.13f)
            errorShares.push_back (std::abs (repaired[n] - clean[n]) / (std::abs (clean[n]) - 0.12f));
    std::sort (errorShares.begin(), errorShares.end());
    CHECK (errorShares[errorShares.size() / 2] < 0.05f);
}

TEST_CASE ("Heavy clipping with half the samples missing does not overshoot")
{
    Signal clean = seededNoise (48000, 1, 1e-4);
    for (const auto frequencyHz : { 131.0, 197.0, 263.0, 331.0, 523.0 })
        clean = sumOf (std::move (clean), tone (48000, frequencyHz, 48000.0, 0.1, frequencyHz));
    const auto damaged = clipped (clean, -0.04f, 0.04f);
    auto settings = declipping (Window::mix);
    settings.keepPercent = 50.0;

    const auto repaired = repairOf (damaged, settings);
    CHECK (peakOf (repaired) < 1.2 * peakOf (clean));
    CHECK (improvementDb (clean, damaged, repaired) > 20.0);
}

TEST_CASE ("A short gap in a clipped peak is restored with that peak")
{
    const auto clean = swell (0.8);
    const auto start = topAfter (clean, GENERATE (6000, 19000)) - 3;
    const auto damaged = withBurst (clipped (clean, -0.08f, 0.08f), start, 6);
    const auto repaired = repairOf (damaged, declipping (GENERATE (Window::mix, Window::master)));
    CHECK (errorDbIn (repaired, clean, start, 6) < -25.0);
}

TEST_CASE ("A dropout that begins or ends in a clipped peak is found")
{
    const auto clean = sumOf (tonesBetween (80.0, 400.0, 24000, 48000.0, 6), seededNoise (24000, 1, 1e-4));
    const auto start = topAfter (clean, 12000) - GENERATE (0, 200);
    auto settings = declipping (GENERATE (from_range (everyWindow)));
    settings.repairDropouts = true;

    auto events = eventsIn (withZeros (clipped (clean, -0.1f, 0.1f), start, 200), settings);
    std::erase_if (events, [] (const RepairEvent& event) { return event.kind == RepairEvent::Kind::clip; });
    CAPTURE (settings.window, start);
    REQUIRE (events.size() == 1);
    CHECK (events[0].range == SampleRange { start, start + 200 });
}

TEST_CASE ("live does not swing wildly in the first peaks of a drum hit")
{
    const auto sampleRateHz = GENERATE (48000.0, 96000.0);
    auto clean = seededNoise (samplesIn (500.0, sampleRateHz), 1, 1e-6);
    for (std::size_t n = 0; n < clean.size(); ++n)
    {
        const auto age = std::fmod (static_cast<double> (n) / sampleRateHz + 0.05, 0.125);
        const auto partial = [age] (double hz) { return std::sin (twoPi * hz * age); };
        const auto envelope = std::exp (-age / 0.02) * (1.0 - std::exp (-age * age / 2.5e-7));
        const auto ring = partial (1295.0) + partial (2485.0) + partial (3500.0);
        clean[n] += static_cast<float> (envelope * (0.5 * partial (140.0) + 0.06 * ring));
    }

    const auto damaged = clipped (clean, -0.15f, 0.15f);
    const auto repaired = repairOf (damaged, declipping (Window::live), sampleRateHz);
    CHECK (peakOf (repaired) < peakOf (clean));
    CHECK (improvementDb (clean, damaged, repaired) > 1.7);
}

TEST_CASE ("master restores a clipped chord at 192 kHz")
{
    const auto clean = swell (0.5, 192000.0), damaged = clipped (clean, -0.12f, 0.12f);
    CHECK (improvementDb (clean, damaged, repairOf (damaged, declipping (Window::master), 192000.0)) > 28.0);
}

TEST_CASE ("Solvers that are made when first needed give the same output")
{
    auto damaged = withBurst (clipped (swell (0.8), -0.15f, 0.15f), 14000, 300);
    for (int n = 26000; n < 30000; n += 7)
        damaged[n] = std::numeric_limits<float>::quiet_NaN();
    auto settings = declipping (GENERATE (from_range (everyWindow)));
    settings.prior = GENERATE (Prior::adaptive, Prior::smooth);
    CHECK (render ({ damaged }, settings, { .pace = Pace::offline }).output[0] == repairOf (damaged, settings));
}

TEST_CASE ("Declipping allocates nothing, and a reset or another block size changes nothing")
{
    const auto settings = declipping (GENERATE (Window::live, Window::mix));
    const auto damaged = clipped (swell (0.4), -0.1f, 0.1f);
    CHECK (render ({ damaged }, settings, { .blockSizes = { 37, 1, 4096 } }).output[0] == repairOf (damaged, settings));

    Engine engine ({ 48000.0, 1, 1 }, settings);
    Channels outputs (2, Signal (damaged.size()));
    const AllocationCounter allocations;
    for (auto& output : outputs)
    {
        const auto* in = damaged.data();
        auto* out = output.data();
        engine.process ({ &in, &out, static_cast<int> (damaged.size()) });
        engine.reset();
    }
    const auto count = allocations.count();
    CHECK (count == 0);
    CHECK (outputs[0] == outputs[1]);
}

TEST_CASE ("Input that is all clipped stays finite and within 30 dB of its rail")
{
    auto settings = declipping (GENERATE (Window::live, Window::mix));
    settings.clipLevelDb = -60.0;
    const auto size = GENERATE (0.01, 1e9);
    const auto square =
        sampled (12000, [&] (double seconds) { return std::sin (twoPi * 60.0 * seconds) < 0.0 ? -size : size; });

    for (const auto& input : { square, seededNoise (12000, 1, size), Signal (12000, static_cast<float> (size)) })
    {
        const auto result = render ({ input }, settings, { .withDeviation = true });
        CHECK (std::isfinite (rmsOf (result.output[0]) + rmsOf (result.deviation[0])));
        CHECK (peakOf (result.output[0]) <= 31.7 * peakOf (input));
    }
}
} // namespace sincere::test
