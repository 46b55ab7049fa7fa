#include "Cli/InspectionReport.h"

#include "Bounce/Findings.h"
#include "Files/Text.h"

#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>

namespace sincere
{
namespace
{
using InspectionJson = nlohmann::ordered_json;

std::string figureText (const char* before, std::optional<double> value, const char* after, const char* absent = "")
{
    return value ? textOf (before, std::fixed, std::setprecision (1), *value, after) : absent;
}

std::string tallyText (const DamageTally& tally)
{
    std::string times;
    for (const auto seconds : tally.firstSeconds)
        appendToList (times, clockText (seconds));
    return tally.count == 0 ? "none"
                            : textOf (tally.count, " (", durationText (tally.seconds), "), ",
                                      tally.count > std::ssize (tally.firstSeconds) ? "first at " : "at ", times);
}

InspectionJson orNull (std::optional<double> value)
{
    return value ? InspectionJson (*value) : InspectionJson();
}

InspectionJson tallyJson (const DamageTally& tally)
{
    return { { "count", tally.count }, { "seconds", tally.seconds }, { "firstSeconds", tally.firstSeconds } };
}

InspectionJson figuresJson (const Inspection& found)
{
    std::vector<std::string> problems, descriptions;
    for (const auto& problem : found.problems)
    {
        problems.emplace_back (problem.kindName());
        descriptions.push_back (problem.words);
    }
    auto deadChannels = found.deadChannels;
    for (auto& channel : deadChannels)
        ++channel;

    return { { "problems", problems },
             { "descriptions", descriptions },
             { "options", found.options },
             { "container", nameOf (found.info.metadata.survey.container) },
             { "format", nameOf (found.info.samples) },
             { "sampleRateHz", found.info.sampleRateHz },
             { "channels", found.info.channels },
             { "frames", found.info.frames },
             { "peakDb", orNull (found.peakDb) },
             { "loudnessLufs", orNull (found.loudnessLufs) },
             { "loudnessRangeLu", orNull (found.loudnessRangeLu) },
             { "noiseFloorDb", orNull (found.noiseFloorDb) },
             { "signalToNoiseDb", orNull (found.signalToNoiseDb) },
             { "hum", found.hum ? InspectionJson { { "levelDb", found.hum->levelDb },
                                                   { "frequencyHz", found.hum->frequencyHz } }
                                : InspectionJson() },
             { "clips", tallyJson (found.clips) },
             { "dropouts", tallyJson (found.dropouts) },
             { "clicks", tallyJson (found.clicks) },
             { "wraps", tallyJson (found.wraps) },
             { "dcOffset", found.dcOffset },
             { "deadChannels", deadChannels } };
}
} // namespace

std::string inspectionAsText (const std::string& name, const Inspection& found)
{
    auto text = name + '\n';
    const auto row = [&] (const char* label, const std::string& value)
    { text += textOf ("  ", std::left, std::setw (13), label, value, '\n'); };

    row ("Format", found.formatWords);
    row ("Peak", figureText ("", found.peakDb, " dBFS", "none"));
    row ("Loudness", figureText ("", found.loudnessLufs, " LUFS", "too short or too faint to measure")
                         + figureText (", range ", found.loudnessRangeLu, " LU"));
    row ("Noise floor", figureText ("", found.noiseFloorDb, " dBFS(A)", "none measured")
                            + figureText (", ", found.signalToNoiseDb, " dB under the loudness"));
    row ("Hum", found.hum ? figureText ("", found.hum->levelDb, " dBFS at ") + textOf (found.hum->frequencyHz, " Hz")
                          : "none");
    row ("Clipping", tallyText (found.clips));
    if (found.wraps.count > 0)
        row ("Wraps", tallyText (found.wraps));
    row ("Dropouts", tallyText (found.dropouts));
    row ("Clicks", tallyText (found.clicks));

    for (const auto& problem : found.problems)
        row (&problem == &found.problems.front() ? "Problems" : "", problem.words);
    if (found.problems.empty())
        row ("Problems", "none");

    std::string options;
    for (const auto& word : found.options)
        options += ' ' + word;
    if (! options.empty())
        row ("To mend it", "sincere bounce IN OUT" + options);
    return text;
}

std::string inspectionsAsJson (const std::vector<InspectedFile>& files)
{
    InspectionJson report { { "version", 1 }, { "files", InspectionJson::array() } };
    for (const auto& file : files)
    {
        auto& entry = report["files"].emplace_back (InspectionJson { { "file", file.name } });
        if (file.inspection)
            entry.update (figuresJson (*file.inspection));
        if (! file.failure.empty())
            entry["error"] = file.failure;
    }

    // File names need not be valid UTF-8.
    return report.dump (2, ' ', false, InspectionJson::error_handler_t::replace) + '\n';
}
} // namespace sincere
