#include "Series/SeriesOutputs.h"

#include "Files/Audio/BinaryFile.h"
#include "Files/Collisions.h"
#include "Files/FileError.h"
#include "Files/Text.h"
#include "Series/AbsentTimes.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <cmath>

namespace sincere::series
{
namespace
{
void writeTable (BinaryFile& file, const SeriesResult& result)
{
    std::string text = "time";
    std::vector<const std::vector<double>*> columns;
    const auto addColumn = [&] (const std::string& name, const std::vector<double>& values)
    {
        text += ',' + name;
        columns.push_back (&values);
    };

    const auto& channels = result.estimate.channels;
    const auto suffix = [&] (size_t c) { return channels.size() > 1 ? std::to_string (c + 1) : ""; };
    for (size_t c = 0; c < channels.size(); ++c)
    {
        addColumn ("mean" + suffix (c), channels[c].mean);
        addColumn ("std" + suffix (c), channels[c].deviation);
    }
    for (size_t path = 0; path < channels[0].paths.size(); ++path)
        for (size_t c = 0; c < channels.size(); ++c)
            addColumn ("sample" + std::to_string (path + 1) + (channels.size() > 1 ? "_" : "") + suffix (c),
                       channels[c].paths[path]);
    file.write (text + '\n');

    const bool withTimeOfDay = std::any_of (result.times.begin(), result.times.end(),
                                            [] (double seconds) { return std::fmod (seconds, secondsPerDay) != 0.0; });
    for (size_t row = 0; row < result.times.size(); ++row)
    {
        text = result.input.hasDates ? dateText (result.times[row], withTimeOfDay) : numberText (result.times[row]);
        for (const auto* column : columns)
            text.append (",").append (numberText ((*column)[row]));
        file.write (text += '\n');
        file.throwIfFailed();
    }
}

std::string summaryOf (const SeriesJob& job, const SeriesResult& result)
{
    const auto& [kernel, noiseVariance, trendDegree] = result.model;
    const auto support = kernel.support();
    auto text =
        result.input.valueName + " against " + result.input.timeName + ": " + std::to_string (result.input.valueCount())
        + " values, " + nameIn (priorNames, result.prior) + " prior from " + numberText (support.front().low, 6)
        + " to " + numberText (support.back().high, 6) + " cycles per unit"
        + (result.input.hasDates ? " (" + nameIn (timeUnitNames, result.clock.unit) + ")" : "") + ", noise std "
        + (result.input.errors.empty() ? numberText (std::sqrt (noiseVariance), 3) : "from " + result.input.errorName)
        + ", trend " + nameIn (trendNames, trendDegree) + ".";
    if (const auto count = result.spikeCount(); count > 0)
        text += " Kept as spikes, with wide error bars: " + std::to_string (count) + " of the values.";
    if (result.estimate.narrowedModel)
        text += " The band is narrow for so long a record, so the signal far from it was counted as noise.";
    if (const auto absent = result.input.hasDates && job.at.empty() ? absentTimesIn (result.input) : std::nullopt;
        absent && ! absent->empty())
        text += (job.fillsAbsentTimes ? " Added rows for " : " --fill would add rows for ")
                + counted (std::ssize (*absent), "absent date") + '.';
    return text;
}
} // namespace

std::string runSeriesToFiles (const SeriesJob& job, const SeriesOutputs& outputs)
{
    if (! outputs.plot.empty() && ! outputs.writeChart)
        throw std::invalid_argument ("--plot needs a build with JUCE");
    if (! outputs.plot.empty() && upperCasedExtension (outputs.plot) != ".PNG")
        throw FileError (outputs.plot, "a plot's name must end in .png");
    requireNoCollision ({ { job.input, job.at }, { outputs.table, outputs.report, outputs.plot } });

    // Claimed first, so that a bad destination is found before the work is done.
    const auto table = std::make_unique<PendingFile> (outputs.table, outputs.mayReplace),
               report = pendingIfNamed (outputs.report, outputs.mayReplace),
               plot = pendingIfNamed (outputs.plot, outputs.mayReplace);

    // Standard output cannot be taken back, so the work is done before anything is written.
    const auto result = runSeries (job);
    if (plot)
        outputs.writeChart (seriesChart (job, result), plot->temporaryPath());
    if (report)
        writeText (*report, seriesReport (job, result));
    BinaryFile rows (*table);
    writeTable (rows, result);
    rows.close();

    for (auto* file : { table.get(), report.get(), plot.get() })
        if (file != nullptr)
            file->commit();
    return summaryOf (job, result);
}
} // namespace sincere::series
