#include "Files/Paths.h"
#include "Series/SeriesOutputs.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace sincere::series
{
namespace
{
using Json = nlohmann::ordered_json;

Json describeModel (const SeriesResult& result)
{
    const auto& kernel = result.model.kernel;
    Json model { { "prior", nameIn (priorNames, result.prior) },
                 { "signal_std", std::sqrt (kernel.variance()) },
                 { "noise_std", std::sqrt (result.model.noiseVariance) },
                 { "trend", nameIn (trendNames, result.model.trendDegree) } };

    for (const auto& bell : kernel.bells)
        model.update ({ { "carrier", bell.centre }, { "length", 1.0 / (gp::twoPi * bell.spread) } });
    if (kernel.rectangles.empty())
        return model;

    const gp::Band band { kernel.support().front().low, kernel.support().back().high };
    model["carrier"] = band.low > 0.0 ? band.centre() : 0.0;
    model["bandwidth"] = band.low > 0.0 ? band.width() : 2.0 * band.high;
    for (const auto& rectangle : kernel.rectangles)
        model["rectangles"].push_back (
            { { "low", rectangle.band.low }, { "high", rectangle.band.high }, { "variance", rectangle.variance } });
    return model;
}
} // namespace

std::string seriesReport (const SeriesJob& job, const SeriesResult& result)
{
    const auto& input = result.input;
    const auto valueCount = input.valueCount();
    Json report { { "input",
                    { { "file", pathText (job.input) },
                      { "time", input.timeName },
                      { "value", input.valueName },
                      { "rows", input.times.size() },
                      { "missing", input.times.size() - valueCount },
                      { "repeated", valueCount - result.observations.size() },
                      { "spikes", result.spikeCount() } } },
                  { "mode", nameIn (modeNames, job.mode) },
                  { "model", describeModel (result) },
                  { "solver",
                    { { "method", result.estimate.inducingCount > 0 ? "sparse" : "exact" },
                      { "inducing_points", result.estimate.inducingCount },
                      { "windows", result.estimate.windowCount },
                      { "narrowed_model", result.estimate.narrowedModel } } } };

    if (! input.errors.empty())
        report["input"]["error"] = input.errorName;
    if (input.hasDates)
        report["input"]["time_unit"] = nameIn (timeUnitNames, result.clock.unit);
    if (const auto band = result.passBand)
        report["filter"] = { { "low", band->low },
                             { "high", band->high },
                             { "energy_share", gp::energyShare (result.observations, result.model, *band) } };
    return report.dump (2, ' ', false, Json::error_handler_t::replace) + '\n';
}
} // namespace sincere::series
