#include "Series/Papers/Measures.h"

#include "Files/FileError.h"

#include <numeric>

namespace sincere::series::papers
{
Series readHeartRate (const std::filesystem::path& path)
{
    auto series = leadingRows (readSeries (path, { .step = 0.5 }), 1800, path);
    series.timeName = "Time (s)";
    series.valueName = "Beats a minute";
    return series;
}

Series leadingRows (Series series, size_t count, const std::filesystem::path& source)
{
    series.times.resize (count);
    series.values.resize (count, NAN);
    if (std::isnan (average (series.values)))
        throw FileError (source, "the experiment needs " + std::to_string (count) + " values with none missing");
    return series;
}

double Random::normal()
{
    const double radius = std::sqrt (-2.0 * std::log (uniform()));
    return radius * std::cos (gp::twoPi * uniform());
}

gp::Observations Random::observe (const Series& series, size_t count, double noiseStd)
{
    gp::Observations chosen;
    for (size_t i = 0, total = series.times.size(); i < total; ++i)
        if (uniform() * static_cast<double> (total - i) < static_cast<double> (count - chosen.size()))
            chosen.append (series.times[i], series.values[i] + noiseStd * normal(), 1.0);
    return chosen;
}

double average (const Values& values)
{
    return std::reduce (values.begin(), values.end()) / static_cast<double> (values.size());
}

double deviation (const Values& values)
{
    return std::sqrt (meanSquaredError (values, Values (values.size(), average (values))));
}

double percentile (Values values, double share)
{
    std::sort (values.begin(), values.end());
    const double rank = share * static_cast<double> (values.size() - 1);
    return std::lerp (values[static_cast<size_t> (rank)], values[static_cast<size_t> (std::ceil (rank))],
                      rank - std::floor (rank));
}

double meanSquaredError (const Values& estimate, const Values& truth)
{
    double sum = 0.0;
    for (size_t i = 0; i < truth.size(); ++i)
        sum += std::pow (estimate[i] - truth[i], 2);
    return sum / static_cast<double> (truth.size());
}

double errorPercent (const Values& estimate, const Values& truth)
{
    return 100.0 * std::sqrt (meanSquaredError (estimate, truth)) / deviation (truth);
}

double coveragePercent (const gp::Estimate::Channel& posterior, const Values& truth, double noiseVariance)
{
    double inside = 0.0;
    for (size_t i = 0; i < truth.size(); ++i)
        if (std::abs (posterior.mean[i] - truth[i])
            <= 1.96 * std::sqrt (std::pow (posterior.deviation[i], 2) + noiseVariance))
            inside += 100.0;
    return inside / static_cast<double> (truth.size());
}

gp::Estimate::Channel posteriorAt (const Values& times, const gp::Observations& data, const gp::Model& model,
                                   const gp::Quantity& quantity, int pathCount)
{
    return gp::estimate (data, model, { .times = times, .quantities = { quantity }, .pathCount = pathCount })
        .channels[0];
}

plot::Panel posteriorPanel (const std::string& title, const Series& truth, const gp::Estimate::Channel& posterior,
                            const gp::Observations& data)
{
    plot::Panel panel { .title = title, .x = { truth.timeName }, .y = { truth.valueName } };
    drawPosterior (panel, truth.times, posterior);
    if (data.size() > 0)
        drawObservations (panel, data);
    panel.curves.push_back ({ "Truth", plot::Ink::response, plot::Curve::Style::thin, truth.times, truth.values });
    return panel;
}

plot::Panel kernelPanel (const gp::Kernel& kernel, double longestLag)
{
    plot::Curve curve { .ink = plot::Ink::prior, .x = evenlySpaced (-longestLag, longestLag, 801) };
    for (const double lag : curve.x)
        curve.y.push_back (kernel (lag));
    return {
        .title = "Learnt kernel", .x = { "Lag (s)" }, .y = { "Covariance" }, .curves = { curve }, .besidePrevious = true
    };
}
} // namespace sincere::series::papers
