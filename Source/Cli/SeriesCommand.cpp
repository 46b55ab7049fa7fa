#include "Cli/SeriesCommand.h"

#include "Files/Paths.h"
#include "Series/Papers/Papers.h"
#include "Series/SeriesOutputs.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace sincere
{
namespace
{
series::ChartWriter chartWriter()
{
#if SINCERE_WITH_JUCE
    return plot::writeChartPng;
#else
    return {};
#endif
}

template <typename Target, typename Value>
void addChoice (CLI::App& command, const std::string& name, Target& target, const series::Names<Value>& choices,
                const std::string& help)
{
    std::string words;
    for (const auto& choice : choices)
        words += (words.empty() ? "" : "|") + choice.first;

    const auto set = [&target, choices] (const std::string& word)
    {
        for (const auto& choice : choices)
            if (choice.first == word)
                target = choice.second;
    };
    command.add_option_function<std::string> (name, set, help)
        ->check (CLI::IsMember (choices).description (""))
        ->type_name (words);
}

CLI::Option* addPath (CLI::App& command, const std::string& name, std::filesystem::path& target,
                      const std::string& help)
{
    return command
        .add_option_function<std::string> (
            name, [&target] (const std::string& text) { target = pathFromText (text); }, help)
        ->type_name ("PATH");
}

void addModelOptions (CLI::App& command, series::SeriesJob& job)
{
    addChoice (command, "--mode", job.mode, series::modeNames, "What to infer (default: reconstruct)");
    addChoice (command, "--prior", job.prior, series::priorNames,
               "The signal's spectrum: flat in its band, learnt, or Gaussian (default: flat if its band or carrier is "
               "given, else adaptive)");
    command.add_option ("--carrier", job.carrier, "The band's centre");
    command.add_option ("--bandwidth", job.bandwidth,
                        "The band's whole width; with no carrier, a low-pass at half of it");
    command.add_option ("--band", job.band, "The band by its edges")->type_name ("LO:HI");
    command.add_option ("--noise-std", job.noiseStd, "The noise's standard deviation");
    command.add_option ("--signal-std", job.signalStd, "The signal's standard deviation about its trend");
    addChoice (command, "--trend", job.trendDegree, series::trendNames,
               "The polynomial under the signal (default: found from the data)");
    addChoice<gp::Optimiser, gp::Optimiser> (command, "--optimiser", job.optimiser,
                                             { { "lbfgs", gp::Optimiser::lbfgs }, { "bobyqa", gp::Optimiser::bobyqa } },
                                             "For training (default: lbfgs)");
    addChoice<gp::Solver, gp::Solver> (
        command, "--solver", job.solver,
        { { "auto", gp::Solver::automatic }, { "exact", gp::Solver::exact }, { "sparse", gp::Solver::sparse } },
        "For the posterior (default: auto)");
}

void addReadingOptions (CLI::App& command, series::SeriesJob& job)
{
    command.add_option ("--time", job.reading.timeColumn, "The column of times, by name or position from 1")
        ->type_name ("COLUMN");
    command.add_option ("--value", job.reading.valueColumn, "The column of values")->type_name ("COLUMN");
    command.add_option ("--error", job.reading.errorColumn, "The column of each value's standard deviation")
        ->type_name ("COLUMN");
    command.add_option ("--step", job.reading.step, "The spacing of values that have no time column");
    addChoice (command, "--time-unit", job.secondsPerUnit, series::timeUnitNames,
               "The unit of time for dates (default: days)");
    command
        .add_option ("--date-format", job.reading.format.dateFormat, "For ambiguous or unusual dates, such as %d/%m/%Y")
        ->type_name ("FORMAT");
    addChoice<std::optional<char>, char> (command, "--decimal", job.reading.format.decimalMark,
                                          { { "point", '.' }, { "comma", ',' } },
                                          "The decimal mark, where the file leaves it in doubt");
}
} // namespace

void addSeriesCommand (CLI::App& app)
{
    auto& command =
        *app.add_subcommand ("series", "Reconstruct, filter or demodulate an unevenly sampled series in CSV");
    command.footer (
        "Frequencies are in cycles per unit of the time column. What is not given is learnt by maximum likelihood.\n"
        "\nExamples:\n"
        "  Denoise daily readings, add the days that are absent, and draw it:\n"
        "    sincere series river.csv filled.csv --fill --plot river.png\n"
        "  Weigh each value by its own error:\n"
        "    sincere series star.csv curve.csv --time mjd --value mag --error mag_err\n"
        "  Forecast a year, week by week:\n"
        "    sincere series river.csv future.csv --at 2030-01-01:2030-12-31:7\n"
        "  Keep only the yearly cycle:\n"
        "    sincere series river.csv yearly.csv --time-unit years --mode filter --band 0.9:1.1");

    const auto job = std::make_shared<series::SeriesJob>();
    const auto outputs =
        std::make_shared<series::SeriesOutputs> (series::SeriesOutputs { .writeChart = chartWriter() });
    addPath (command, "IN", job->input, "The CSV file to read, or - for standard input")->required();
    addPath (command, "OUT", outputs->table, "The CSV file to write (time, mean, std), or - for standard output")
        ->required();
    addModelOptions (command, *job);
    addReadingOptions (command, *job);

    command.add_option ("--at", job->at, "The times to answer at (default: the input's)")
        ->type_name ("START:END:STEP|FILE");
    command.add_flag ("--fill", job->fillsAbsentTimes,
                      "Also answer at the dates or times that an evenly spaced series skips");
    command.add_option ("--samples", job->sampleCount, "Also write this many posterior sample paths");
    command.add_option ("--seed", job->seed, "For the sample paths (default: 1)");
    addPath (command, "--report", outputs->report, "Write the learnt model as JSON");
    addPath (command, "--plot", outputs->plot, "Draw the posterior and the spectrum as PNG");
    command.add_flag ("--force", outputs->mayReplace, "Replace existing outputs; the input is never replaced");
    command.callback (
        [job, outputs]
        {
            const auto summary = series::runSeriesToFiles (*job, *outputs);
            (outputs->usesStandardOutput() ? std::cerr : std::cout) << summary << '\n';
        });
}

void addPapersCommand (CLI::App& app)
{
    auto& command = *app.add_subcommand ("papers", "Rerun the experiments of the sinc-kernel and low-pass papers");
    const auto job = std::make_shared<series::PapersJob> (series::PapersJob { .writeChart = chartWriter() });
    addPath (command, "DATA", job->dataFolder, "The folder with the papers' data (see docs/papers.md)")->required();
    addPath (command, "--out-dir", job->figureFolder, "Draw each experiment's figure into this folder");
    command.add_option ("--only", job->only, "Run just this experiment")
        ->check (CLI::IsMember (series::experimentNames()))
        ->type_name ("");
    command.add_option ("--runs", job->runs, "Seeds for each experiment (default: 35, or 10 for the slower ones)")
        ->check (CLI::Range (1, 1000));
    command.add_flag ("--force", job->mayReplace, "Replace existing figures");
    command.callback ([job] { series::runPapers (*job, std::cout); });
}
} // namespace sincere
