#include "Files/FileError.h"
#include "Series/Csv/Dates.h"
#include "Series/Panels.h"
#include "Series/SeriesOutputs.h"

namespace sincere::series
{
plot::Chart seriesChart (const SeriesJob& job, const SeriesResult& result)
{
    const auto& input = result.input;
    const auto unit = input.hasDates ? nameIn (timeUnitNames, result.clock.unit) : input.timeName;
    const auto timeLabel =
        input.hasDates ? "Time (" + unit + " since " + dateText (result.clock.origin, false) + ")" : unit;
    const auto times = result.clock (result.times);

    plot::Chart chart { pathText (job.input.filename()) };
    const auto addPanel = [&] (const std::string& title) -> plot::Panel& {
        return chart.panels.emplace_back (plot::Panel { .title = title, .x = { timeLabel }, .y = { input.valueName } });
    };

    // A band without the trend lies at another level than the data, and so needs axes of its own.
    const auto& channels = result.estimate.channels;
    const bool sharesPanel = channels.size() == 1 && (! result.passBand || result.passBand->low == 0.0);
    drawObservations (addPanel (sharesPanel ? "Observations and posterior" : "Observations"), result.observations);
    for (size_t c = 0; c < channels.size(); ++c)
        drawPosterior (sharesPanel
                           ? chart.panels.back()
                           : addPanel (result.passBand ? "The part in the band" : "Channel " + std::to_string (c + 1)),
                       times, channels[c]);

    auto spectrum =
        spectrumPanel (result.observations, result.model,
                       input.hasDates ? "Frequency (1/" + unit + ")" : "Frequency (cycles per unit of " + unit + ")");
    if (result.passBand)
        spectrum.spans.push_back ({ "Band", plot::Ink::output, result.passBand->low, result.passBand->high });
    chart.panels.push_back (std::move (spectrum));
    return chart;
}
} // namespace sincere::series
