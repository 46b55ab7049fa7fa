#include "Engine/Band/BandKernel.h"
#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/RealFft.h"
#include "Engine/Fixtures.h"

#include <bit>
#include <random>

using namespace sincere;
using namespace sincere::test;

namespace
{
/// The engine's gain at evenly spaced frequencies from 0 Hz to Nyquist. Any delay or phase shift shows in it.
Buffer<std::complex<double>> measuredResponse (const Settings& settings, double sampleRateHz)
{
    const auto halfLength = Timing (settings.window, sampleRateHz).bandHalfTaps + 100;
    Signal impulse (2 * halfLength);
    impulse[halfLength] = 1.0f;
    const auto output = render ({ impulse }, settings, { .sampleRateHz = sampleRateHz }).output[0];

    const RealFft<double> fft (static_cast<int> (std::bit_ceil (8 * output.size())));
    Buffer<double> centred (fft.size());
    std::copy (output.begin(), output.end(), centred.begin());
    std::rotate (centred.begin(), centred.begin() + halfLength, centred.end());
    Buffer<std::complex<double>> response (fft.bins());
    fft.forward (centred.data(), response.data());
    return response;
}
} // namespace

TEST_CASE ("The band is a brick wall to the window's rejection, wherever it lies and however narrow")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto sampleRateHz = GENERATE (8000.0, 44100.0, 96000.0);
    const auto transitionHz = Timing (window, sampleRateHz).transitionHz;
    const auto [lowHz, highHz] = GENERATE_COPY (table<double, double> ({ { 1000.0, 3000.0 },
                                                                         { -900.0, 900.0 },
                                                                         { 0.5 * transitionHz, 1.5 * transitionHz },
                                                                         { 2000.0, sampleRateHz } }));
    CAPTURE (window, sampleRateHz, lowHz, highHz);

    const auto response = measuredResponse (bandSettings (lowHz, highHz, window), sampleRateHz);
    double leak = 0.0, ripple = 0.0;
    for (std::size_t bin = 0; bin < response.size(); ++bin)
    {
        const auto frequencyHz =
            0.5 * sampleRateHz * static_cast<double> (bin) / static_cast<double> (response.size() - 1);
        const auto insideHz = std::min (frequencyHz - lowHz, highHz - frequencyHz);
        if (insideHz <= -transitionHz / 2.0)
            leak = std::max (leak, std::abs (response[bin]));
        else if (insideHz >= transitionHz / 2.0)
            ripple = std::max (ripple, std::abs (response[bin] - 1.0));
    }

    const auto rejectionDb = window == Window::live ? 100.0 : 125.0;
    CHECK (20.0 * std::log10 (leak) < -rejectionDb);
    CHECK (20.0 * std::log10 (ripple) < 6.0 - rejectionDb);
}

TEST_CASE ("The response drawn for a band is the one measured")
{
    const auto measured = measuredResponse (bandSettings (1000.0, 3000.0, Window::live), 48000.0);
    std::vector<double> frequenciesHz (measured.size());
    for (std::size_t bin = 0; bin < measured.size(); ++bin)
        frequenciesHz[bin] = 24000.0 * static_cast<double> (bin) / static_cast<double> (measured.size() - 1);

    const auto drawn = BandKernel (Timing (Window::live, 48000.0)).response ({ 1000.0, 3000.0 }, frequenciesHz);
    for (std::size_t bin = 0; bin < measured.size(); bin += 7)
        CHECK (drawn[bin] == Approx (std::abs (measured[bin])).margin (1e-6));
}

TEST_CASE ("A band is widened to the transition, and narrowed to fit a radio carrier")
{
    const Timing timing (Window::mix, 48000.0);
    const BandPlan narrow ({ .carrierHz = 1000.0, .bandwidthHz = 10.0 }, timing);
    CHECK (narrow.widenedToTransition);
    CHECK (narrow.filtered == Band { 945.0, 1055.0 });

    const BandPlan radio ({ .mode = Mode::demodulate, .carrierHz = 20000.0, .bandwidthHz = 10000.0 }, timing);
    CHECK (radio.narrowedToFitCarrier);
    CHECK (radio.input == Band { 16000.0, 24000.0 });
    CHECK (radio.filtered == Band { 0.0, 4000.0 });
}

TEST_CASE ("A tone inside the band stays clean while an edge sweeps, jumps, or opens to the full band")
{
    const auto window = GENERATE (from_range (everyWindow));
    const auto jumps = GENERATE (false, true);
    CAPTURE (window, jumps);

    std::mt19937 random (3);
    const auto moveEdge = [&] (Engine& engine, int position)
    {
        const auto highHz = jumps ? std::uniform_real_distribution (2000.0, 30000.0) (random) : 2000.0 + 0.1 * position;
        engine.setSettings (bandSettings (highHz > 24000.0 ? -highHz : 400.0, highHz, window));
    };
    const auto input = tone (144000, 1000.0, 48000.0);
    const auto output = render ({ input }, { .window = window }, { .beforeBlock = moveEdge }).output[0];
    CHECK (relativeErrorDb (inner (output, 16000), inner (input, 16000)) < -100.0);
}

TEST_CASE ("An edge that jumps over a tone fades it out within a hop and a crossfade")
{
    const auto window = GENERATE (from_range (everyWindow));
    const Timing timing (window, 48000.0);
    constexpr int changeAt = 120000;
    const auto closeBand = [&] (Engine& engine, int position)
    {
        if (position == changeAt)
            engine.setSettings (bandSettings (3000.0, 5000.0, window));
    };
    const auto input = tone (144000, 200.0, 48000.0);
    const auto output =
        render ({ input }, { .window = window }, { .blockSizes = { 100 }, .beforeBlock = closeBand }).output[0];

    const auto heardAt = changeAt - timing.latencySamples();
    const auto landedAt = heardAt + timing.bandHopSamples + timing.fadeSamples + timing.tickSamples;
    CHECK (std::equal (input.begin(), input.begin() + heardAt, output.begin()));
    CHECK (peakOf (std::span (output).subspan (landedAt, 2000)) < 1e-5);
    CHECK (sharpestBend (inner (output, 16000)) < 1.2 * sharpestBend (input));
}
