#include "Series/SeriesOutputs.h"

#include "Files/FileError.h"
#include "Files/PendingFile.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <cmath>
#include <fstream>

namespace sincere::series
{
namespace
{
void writeTable (std::ostream& stream, const SeriesResult& result)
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
    stream << text << '\n';

    const bool withTimeOfDay = std::any_of (result.times.begin(), result.times.end(),
                                            [] (double seconds) { return std::fmod (seconds, 86400.0) != 0.0; });
    for (size_t row = 0; row < result.times.size() && stream; ++row)
    {
        text = result.input.hasDates ? dateText (result.times[row], withTimeOfDay) : numberText (result.times[row]);
        for (const auto* column : columns)
            text.append (",").append (numberText ((*column)[row]));
        stream << (text += '\n');
    }
}

void writeText (const PendingFile& file, const std::function<void (std::ostream&)>& write)
{
    std::ofstream stream (file.temporaryPath(), std::ios::binary);
    write (stream);
    stream.close();
    if (! stream)
        throw FileError (file.destination(), systemCause());
}

void checkAllDifferent (const SeriesJob& job, const SeriesOutputs& outputs)
{
    std::vector<std::filesystem::path> taken { job.input, job.at };
    for (const auto& output : { outputs.table, outputs.report, outputs.plot })
    {
        for (size_t i = 0; i < taken.size() && ! output.empty(); ++i)
        {
            const auto resolve = [] (const auto& path)
            { return std::filesystem::weakly_canonical (std::filesystem::absolute (path)); };
            if (std::error_code ignored;
                ! taken[i].empty()
                && (std::filesystem::equivalent (output, taken[i], ignored) || resolve (output) == resolve (taken[i])))
                throw FileError (output, i < 2 ? "is an input, which is never replaced" : "is named for two outputs");
        }
        taken.push_back (output);
    }
}

std::string summaryOf (const SeriesResult& result)
{
    const auto& [kernel, noiseVariance, trendDegree] = result.model;
    const auto support = kernel.support();
    auto text = result.input.valueName + " against " + result.input.timeName + ": "
                + numberText (result.observations.totalWeight()) + " values, " + nameIn (priorNames, result.prior)
                + " prior from " + numberText (support.front().low, 6) + " to " + numberText (support.back().high, 6)
                + " cycles per unit"
                + (result.input.hasDates ? " (" + nameIn (timeUnitNames, result.clock.unit) + ")" : "") + ", noise std "
                + numberText (std::sqrt (noiseVariance), 3) + ", trend " + nameIn (trendNames, trendDegree) + ".";
    if (result.estimate.narrowedModel)
        text += " The band is narrow for so long a record, so the signal far from it was counted as noise.";
    return text;
}
} // namespace

std::string runSeriesToFiles (const SeriesJob& job, const SeriesOutputs& outputs)
{
    if (! outputs.plot.empty() && ! outputs.writeChart)
        throw std::invalid_argument ("--plot needs a build with JUCE");
    if (! outputs.plot.empty() && lowerCase (pathText (outputs.plot.extension())) != ".png")
        throw FileError (outputs.plot, "a plot's name must end in .png");
    checkAllDifferent (job, outputs);

    // Claimed first, so that a bad destination is found before the work is done.
    PendingFile table (outputs.table, outputs.mayReplace);
    std::optional<PendingFile> report, plot;
    if (! outputs.report.empty())
        report.emplace (outputs.report, outputs.mayReplace);
    if (! outputs.plot.empty())
        plot.emplace (outputs.plot, outputs.mayReplace);

    const auto result = runSeries (job);
    writeText (table, [&] (std::ostream& stream) { writeTable (stream, result); });
    if (report)
        writeText (*report, [&] (std::ostream& stream) { stream << seriesReport (job, result); });
    if (plot)
        outputs.writeChart (seriesChart (job, result), plot->temporaryPath());

    table.commit();
    for (auto* optional : { &report, &plot })
        if (*optional)
            (*optional)->commit();
    return summaryOf (result);
}
} // namespace sincere::series
