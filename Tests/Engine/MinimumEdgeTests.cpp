#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"
#include "Engine/Fixtures.h"

#include <bit>
#include <random>

using namespace sincere;
using namespace sincere::test;

namespace
{
Settings minimumBand (double lowHz, double highHz, Window window)
{
    auto settings = bandSettings (lowHz, highHz, window);
    settings.edges = Edges::minimum;
    return settings;
}

/// With the impulse in the middle.
Signal impulseResponse (const Settings& settings, double sampleRateHz)
{
    Signal impulse (2 * static_cast<std::size_t> (0.1 * sampleRateHz));
    impulse[impulse.size() / 2] = 1.0f;
    return render ({ impulse }, settings, { .sampleRateHz = sampleRateHz, .pace = Pace::offline }).output[0];
}

std::vector<double> gainsOf (const Signal& response)
{
    const RealFft<double> fft (static_cast<int> (std::bit_ceil (4 * response.size())));
    Buffer<double> padded (response.begin(), response.end());
    padded.resize (fft.size());
    Buffer<std::complex<double>> spectrum (fft.bins());
    fft.forward (padded.data(), spectrum.data());

    std::vector<double> gains (spectrum.size());
    std::transform (spectrum.begin(), spectrum.end(), gains.begin(), [] (auto bin) { return std::abs (bin); });
    return gains;
}
} // namespace

TEST_CASE ("Minimum edges have the gain of the mix window's linear ones, and nothing comes before the impulse")
{
    const auto [window, latency, sampleRateHz] =
        GENERATE (table<Window, Latency, double> ({ { Window::live, Latency::fixed, 48000.0 },
                                                    { Window::mix, Latency::fixed, 8000.0 },
                                                    { Window::mix, Latency::lowest, 96000.0 },
                                                    { Window::master, Latency::fixed, 44100.0 } }));
    const auto [lowHz, highHz] = GENERATE (
        table<double, double> ({ { 80.0, 192000.0 }, { 1000.0, 3000.0 }, { -900.0, 900.0 }, { 55.0, 165.0 } }));
    CAPTURE (window, sampleRateHz, lowHz, highHz);

    auto settings = minimumBand (lowHz, highHz, window);
    settings.latency = latency;
    const auto response = impulseResponse (settings, sampleRateHz);
    CHECK (peakOf (std::span (response).first (response.size() / 2)) < 2e-7);

    const auto gains = gainsOf (response);
    const auto linear = gainsOf (impulseResponse (bandSettings (lowHz, highHz, Window::mix), sampleRateHz));
    double error = 0.0, leak = 0.0;
    for (std::size_t bin = 0; bin < gains.size(); ++bin)
    {
        const auto frequencyHz =
            0.5 * sampleRateHz * static_cast<double> (bin) / static_cast<double> (gains.size() - 1);
        error = std::max (error, std::abs (gains[bin] - linear[bin]));
        if (frequencyHz < lowHz - 55.0 || frequencyHz > highHz + 55.0)
            leak = std::max (leak, gains[bin]);
    }
    CHECK (20.0 * std::log10 (error) < -60.0);
    CHECK (20.0 * std::log10 (leak) < -120.0);
}

TEST_CASE ("A minimum-phase low cut gives most of an impulse at once")
{
    // Of all filters with one gain, the minimum-phase one has the largest first tap: the gain's geometric mean.
    const auto linear = gainsOf (impulseResponse (bandSettings (80.0, 192000.0, Window::mix), 48000.0));
    auto meanLogGain = 0.0;
    for (const auto gain : linear)
        meanLogGain += std::log (gain) / static_cast<double> (linear.size());

    const auto response = impulseResponse (minimumBand (80.0, 192000.0, Window::live), 48000.0);
    CHECK (response[response.size() / 2] == Approx (std::exp (meanLogGain)).margin (0.002));
}

TEST_CASE ("With minimum edges, mix and listen give the gains that they do with linear ones, and no comb")
{
    auto settings = bandSettings (GENERATE (-3000.0, 300.0), 3000.0, Window::mix);
    settings.listen = GENERATE (Listen::output, Listen::removed);
    settings.mixPercent = GENERATE (0.0, 0.1, 50.0, 90.0, 100.0);
    CAPTURE (settings.carrierHz, settings.listen, settings.mixPercent);

    const auto linear = gainsOf (impulseResponse (settings, 16000.0));
    settings.edges = Edges::minimum;
    const auto gains = gainsOf (impulseResponse (settings, 16000.0));
    auto error = 0.0;
    for (std::size_t bin = 0; bin < gains.size(); ++bin)
        error = std::max (error, std::abs (gains[bin] - linear[bin]));
    CHECK (20.0 * std::log10 (error) < -60.0);
}

TEST_CASE ("With minimum edges, what is removed inside the band is still just the noise")
{
    auto settings = minimumBand (300.0, 192000.0, Window::mix);
    settings.noise = NoiseSource::level;
    settings.noiseLevelDb = -60.0;
    settings.listen = Listen::removed;
    const auto removed = render ({ sumOf (tone (24000, 500.0, 48000.0), seededNoise (24000, 1, 0.001)) }, settings);
    CHECK (rmsOf (inner (removed.output[0], 8000)) == Approx (0.001).epsilon (0.15));
}

TEST_CASE ("Minimum edges sweep, jump and switch to linear ones without a click, and arrive where they were sent")
{
    const auto [chosenWindow, latency] = GENERATE (table<Window, Latency> (
        { { Window::live, Latency::fixed }, { Window::mix, Latency::fixed }, { Window::mix, Latency::lowest } }));
    const auto window = chosenWindow;
    const auto jumps = GENERATE (false, true);
    CAPTURE (window, latency, jumps);

    auto last = minimumBand (120.0, 9000.0, window);
    last.latency = latency;
    std::mt19937 random (5);
    const auto move = [&] (Engine& engine, int position)
    {
        auto settings = minimumBand (jumps ? static_cast<double> (random() % 400) : 0.005 * position, 9000.0, window);
        settings.edges = jumps && random() % 3 == 0 ? Edges::linear : Edges::minimum;
        engine.setSettings (position < 48000 ? settings : last);
    };
    const auto input = tone (72000, 300.0, 48000.0);
    const auto output = render ({ input }, last, { .beforeBlock = move }).output[0];
    CHECK (sharpestBend (inner (output, 6000)) < 1.3 * sharpestBend (input));

    const auto steady = render ({ input }, last).output[0];
    CHECK (std::equal (output.end() - 12000, output.end(), steady.end() - 12000));
}
