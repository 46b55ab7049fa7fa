#include "Files/Paths.h"
#include "Gp/Rank.h"
#include "Series/Panels.h"
#include "Series/SeriesOutputs.h"

namespace sincere::series
{
namespace
{
/// About one for each pixel of the plot.
constexpr double curvePointCount = 1000.0;

/// A step between rows of this many times the usual one is an absence.
constexpr double absenceInSteps = 10.0;

struct DrawnPosterior
{
    std::vector<double> times;
    std::vector<gp::Estimate::Channel> channels;
};

/// The output's rows, and the posterior between those that are too far apart to join by a line. The sample paths stay
/// those of the output, so they break off at an absence.
DrawnPosterior posteriorToDraw (const SeriesResult& result)
{
    DrawnPosterior drawn { result.request.times, result.estimate.channels };
    const auto& times = result.request.times;
    const auto order = gp::risingOrder (times);
    std::vector<double> steps;
    for (size_t i = 1; i < order.size(); ++i)
        if (const double step = times[order[i]] - times[order[i - 1]]; step > 0.0)
            steps.push_back (step);
    if (steps.empty())
        return drawn;

    const double absence = absenceInSteps * gp::valueAtRank (steps, steps.size() / 2);
    const double range = times[order.back()] - times[order.front()];
    gp::Request between { .quantities = result.request.quantities, .solver = result.request.solver };
    for (size_t i = 1; i < order.size(); ++i)
    {
        const auto from = order[i - 1], to = order[i];
        const double step = times[to] - times[from];
        const auto parts = static_cast<int> (step / range * curvePointCount);
        for (int part = 1; part < parts; ++part)
        {
            const double share = static_cast<double> (part) / parts;
            between.times.push_back (std::lerp (times[from], times[to], share));
            for (auto& channel : drawn.channels)
                for (auto& path : channel.paths)
                    path.push_back (step > absence ? NAN : std::lerp (path[from], path[to], share));
        }
    }
    if (between.times.empty())
        return drawn;

    const auto append = [] (auto& values, const auto& more) { values.insert (values.end(), more.begin(), more.end()); };
    const auto added = result.answer (between).channels;
    append (drawn.times, between.times);
    for (size_t c = 0; c < added.size(); ++c)
    {
        append (drawn.channels[c].mean, added[c].mean);
        append (drawn.channels[c].deviation, added[c].deviation);
    }
    return drawn;
}

/// One standard deviation each way, unless there are so many that they would hide the curve.
void drawErrorBars (plot::Panel& panel, const gp::Observations& data, double noiseVariance)
{
    constexpr size_t mostBars = 500;
    if (data.size() > mostBars)
        return;

    auto& bars = panel.curves.emplace_back (plot::Curve { "", plot::Ink::input, plot::Curve::Style::thin });
    for (size_t i = 0; i < data.size(); ++i)
    {
        const double error = std::sqrt (noiseVariance / data.weights[i]);
        bars.x.insert (bars.x.end(), 3, data.times[i]);
        bars.y.insert (bars.y.end(), { data.values[i] - error, data.values[i] + error, NAN });
    }
}

void putInFileTime (plot::Panel& panel, const Clock& clock)
{
    const auto convert = [&] (auto& shapes)
    {
        for (auto& shape : shapes)
            for (auto& time : shape.x)
                time = clock.origin + time * clock.unit;
    };
    convert (panel.curves);
    convert (panel.ribbons);
}
} // namespace

plot::Chart seriesChart (const SeriesJob& job, const SeriesResult& result)
{
    const auto& input = result.input;
    const auto unit = input.hasDates ? nameIn (timeUnitNames, result.clock.unit) : input.timeName;
    const plot::Axis timeAxis { .label = input.timeName, .calendar = input.hasDates };
    const auto [times, channels] = posteriorToDraw (result);

    plot::Chart chart { pathText (job.input.filename()) };
    const auto addPanel = [&] (const std::string& title) -> plot::Panel&
    { return chart.panels.emplace_back (plot::Panel { .title = title, .x = timeAxis, .y = { input.valueName } }); };

    // A band without the trend lies at another level than the data, and so needs axes of its own.
    const bool sharesPanel = channels.size() == 1 && (! result.passBand || result.passBand->low == 0.0);
    drawObservations (addPanel (sharesPanel ? "Observations and posterior" : "Observations"), result.observations);
    if (! input.errors.empty())
        drawErrorBars (chart.panels.back(), result.observations, result.model.noiseVariance);
    for (size_t c = 0; c < channels.size(); ++c)
        drawPosterior (sharesPanel
                           ? chart.panels.back()
                           : addPanel (result.passBand ? "The part in the band" : "Channel " + std::to_string (c + 1)),
                       times, channels[c]);
    for (auto& panel : chart.panels)
        putInFileTime (panel, result.clock);

    auto spectrum =
        spectrumPanel (result.observations, result.model,
                       input.hasDates ? "Frequency (1/" + unit + ")" : "Frequency (cycles per unit of " + unit + ")");
    if (result.passBand)
        spectrum.spans.push_back ({ "Band", plot::Ink::output, result.passBand->low, result.passBand->high });
    chart.panels.push_back (std::move (spectrum));
    return chart;
}
} // namespace sincere::series
