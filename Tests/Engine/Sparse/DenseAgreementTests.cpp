#include "DensePosterior.h"
#include "Losses.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
constexpr double denseRateHz = 16000.0, noiseRms = 3e-4, insideLevel = 0.04;
constexpr int denseLength = 2000, denseMargin = 500;
constexpr Band centredBand { 0.0, 2000.0 }, offCentreBand { 3100.0, 5100.0 }, sentBand { 2100.0, 6100.0 };

/// In and out, so that what lies beyond its ends does not matter.
Signal faded (Signal signal)
{
    for (int n = 0; n < denseMargin; ++n)
        for (const auto position : { n, int (signal.size()) - 1 - n })
            signal[position] *= float (std::pow (std::sin (0.5 * std::numbers::pi * n / denseMargin), 4));
    return signal;
}

Signal fadedTones (double lowHz, double highHz)
{
    return faded (tonesBetween (lowHz, highHz, denseLength, denseRateHz));
}

/// Clear of every window's transition.
Signal programmeIn (Band band)
{
    return sumOf (fadedTones (band.lowHz + 450.0, band.highHz - 450.0), seededNoise (denseLength, 3, noiseRms));
}

Covariance covarianceIn (Band band, double level)
{
    return sincCovariance (band.lowHz / denseRateHz, band.highHz / denseRateHz, level);
}

Covariance signalCovariance (Band band, FlatLevels levels)
{
    return [levels, excess = covarianceIn (band, levels.inside - levels.outside)] (int n, int m)
    { return excess (n, m) + (n == m ? levels.outside : 0.0); };
}

DensePosterior flatPosterior (const Signal& input, Band band, FlatLevels levels, double noiseVariance)
{
    return { input, signalCovariance (band, { levels.inside + noiseVariance, levels.outside + noiseVariance }) };
}

Rendered renderFlat (const Signal& input, Settings settings, FlatLevels levels)
{
    settings.maxReductionDb = 80.0;
    return render ({ input }, settings,
                   { .sampleRateHz = denseRateHz, .withDeviation = true, .beforeBlock = [levels] (Engine& engine, int) {
                        engine.fixFlatLevels (levels);
                    } });
}

double disagreementDb (const Signal& streamed, const Signal& dense)
{
    return relativeErrorDb (inner (streamed, denseMargin), inner (dense, denseMargin));
}

double carrierAngle (Band band, int position)
{
    return std::numbers::pi * (band.lowHz + band.highHz) * position / denseRateHz;
}

/// The streamed standard deviation over the dense one, in dB, from their mean variances.
double deviationRatioDb (const Signal& deviation, const DensePosterior& dense, double priorVariance,
                         const Covariance& withSample)
{
    double streamed = 0.0, exact = 0.0;
    for (int n = denseMargin; n < denseLength - denseMargin; n += 7)
    {
        streamed += deviation[n] * deviation[n];
        exact += dense.variance (n, priorVariance, withSample);
    }
    return 10.0 * std::log10 (streamed / exact);
}
} // namespace

TEST_CASE ("With half missing, the flat prior agrees with the dense posterior in every mode")
{
    const auto band = GENERATE (centredBand, offCentreBand);
    const auto runSamples = GENERATE (1, 3);
    const auto outside = GENERATE (0.0, 1e-6);
    const FlatLevels levels { insideLevel, outside };
    auto input = thinned (programmeIn (band), 0.5, 1, runSamples);
    input = sumOf (input, seededNoise (denseLength, 4, std::sqrt (outside) + 1e-12));

    const auto dense = flatPosterior (input, band, levels, noiseRms * noiseRms);
    const auto inBand = covarianceIn (band, insideLevel);
    const auto expected = dense.mean (inBand);
    for (const auto window : { Window::live, Window::mix, Window::master })
    {
        CAPTURE (band.lowHz, runSamples, outside, window);

        // This dense posterior uses samples beyond the look-ahead of `live`. A test below takes those away.
        const auto isLive = window == Window::live;
        const auto limitDb = ! isLive ? -40.0 : runSamples == 1 ? -36.0 : -24.0;
        const auto deviationLimitDb = isLive ? 10.5 : 2.0;
        const auto run = [&] (Mode mode, Band setTo)
        {
            auto settings = withNoise (settingsFor (mode, Prior::flat, window, setTo), noiseRms);
            return renderFlat (input, settings, levels);
        };

        const auto result = run (outside > 0.0 ? Mode::filter : Mode::reconstruct, band);
        CHECK (disagreementDb (result.output[0], expected) < limitDb);
        CHECK (std::abs (deviationRatioDb (result.deviation[0], dense, inBand (0, 0), inBand)) < deviationLimitDb);

        if (band == centredBand)
        {
            auto sent = expected;
            for (int n = 0; n < denseLength; ++n)
                sent[n] *= float (std::cos (carrierAngle (sentBand, n)) + std::sin (carrierAngle (sentBand, n)));
            CHECK (disagreementDb (run (Mode::modulate, sentBand).output[0], sent) < limitDb);
            continue;
        }

        const auto heard = run (Mode::demodulate, band);
        const auto baseband = covarianceIn ({ 0.0, band.widthHz() / 2.0 }, 2.0 * insideLevel);
        for (const auto channel : { 0, 1 })
        {
            std::vector<double> wave (denseLength);
            for (int m = 0; m < denseLength; ++m)
                wave[m] = std::cos (carrierAngle (band, m) - channel * std::numbers::pi / 2.0);
            const Covariance withSample = [&] (int n, int m) { return baseband (n, m) * wave[m]; };
            CHECK (disagreementDb (heard.output[channel], dense.mean (withSample)) < limitDb);
            CHECK (std::abs (deviationRatioDb (heard.deviation[channel], dense, baseband (0, 0), withSample))
                   < deviationLimitDb);
        }
    }
}

TEST_CASE ("Lone gaps under the flat prior agree with the dense posterior")
{
    const auto band = GENERATE (centredBand, offCentreBand);
    auto input = fadedTones (band.lowHz + 450.0, band.highHz - 450.0);
    for (const auto& [start, length] : { std::pair { 600, 1 }, { 800, 8 }, { 1200, 20 } })
        input = withBurst (input, start, length);

    const FlatLevels levels { insideLevel, 0.0 };
    const auto expected = flatPosterior (input, band, levels, 1e-12).mean (covarianceIn (band, insideLevel));
    for (const auto window : { Window::live, Window::mix, Window::master })
    {
        CAPTURE (band.lowHz, window);
        const auto result = renderFlat (input, settingsFor (Mode::reconstruct, Prior::flat, window, band), levels);
        CHECK (disagreementDb (result.output[0], expected) < -60.0);
        CHECK (result.events.size() == 3);
    }
}

TEST_CASE ("With half missing, a band beside other sound is restored as well as by the dense posterior")
{
    // The recursion forgets the sinc's far tails, which tell here. So the two differ, but by far less than they err.
    constexpr int length = 6000;
    const auto [band, outside] =
        GENERATE (std::pair { offCentreBand, 0.1 * insideLevel }, std::pair { offCentreBand, 3.0 * insideLevel },
                  std::pair { centredBand, 3.0 * insideLevel });
    const FlatLevels levels { insideLevel, outside };
    const auto truth = faded (sumOf (tonesBetween (band.lowHz + 450.0, band.highHz - 450.0, length, denseRateHz),
                                     seededNoise (length, 4, std::sqrt (outside))));
    const auto input = thinned (truth, 0.5);
    const auto completed = flatPosterior (input, band, levels, 0.0).mean (signalCovariance (band, levels));

    // The dense posterior knows nothing of what follows, not even that it is silent.
    auto stream = input;
    stream.resize (2 * length, std::numeric_limits<float>::quiet_NaN());

    // This input is not clear of the transition, so the dense posterior goes through the window's own band.
    for (const auto window : { Window::mix, Window::master })
    {
        const auto settings = settingsFor (Mode::filter, Prior::flat, window, band);
        CAPTURE (band.lowHz, outside, window);
        auto streamed = renderFlat (stream, settings, levels).output[0];
        streamed.resize (length);
        const auto dense = renderFlat (completed, settings, levels).output[0];
        const auto wanted = renderFlat (truth, settings, levels).output[0];
        CHECK (disagreementDb (streamed, dense) < disagreementDb (dense, wanted) - 20.0);
        CHECK (disagreementDb (streamed, wanted) < disagreementDb (dense, wanted) + 0.1);
    }
}

TEST_CASE ("With half missing, live agrees with a dense posterior that sees no further ahead")
{
    const auto band = GENERATE (centredBand, offCentreBand);
    const auto [runSamples, outside] =
        GENERATE (std::pair { 1, 1e-7 }, std::pair { 3, 1e-7 }, std::pair { 1, 0.1 * insideLevel },
                  std::pair { 1, 3.0 * insideLevel });
    const FlatLevels levels { insideLevel, outside };
    const auto input = thinned (sumOf (fadedTones (band.lowHz + 450.0, band.highHz - 450.0),
                                       faded (seededNoise (denseLength, 4, std::sqrt (outside)))),
                                0.5, 1, runSamples);

    const Timing timing (Window::live, denseRateHz);
    const auto horizon = [&] (int n)
    { return ((n + timing.repairSamples) / timing.tickSamples + 1) * timing.tickSamples; };
    const auto dense = flatPosterior (input, band, levels, 0.0);
    const auto soFar = dense.meanSoFar (signalCovariance (band, levels), horizon);
    const auto inHindsight = dense.mean (signalCovariance (band, levels));

    const auto radio = band == centredBand ? settingsFor (Mode::modulate, Prior::flat, Window::live, sentBand)
                                           : settingsFor (Mode::demodulate, Prior::flat, Window::live, band);
    for (const auto& settings : { settingsFor (Mode::filter, Prior::flat, Window::live, band), radio })
    {
        const auto heard = [&] (const Signal& signal) { return renderFlat (signal, settings, levels).output[0]; };
        const auto lookAheadCostDb = disagreementDb (heard (soFar), heard (inHindsight));
        CAPTURE (band.lowHz, runSamples, outside, settings.mode, lookAheadCostDb);

        // Beside loud sound the solver's short memory tells too, but less than the look-ahead does.
        CHECK (disagreementDb (heard (input), heard (soFar)) < (outside < 1e-6 ? -40.0 : lookAheadCostDb));
    }
}

TEST_CASE ("Noiseless samples at the Nyquist spacing give Whittaker-Shannon interpolation")
{
    constexpr int spacing = 4;
    const auto complete = fadedTones (100.0, 1700.0);
    Signal input (denseLength, std::numeric_limits<float>::quiet_NaN()), expected (denseLength);
    const auto sinc = sincCovariance (0.0, 0.5 / spacing, spacing);
    for (int m = 0; m < denseLength; m += spacing)
    {
        input[m] = complete[m];
        for (int n = 0; n < denseLength; ++n)
            expected[n] += float (input[m] * sinc (n, m));
    }

    const auto window = GENERATE (Window::mix, Window::master);
    const auto settings = settingsFor (Mode::reconstruct, Prior::flat, window, centredBand);
    const auto result = renderFlat (input, settings, { insideLevel, 0.0 });
    CHECK (disagreementDb (result.output[0], expected) < -40.0);
    CHECK (rmsOf (inner (result.deviation[0], denseMargin)) < 0.1 * rmsOf (complete));
}
} // namespace sincere::test
