#include "DensePosterior.h"
#include "Losses.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
constexpr double denseRateHz = 16000.0, noiseRms = 3e-4, insideLevel = 0.04;
constexpr int denseLength = 2000, denseMargin = 500;
constexpr Band centredBand { 0.0, 2000.0 }, offCentreBand { 3100.0, 5100.0 };

/// It fades in and out, so that what lies beyond its ends does not matter.
Signal fadedTones (double lowHz, double highHz)
{
    auto signal = tonesBetween (lowHz, highHz, denseLength, denseRateHz);
    for (int n = 0; n < denseMargin; ++n)
        for (const auto position : { n, denseLength - 1 - n })
            signal[position] *= float (std::pow (std::sin (0.5 * std::numbers::pi * n / denseMargin), 4));
    return signal;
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

DensePosterior flatPosterior (const Signal& input, Band band, FlatLevels levels, double noiseVariance)
{
    const auto excess = covarianceIn (band, levels.inside - levels.outside);
    return { input, [&] (int n, int m) { return excess (n, m) + (n == m ? levels.outside + noiseVariance : 0.0); } };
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

        // The dense posterior uses samples that lie beyond the look-ahead of `live`, and that runs of losses make
        // important.
        const auto isLive = window == Window::live;
        const auto limitDb =
            runSamples == 1 ? (isLive ? -36.0 : -45.0) : std::array { -24.0, -39.0, -40.0 }[int (window)];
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
            const Band sentBand { 2100.0, 6100.0 };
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

TEST_CASE ("A band beside other sound stays near the dense posterior")
{
    // The louder it is, the more the sinc's tails matter that lie beyond the solver's memory.
    const auto [outside, limitsDb] = GENERATE (std::pair { 0.1 * insideLevel, std::array { -28.0, -36.0, -40.0 } },
                                               std::pair { 3.0 * insideLevel, std::array { -20.0, -27.0, -27.0 } });
    const FlatLevels levels { insideLevel, outside };
    const auto other = seededNoise (denseLength, 4, std::sqrt (levels.outside));
    const auto input = thinned (sumOf (fadedTones (3550.0, 4650.0), other), 0.5);
    const auto excess = covarianceIn (offCentreBand, levels.inside - levels.outside);
    const auto completed = flatPosterior (input, offCentreBand, levels, 0.0)
                               .mean ([&] (int n, int m) { return excess (n, m) + (n == m ? levels.outside : 0.0); });

    // This input is not clear of the transition, so the dense posterior goes through the window's own band.
    const auto window = GENERATE (Window::live, Window::mix, Window::master);
    const auto settings = settingsFor (Mode::filter, Prior::flat, window, offCentreBand);
    CAPTURE (levels.outside, window);
    CHECK (disagreementDb (renderFlat (input, settings, levels).output[0],
                           renderFlat (completed, settings, levels).output[0])
           < limitsDb[int (window)]);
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
