#include "DensePosterior.h"
#include "Engine/Denoise/NoiseLearner.h"
#include "Losses.h"
#include "Support/Catch.h"

#include <numeric>

namespace sincere::test
{
namespace
{
constexpr double learntRateHz = 8000.0, learntNoiseRms = 0.003;
constexpr int learntLength = 3000, learntMargin = 800;

struct Process
{
    Signal path;
    Covariance covariance;
};

/// White noise through a filter, and its covariance.
Process filteredNoise (const std::function<double (int)>& weightAtLag, int reach)
{
    std::vector<double> weights, byLag (learntLength);
    for (int lag = -reach; lag <= reach; ++lag)
        weights.push_back (weightAtLag (lag));

    const auto white = seededNoise (learntLength + 2 * reach, 5, 1.0);
    Signal path (learntLength);
    for (int n = 0; n < learntLength; ++n)
        for (int tap = 0; tap < std::ssize (weights); ++tap)
        {
            path[n] += float (weights[tap] * white[n + tap]);
            byLag[n] += tap + n < std::ssize (weights) ? weights[tap] * weights[tap + n] : 0.0;
        }
    return { path, [byLag] (int n, int m) { return byLag[std::abs (n - m)]; } };
}

double bell (double x)
{
    return std::exp (-x * x);
}

Process squaredExponentialProcess()
{
    return filteredNoise ([] (int lag) { return 0.04 * bell (lag / 5.0); }, 30);
}

Process twoResonances()
{
    return filteredNoise (
        [] (int lag) { return bell (lag / 40.0) * (0.02 * std::cos (0.3 * lag) + 0.005 * std::cos (1.4 * lag)); }, 160);
}
} // namespace

TEST_CASE ("A learnt prior's error and error bars are near those of the dense posterior that knows the true prior")
{
    const auto prior = GENERATE (Prior::adaptive, Prior::smooth);
    const auto process = prior == Prior::smooth ? squaredExponentialProcess() : twoResonances();
    const auto input = thinned (sumOf (process.path, seededNoise (learntLength, 6, learntNoiseRms)), 0.4);
    const DensePosterior dense (
        input,
        [&] (int n, int m) { return process.covariance (n, m) + (n == m ? learntNoiseRms * learntNoiseRms : 0.0); });

    const auto truth = inner (process.path, learntMargin);
    const auto denseErrorDb = relativeErrorDb (inner (dense.mean (process.covariance), learntMargin), truth);
    Signal denseDeviation;
    for (int n = learntMargin; n < learntLength - learntMargin; n += 7)
        denseDeviation.push_back (
            float (std::sqrt (dense.variance (n, process.covariance (0, 0), process.covariance))));

    for (const auto window : { Window::live, Window::mix, Window::master })
    {
        CAPTURE (prior, window, denseErrorDb);
        const auto settings = withNoise (settingsFor (Mode::filter, prior, window), learntNoiseRms);
        const auto result = render ({ input }, settings, { .sampleRateHz = learntRateHz, .withDeviation = true });

        // It sees 2 ms ahead and learns only from the past, and its error bars allow for that.
        const auto isHampered = window == Window::live && prior == Prior::adaptive;
        CHECK (relativeErrorDb (inner (result.output[0], learntMargin), truth) - denseErrorDb
               < (isHampered ? 4.0 : 1.5));

        const auto deviationRatio = rmsOf (inner (result.deviation[0], learntMargin)) / rmsOf (denseDeviation);
        CHECK (std::abs (20.0 * std::log10 (deviationRatio)) < (isHampered                 ? 7.0
                                                                : prior == Prior::adaptive ? 2.2
                                                                                           : 1.2));
        CHECK (coverageOf (result, process.path, input, learntMargin) > 0.9);
    }
}

TEST_CASE ("The adaptive prior restores thinned tones at any rate and level, and keeps the other samples exact")
{
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    const auto [sampleRateHz, gain] =
        GENERATE (std::pair { 8000.0, 1e6f }, std::pair { 44100.0, 1.0f }, std::pair { 192000.0, 1e-6f });
    const auto length = static_cast<int> (0.5 * sampleRateHz);
    auto truth = tonesBetween (100.0, 3500.0, length, sampleRateHz, 8);
    for (auto& sample : truth)
        sample *= gain;
    const auto input = thinned (truth, 0.5);

    CAPTURE (window, sampleRateHz);
    const auto output = render ({ input }, { .window = window }, { .sampleRateHz = sampleRateHz }).output[0];
    CHECK (relativeErrorDb (inner (output, length / 3), inner (truth, length / 3)) < -30.0);
    CHECK (std::equal (input.begin(), input.end(), output.begin(),
                       [] (float in, float out) { return std::isnan (in) || in == out; }));
}

TEST_CASE ("With every other sample missing, the adaptive prior takes tones rather than their aliases")
{
    const auto truth = tonesBetween (100.0, 2500.0, 8000, 16000.0, 8);
    auto input = truth;
    for (int n = 0; n < std::ssize (input); n += 2)
        input[n] = std::numeric_limits<float>::quiet_NaN();

    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    CAPTURE (window);
    const auto output = render ({ input }, { .window = window }, { .sampleRateHz = 16000.0 }).output[0];
    CHECK (relativeErrorDb (inner (output, 2500), inner (truth, 2500)) < -25.0);
}

TEST_CASE ("Sound outside a reconstructed band does not blow up, though no noise is stated")
{
    const auto prior = GENERATE (Prior::adaptive, Prior::flat, Prior::smooth);
    const auto window = GENERATE (Window::live, Window::mix);
    const auto wanted = tonesBetween (100.0, 1000.0, 8000, 16000.0, 8);
    auto other = tonesBetween (2200.0, 5000.0, 8000, 16000.0, 8);
    for (auto& sample : other)
        sample *= 0.1f;

    CAPTURE (prior, window);
    const auto settings = settingsFor (Mode::reconstruct, prior, window, { 0.0, 1500.0 });
    const auto output =
        render ({ thinned (sumOf (wanted, other), 0.5) }, settings, { .sampleRateHz = 16000.0 }).output[0];
    CHECK (relativeErrorDb (inner (output, 1000), inner (wanted, 1000)) < -18.0);
}

TEST_CASE ("With noise off, tracked levels reconstruct a band-limited signal almost exactly")
{
    const auto band = GENERATE (Band { 0.0, 1500.0 }, Band { 9000.0, 11000.0 });
    const auto [mode, prior] =
        GENERATE (std::pair { Mode::reconstruct, Prior::flat }, std::pair { Mode::filter, Prior::flat },
                  std::pair { Mode::reconstruct, Prior::adaptive });
    const auto truth = tonesBetween (band.lowHz + 200.0, band.highHz - 200.0, 16000, 48000.0);
    auto settings = settingsFor (mode, prior, Window::mix, band);
    settings.keepPercent = 30.0;

    CAPTURE (band.lowHz, mode, prior);
    CHECK (relativeErrorDb (inner (render ({ truth }, settings).output[0], 5000), inner (truth, 5000)) < -90.0);
}

TEST_CASE ("In stereo AM with half missing, each channel has its own prior")
{
    constexpr int length = 16000, timelineStart = 1000;
    constexpr double rateHz = 16000.0, carrierHz = 4012.3, noise = 0.02;
    const auto left = tonesBetween (100.0, 1300.0, length, rateHz, 80);
    auto sent =
        tone (length, carrierHz, rateHz, 1.0, std::numbers::pi * (0.5 + 2.0 * carrierHz * timelineStart / rateHz));
    std::transform (left.begin(), left.end(), sent.begin(), sent.begin(), std::multiplies {});
    const auto input = thinned (sumOf (sent, seededNoise (length, 8, noise)), 0.5);

    auto settings = withNoise (
        settingsFor (Mode::demodulate, Prior::adaptive, Window::mix, { carrierHz - 1500.0, carrierHz + 1500.0 }),
        noise);
    const auto heard = render ({ input }, settings, { .sampleRateHz = rateHz, .timelineStart = timelineStart }).output;
    const auto leftErrorDb = relativeErrorDb (inner (heard[0], 2000), inner (left, 2000));
    CHECK (leftErrorDb < -13.0);

    // Only the left channel was sent, so the right one's prior is next to nothing and takes its noise away.
    CHECK (20.0 * std::log10 (rmsOf (inner (heard[1], 2000)) / rmsOf (left)) < leftErrorDb - 10.0);
}

TEST_CASE ("Linked channels share their gains while they are thinned")
{
    const auto prior = GENERATE (Prior::adaptive, Prior::flat);
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    constexpr int length = 12000;
    constexpr double rateHz = 16000.0, noise = 0.02;
    const auto loud = tonesBetween (300.0, 1200.0, length, rateHz, 12);
    auto faint = loud;
    for (auto& sample : faint)
        sample *= 0.03f;
    const auto left = thinned (sumOf (loud, seededNoise (length, 1, noise)), 0.8, 1);
    const auto right = thinned (sumOf (faint, seededNoise (length, 2, noise)), 0.8, 2);

    const auto faintGainWith = [&] (Link link)
    {
        auto settings = withNoise (settingsFor (Mode::reconstruct, prior, window, { 0.0, 2000.0 }), noise);
        settings.link = link;
        const auto output = render ({ left, right }, settings, { .sampleRateHz = rateHz }).output;
        CHECK (relativeErrorDb (inner (output[0], 2000), inner (loud, 2000)) < -16.0);
        const auto heard = inner (output[1], 2000), sent = inner (faint, 2000);
        return std::inner_product (sent.begin(), sent.end(), heard.begin(), 0.0)
               / std::inner_product (sent.begin(), sent.end(), sent.begin(), 0.0);
    };
    CAPTURE (prior, window);
    CHECK (faintGainWith (Link::on) == Approx (1.0).margin (0.15));
    CHECK (faintGainWith (Link::off) < 0.7);
}

TEST_CASE ("Thinned audio with tracked or learnt noise goes on to the denoiser")
{
    const auto window = GENERATE (Window::live, Window::mix);
    constexpr int length = 48000;
    auto truth = tonesBetween (200.0, 3000.0, length, 16000.0, 5);
    for (int n = 0; n < length; ++n)
        truth[n] *= float (std::pow (std::sin (std::numbers::pi * n / 8000.0), 4));
    const auto input = thinned (sumOf (truth, seededNoise (length, 9, 0.01)), 0.6);

    // The lesson is thinned too.
    const auto lesson = thinned (seededNoise (16000, 10, 0.01), 0.6, 2);
    const auto* lessonStart = lesson.data();
    NoiseLearner learner (16000.0, 1);
    learner.push (&lessonStart, int (lesson.size()));
    const RenderOptions options { .sampleRateHz = 16000.0,
                                  .beforeBlock = [&] (Engine& engine, int done)
                                  {
                                      if (done == 0)
                                          engine.setNoiseProfile (learner.profile());
                                  } };

    const auto errorDbWith = [&] (NoiseSource noise)
    {
        const auto output =
            render ({ input }, { .noise = noise, .noiseLevelDb = -40.0, .window = window }, options).output[0];
        return relativeErrorDb (std::span (output).last (length / 2), std::span (truth).last (length / 2));
    };
    CAPTURE (window);
    const auto limitDb = errorDbWith (NoiseSource::off) - (window == Window::live ? 1.5 : 3.5);
    CHECK (errorDbWith (NoiseSource::automatic) < limitDb);
    CHECK (errorDbWith (NoiseSource::learnt) < limitDb);
    CHECK (errorDbWith (NoiseSource::learnt) < errorDbWith (NoiseSource::level) + (window == Window::live ? 2.5 : 1.5));
}

TEST_CASE ("Noise is removed from thinned audio once, and no further than max-reduction allows")
{
    const auto prior = GENERATE (Prior::adaptive, Prior::flat);
    const auto window = GENERATE (Window::live, Window::mix);
    auto settings = withNoise (settingsFor (Mode::filter, prior, window), 0.2);
    settings.maxReductionDb = 12.0;

    CAPTURE (prior, window);
    const auto output = render ({ thinned (seededNoise (8000), 0.9) }, settings, { .sampleRateHz = 16000.0 }).output[0];
    CHECK (20.0 * std::log10 (rmsOf (inner (output, 2000)) / 0.1) == Approx (-12.0).margin (1.0));
}
} // namespace sincere::test
