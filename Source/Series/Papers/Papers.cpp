#include "Series/Papers/Papers.h"

#include "Files/FileError.h"
#include "Files/PendingFile.h"
#include "Series/Csv/Numbers.h"
#include "Series/Papers/Experiments.h"
#include "Series/Papers/Measures.h"

#include <list>
#include <ostream>

namespace sincere::series
{
namespace
{
struct Experiment
{
    std::string name;
    papers::Outcome (*run) (const papers::Folder&, int runs);
    int runs;
    std::vector<std::string> files;
};

const std::vector<Experiment>& experiments()
{
    using namespace papers;
    static const std::vector<Experiment> all {
        { "figure-1", heartRate, 10, { firstHeartFile } },
        { "proposition-3", nyquistLimit, 10, {} },
        { "figure-2", syntheticDemodulation, 35, {} },
        { "section-6.1", speech, 35, { speechFile } },
        { "section-6.2", heartDemodulation, 35, { firstHeartFile, secondHeartFile } },
        { "section-6.3", carbonDioxide, 35, { carbonFile } },
        { "section-6.4", sparseHeartRate, 35, { firstHeartFile } },
        { "low-pass", lowPass, 35, {} },
        { "heart-energy", heartEnergy, 1, { firstHeartFile, secondHeartFile } }
    };
    return all;
}

void printFindings (std::ostream& stream, const std::string& experiment, const papers::Outcome& outcome)
{
    for (const auto& finding : outcome.findings)
    {
        const auto at = [&] (double share) { return numberText (papers::percentile (finding.values, share), 3); };
        stream << "| " << (&finding == outcome.findings.data() ? experiment : "") << " | " << finding.name << " | "
               << at (0.5) << " | " << (at (0.1) != at (0.9) ? at (0.1) + " to " + at (0.9) : "") << " | "
               << finding.published << " |\n";
    }
    stream.flush();
}
} // namespace

void papers::Outcome::record (const std::string& name, double value, const std::string& published)
{
    const auto found =
        std::find_if (findings.begin(), findings.end(), [&] (const Finding& f) { return f.name == name; });
    (found != findings.end() ? *found : findings.emplace_back (Finding { name, published })).values.push_back (value);
}

double papers::Outcome::median (const std::string& name) const
{
    for (const auto& finding : findings)
        if (finding.name == name)
            return percentile (finding.values, 0.5);
    throw std::invalid_argument ("No finding is named " + name);
}

std::vector<std::string> experimentNames()
{
    std::vector<std::string> names;
    for (const auto& experiment : experiments())
        names.push_back (experiment.name);
    return names;
}

void runPapers (const PapersJob& job, std::ostream& stream)
{
    const bool draws = ! job.figureFolder.empty();
    if (draws && ! job.writeChart)
        throw std::invalid_argument ("Figures need a build with JUCE; leave out --out-dir for the table alone");

    auto chosen = experiments();
    std::erase_if (chosen,
                   [&] (const Experiment& experiment) { return ! job.only.empty() && experiment.name != job.only; });
    for (const auto& experiment : chosen)
        for (const auto& file : experiment.files)
            if (! std::filesystem::is_regular_file (job.dataFolder / file))
                throw FileError (job.dataFolder / file, "not found; docs/papers.md says where the data comes from");

    std::list<PendingFile> figures;
    if (draws)
    {
        if (std::error_code error; ! std::filesystem::create_directories (job.figureFolder, error) && error)
            throw FileError (job.figureFolder, error.message());
        for (const auto& experiment : chosen)
            figures.emplace_back (job.figureFolder / (experiment.name + ".png"), job.mayReplace);
    }

    stream << "| Experiment | Measure | Median | 10% to 90% | Paper |\n|---|---|---|---|---|\n";
    auto figure = figures.begin();
    for (const auto& experiment : chosen)
    {
        const auto outcome = experiment.run (job.dataFolder, job.runs.value_or (experiment.runs));
        printFindings (stream, experiment.name, outcome);
        if (draws)
            job.writeChart (outcome.chart, figure++->temporaryPath());
    }
    for (auto& drawn : figures)
        drawn.commit();
}
} // namespace sincere::series
