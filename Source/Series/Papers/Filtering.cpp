#include "Gp/PolynomialFit.h"
#include "Gp/Posterior.h"
#include "Gp/Training.h"
#include "Series/Papers/Baselines.h"
#include "Series/Papers/Experiments.h"
#include "Series/Papers/Measures.h"

namespace sincere::series::papers
{
namespace
{
Series sumOfCosines (const Values& times, const Values& frequencies)
{
    Series sum { times, Values (times.size()), "Time (s)" };
    for (size_t i = 0; i < times.size(); ++i)
        for (const double frequency : frequencies)
            sum.values[i] += std::cos (gp::twoPi * frequency * times[i]);
    return sum;
}

Series everyFourth (const Series& series)
{
    Series kept;
    for (size_t i = 0; i < series.times.size(); i += 4)
    {
        kept.times.push_back (series.times[i]);
        kept.values.push_back (series.values[i]);
    }
    return kept;
}

/// The band in all of the evenly spaced series, which must span whole periods so that its ends join.
Series bandOfWholeSeries (Series series, gp::Band cyclesPerSample)
{
    const gp::Observations all (series.times, series.values);
    series.values = brickWall (gp::PolynomialFit (all, 3).subtractedFrom (all).values, cyclesPerSample);
    return series;
}
} // namespace

Outcome carbonDioxide (const Folder& folder, int runs)
{
    auto whole = leadingRows (readSeries (folder / carbonFile), 727, folder / carbonFile);
    whole.timeName = "Year";
    whole.valueName = "CO2 (ppm)";
    const auto yearly = gp::Band::around (1.0, 0.1);
    const auto truth =
        bandOfWholeSeries (leadingRows (whole, 720, carbonFile), { yearly.low / 12.0, yearly.high / 12.0 });

    Outcome outcome;
    for (int run = 0; run < runs; ++run)
    {
        const auto data = Random (run).observe (whole, 200);
        const auto model = gp::train (data, { .family = gp::Family::generalisedSinc, .bandOfInterest = yearly });
        const auto posterior = posteriorAt (truth.times, data, model, { yearly });
        outcome.record ("Error against the band of the full record, %", errorPercent (posterior.mean, truth.values),
                        "recovered");
        outcome.record ("Yearly amplitude, ppm", std::numbers::sqrt2 * deviation (posterior.mean));

        if (run == 0)
            outcome.chart = { "Section 6.3: the yearly cycle of CO2 from 200 of 727 months",
                              { spectrumPanel (data, model, "Frequency (1/year)"),
                                posteriorPanel ("Unfiltered", whole, posteriorAt (whole.times, data, model), data),
                                posteriorPanel ("0.95 to 1.05 cycles a year", truth, posterior) } };
    }
    outcome.record ("Yearly amplitude in the full record, ppm", std::numbers::sqrt2 * deviation (truth.values));
    return outcome;
}

Outcome lowPass (const Folder&, int runs)
{
    constexpr double cutoffHz = 0.495;
    const auto times = evenlySpaced (-100.0, 100.0, 5000);
    const auto low = sumOfCosines (times, { 0.31, 0.38, 0.48 });
    const auto signal = sumOfCosines (times, { 0.31, 0.38, 0.48, 0.51, 0.64, 0.75 });

    Outcome outcome { .chart = {
                          "Low-pass filtering as inference: three cosines of six, from a quarter of the samples" } };
    for (int run = 0; run < runs; ++run)
        for (const bool isEven : { true, false })
        {
            const auto data = Random (run).observe (isEven ? everyFourth (signal) : signal, 1250, 1.0);
            const auto model = gp::train (
                data, { .family = gp::Family::squaredExponential, .trendDegree = gp::noTrend, .exactLimit = 320 });
            const auto mean = gp::Posterior (data, model).mean (times, gp::Quantity::lowPass (cutoffHz));
            const std::string sampling = isEven ? "even" : "random";
            outcome.record ("Mean squared error: GPLP, " + sampling, meanSquaredError (mean, low.values),
                            isEven ? "0.16" : "0.23");
            if (isEven)
                outcome.record ("Mean squared error: Butterworth, even",
                                meanSquaredError (
                                    zeroPhaseButterworth (data.values, cutoffHz * (data.times[1] - data.times[0]), 10),
                                    everyFourth (low).values),
                                "0.26");

            if (run == 0)
            {
                if (isEven)
                    outcome.chart.panels = { spectrumPanel (data, model, "Frequency (Hz)"),
                                             kernelPanel (model.kernel, 3.0) };
                outcome.chart.panels.push_back (
                    posteriorPanel ("The low part, " + sampling + " sampling", low,
                                    posteriorAt (times, data, model, gp::Quantity::lowPass (cutoffHz))));
                outcome.chart.panels.back().x = { low.timeName, -30.0, 30.0 };
            }
        }
    return outcome;
}

Outcome heartEnergy (const Folder& folder, int)
{
    const gp::Band slow { 0.0, 0.05 };
    Outcome outcome { .chart = { "Low-pass filtering as inference: heart rates below 0.05 Hz" } };
    for (const auto& [file, published] : { std::pair (firstHeartFile, "77"), { secondHeartFile, "97" } })
    {
        const auto heart = readHeartRate (folder / file);
        const gp::Observations data (heart.times, heart.values);
        const auto model = gp::train (data, { .family = gp::Family::squaredExponential, .trendDegree = 0 });
        outcome.record (std::string ("Energy below 0.05 Hz, %: ") + file, 100.0 * gp::energyShare (data, model, slow),
                        published);

        outcome.chart.panels.push_back (posteriorPanel (file, heart, posteriorAt (heart.times, data, model, { slow })));
        outcome.chart.panels.back().curves.back().name = "Unfiltered";
    }
    return outcome;
}
} // namespace sincere::series::papers
