#include "Series/Panels.h"

#include "Gp/Periodogram.h"
#include "Gp/PolynomialFit.h"

#include <cmath>

namespace sincere::series
{
std::vector<double> evenlySpaced (double first, double last, size_t count)
{
    std::vector<double> values (count);
    for (size_t i = 0; i < count; ++i)
        values[i] = std::lerp (first, last, static_cast<double> (i) / static_cast<double> (count - 1));
    return values;
}

void drawPosterior (plot::Panel& panel, const std::vector<double>& times, const gp::Estimate::Channel& channel,
                    const std::string& name, plot::Ink ink)
{
    const auto order = gp::risingOrder (times);
    const auto inOrder = [&] (const std::vector<double>& values, double deviations = 0.0)
    {
        std::vector<double> sorted (order.size());
        for (size_t i = 0; i < order.size(); ++i)
            sorted[i] = values[order[i]] + deviations * channel.deviation[order[i]];
        return sorted;
    };

    const auto x = inOrder (times);
    panel.ribbons.push_back ({ "95% band", ink, x, inOrder (channel.mean, -1.96), inOrder (channel.mean, 1.96) });
    for (size_t i = 0; i < std::min<size_t> (5, channel.paths.size()); ++i)
        panel.curves.push_back ({ i == 0 ? "Sample paths" : "", plot::Ink::prior, plot::Curve::Style::thin, x,
                                  inOrder (channel.paths[i]) });
    panel.curves.push_back ({ name, ink, plot::Curve::Style::line, x, inOrder (channel.mean) });
}

void drawObservations (plot::Panel& panel, const gp::Observations& data)
{
    // More dots than this only hide one another.
    const auto stride = data.size() / 20000 + 1;
    plot::Curve dots { "Observations", plot::Ink::input, plot::Curve::Style::points };
    for (size_t i = 0; i < data.size(); i += stride)
    {
        dots.x.push_back (data.times[i]);
        dots.y.push_back (data.values[i]);
    }
    panel.curves.push_back (std::move (dots));
}

plot::Panel spectrumPanel (const gp::Observations& data, const gp::Model& model, const std::string& frequencyLabel)
{
    const double top = model.kernel.support().back().high;
    const double highest = std::max (1.1 * top, std::min (1.5 * top, gp::highestResolvableFrequency (data)));
    const gp::Periodogram periodogram (gp::PolynomialFit (data, model.trendDegree + 1).subtractedFrom (data), highest);

    const auto frequencies = evenlySpaced (0.0, highest, 1000);
    plot::Curve measured { "Periodogram", plot::Ink::input, plot::Curve::Style::thin, frequencies };
    plot::Curve learnt { "Learnt spectrum", plot::Ink::prior, plot::Curve::Style::line, frequencies };
    const double noiseDensity = 2.0 * model.noiseVariance * data.duration() / data.totalWeight();
    double peak = noiseDensity;
    for (const double frequency : frequencies)
    {
        measured.y.push_back (periodogram.averageDensity (gp::Band::around (frequency, frequencies[1])));
        learnt.y.push_back (model.kernel.density (frequency));
        peak = std::max ({ peak, measured.y.back(), learnt.y.back() });
    }

    const double bottom = std::max (1.0e-8 * peak, 0.1 * noiseDensity);
    for (auto& density : learnt.y)
        density = std::max (density, bottom);
    return { .title = "Spectrum",
             .x = { frequencyLabel, 0.0, highest },
             .y = { "Power density", bottom, 2.0 * peak, true },
             .curves = { measured,
                         learnt,
                         { "Noise",
                           plot::Ink::noise,
                           plot::Curve::Style::dashed,
                           { 0.0, highest },
                           { noiseDensity, noiseDensity } } } };
}
} // namespace sincere::series
