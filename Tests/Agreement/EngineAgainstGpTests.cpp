#include "Engine/Fixtures.h"
#include "Gp/Posterior.h"

#include <limits>
#include <random>

// The streaming engine under fixed flat levels, against the library's exact posterior under the same model.
// Times are in seconds and frequencies in hertz.

using namespace sincere;
using namespace sincere::test;

namespace
{
constexpr double rateHz = 8000.0, nyquistHz = rateHz / 2.0, insideLevel = 0.04;
constexpr int length = 640;

/// Tones under a Gaussian envelope. The engine tapers the band's edges and the library sees nothing beyond the ends,
/// so the sound keeps clear of both.
Signal burstOf (std::initializer_list<double> frequenciesHz)
{
    constexpr double spreadSamples = 55.0;
    Signal burst (length);
    for (const auto frequencyHz : frequenciesHz)
        burst = sumOf (burst, tone (length, frequencyHz, rateHz, 0.2, frequencyHz));
    for (int n = 0; n < length; ++n)
        burst[n] *= static_cast<float> (std::exp (-0.5 * std::pow ((n - length / 2.0) / spreadSamples, 2.0)));
    return burst;
}

struct Scene
{
    gp::Band band;
    FlatLevels levels { insideLevel, 0.0 };
    double noiseVariance = 0.0;
};

struct Answer
{
    Signal mean, deviation;
};

Answer byLibrary (const Signal& input, const Scene& scene, const gp::Quantity& quantity)
{
    // A level is the variance of white noise of that height.
    gp::Kernel kernel;
    for (const auto& [level, band] : { std::pair { scene.levels.outside, gp::Band { 0.0, scene.band.low } },
                                       { scene.levels.inside, scene.band },
                                       { scene.levels.outside, { scene.band.high, nyquistHz } } })
        if (level > 0.0 && ! band.isEmpty())
            kernel.rectangles.push_back ({ level * band.width() / nyquistHz, band });

    std::vector<double> times (length);
    for (int n = 0; n < length; ++n)
        times[n] = n / rateHz;
    const gp::Posterior posterior ({ times, std::vector<double> (input.begin(), input.end()) },
                                   { kernel, scene.noiseVariance }, { gp::Solver::exact });

    const auto [mean, variance] = posterior.predict (times, quantity);
    Answer answer;
    for (int n = 0; n < length; ++n)
    {
        answer.mean.push_back (static_cast<float> (mean[n]));
        answer.deviation.push_back (static_cast<float> (std::sqrt (variance[n])));
    }
    return answer;
}

Rendered byEngine (const Signal& input, const Scene& scene, Mode mode, Window window)
{
    auto settings = bandSettings (scene.band.low > 0.0 ? scene.band.low : -scene.band.high, scene.band.high, window);
    settings.mode = mode;
    settings.prior = Prior::flat;
    if (scene.noiseVariance > 0.0)
    {
        settings.noise = NoiseSource::level;
        settings.noiseLevelDb = 10.0 * std::log10 (scene.noiseVariance);
        settings.maxReductionDb = 80.0;
    }
    return render ({ input }, settings,
                   { .sampleRateHz = rateHz, .withDeviation = true, .beforeBlock = [&] (Engine& engine, int) {
                        engine.fixFlatLevels (scene.levels);
                    } });
}

/// Each window's rejection.
double rejectionDb (Window window)
{
    return window == Window::live ? -100.0 : -125.0;
}

double deviationRatioDb (const Signal& streamed, const Signal& exact)
{
    return 20.0 * std::log10 (rmsOf (inner (streamed, length / 4)) / rmsOf (inner (exact, length / 4)));
}
} // namespace

TEST_CASE ("The band filter is the library's posterior of the part in the band")
{
    const Scene scene { { GENERATE (0.0, 1000.0), 2600.0 }, { insideLevel, insideLevel / 4.0 } };
    const auto input = burstOf ({ 300.0, 1600.0, 2000.0, 3300.0 });
    const auto exact = byLibrary (input, scene, { scene.band });
    for (const auto window : everyWindow)
    {
        CAPTURE (scene.band.low, window);
        CHECK (relativeErrorDb (byEngine (input, scene, Mode::filter, window).output[0], exact.mean)
               < rejectionDb (window));
    }
}

TEST_CASE ("Denoising under a fixed flat prior has the library's mean and deviation")
{
    const Scene scene { .band = { GENERATE (0.0, 1000.0), 2600.0 }, .noiseVariance = insideLevel / 4.0 };
    const auto input = burstOf ({ 1600.0, 2000.0, 3300.0 });
    const auto exact = byLibrary (input, scene, {});
    for (const auto window : everyWindow)
    {
        CAPTURE (scene.band.low, window);
        const auto streamed = byEngine (input, scene, Mode::reconstruct, window);
        CHECK (relativeErrorDb (streamed.output[0], exact.mean) < rejectionDb (window));
        CHECK (std::abs (deviationRatioDb (streamed.deviation[0], exact.deviation)) < 0.05);
    }
}

TEST_CASE ("Reconstruction from two thirds of the samples has the library's mean and deviation")
{
    const Scene scene { .band = GENERATE (gp::Band { 0.0, 1200.0 }, gp::Band { 1400.0, 2600.0 }),
                        .noiseVariance = 1.0e-6 };
    auto input = burstOf ({ scene.band.centre() - 100.0, scene.band.centre() + 70.0 });
    std::mt19937 random (1);
    for (auto& sample : input)
        if (random() % 3 == 0)
            sample = std::numeric_limits<float>::quiet_NaN();

    const auto exact = byLibrary (input, scene, {});
    for (const auto window : everyWindow)
    {
        CAPTURE (scene.band.low, window);
        const auto streamed = byEngine (input, scene, Mode::reconstruct, window);
        CHECK (relativeErrorDb (streamed.output[0], exact.mean) < (window == Window::live ? -58.0 : -100.0));
        CHECK (std::abs (deviationRatioDb (streamed.deviation[0], exact.deviation))
               < (window == Window::live ? 2.0 : 0.15));
    }
}

TEST_CASE ("Demodulation gives the library's posterior of each channel")
{
    constexpr double carrierHz = 2012.3;
    const Scene scene { .band = gp::Band::around (carrierHz, 2400.0),
                        .noiseVariance = GENERATE (0.0, insideLevel / 4.0) };
    const auto input = burstOf ({ 1400.0, 1900.0, 2500.0 });
    const std::array exact { byLibrary (input, scene, gp::Quantity::channel1 (carrierHz)),
                             byLibrary (input, scene, gp::Quantity::channel2 (carrierHz)) };
    for (const auto window : everyWindow)
    {
        const auto streamed = byEngine (input, scene, Mode::demodulate, window);
        for (const size_t channel : { 0, 1 })
        {
            CAPTURE (scene.noiseVariance, window, channel);
            CHECK (relativeErrorDb (streamed.output[channel], exact[channel].mean) < rejectionDb (window));
        }
    }
}
