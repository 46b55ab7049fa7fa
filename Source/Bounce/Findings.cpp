#include "Bounce/Findings.h"

#include "Engine/Controls/Controls.h"
#include "Engine/Dsp/Decibels.h"
#include "Files/Paths.h"
#include "Files/Text.h"

#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>

namespace sincere
{
namespace
{
using ReportJson = nlohmann::ordered_json;

/// File names need not be valid UTF-8.
std::string dumped (const ReportJson& value, int indent)
{
    return value.dump (indent, ' ', false, ReportJson::error_handler_t::replace);
}

ReportJson controlsAsJson (const Settings& settings)
{
    ReportJson controls;
    for (const auto& control : allControls())
    {
        const auto value = control.get (settings);
        const auto isWord =
            control.kind != Control::Kind::number || (! control.maximumWord.empty() && value == control.maximum);
        controls[std::string (control.id)] = isWord ? ReportJson (control.toText (value)) : ReportJson (value);
    }
    return controls;
}

/// Less than this, taken off by the denoiser, is only the rounding of its transforms.
constexpr double faintestRemovedDb = -130.0;

/// To a tenth of a decibel.
double roundedDb (double powerRatio)
{
    return std::round (100.0 * std::log10 (powerRatio)) / 10.0 + 0.0;
}

std::unique_ptr<BinaryFile> openedIfWanted (const PendingFile* file)
{
    return file == nullptr ? nullptr : std::make_unique<BinaryFile> (*file);
}
} // namespace

std::string durationText (double seconds)
{
    const auto value = seconds < 1.0 ? 1000.0 * seconds : seconds;
    const auto scale = value < 0.1 ? 1000.0 : value < 10.0 ? 10.0 : 1.0;
    return textOf (std::round (scale * value) / scale, seconds < 1.0 ? " ms" : " s");
}

std::string clockText (double seconds, int decimals)
{
    const auto perSecond = std::llround (std::pow (10.0, decimals));
    const auto ticks = std::llround (seconds * static_cast<double> (perSecond)), minutes = ticks / perSecond / 60;
    const auto padded = [] (std::int64_t value, int digits)
    { return textOf (std::setfill ('0'), std::setw (digits), value); };
    return textOf (minutes < 60 ? textOf (minutes) : textOf (minutes / 60, ':', padded (minutes % 60, 2)), ':',
                   padded (ticks / perSecond % 60, 2), decimals > 0 ? '.' + padded (ticks % perSecond, decimals) : "");
}

Findings::Findings (const BouncePlan& bouncePlan, const PendingFile* reportFile, const PendingFile* labelsFile)
    : plan (bouncePlan), pendingReport (reportFile), report (openedIfWanted (reportFile)),
      labels (openedIfWanted (labelsFile))
{
    if (report)
        report->write ("{\n  \"version\": 1,\n  \"repairs\": [");
}

void Findings::add (const RepairEvent& event)
{
    const auto rateHz = plan.stream.sampleRateHz;
    TimeRange time { static_cast<double> (event.range.start) / rateHz, static_cast<double> (event.range.end) / rateHz };
    if (event.highHz > 0.0)
        time.band = { event.lowHz, event.highHz };
    if (report)
    {
        ReportJson entry { { "kind", event.kindName() },
                           { "channel", event.channel + 1 },
                           { "start", framesAtRate (event.range.start, rateHz, plan.output.sampleRateHz) },
                           { "end", framesAtRate (event.range.end, rateHz, plan.output.sampleRateHz) },
                           { "startSeconds", time.startSeconds },
                           { "endSeconds", time.endSeconds },
                           { "std", event.standardDeviation },
                           { "tooLong", event.tooLong },
                           { "withdrawn", event.withdrawn } };
        if (time.band)
            entry.update ({ { "lowHz", event.lowHz }, { "highHz", event.highHz } });
        report->write ((counts.empty() ? "\n    " : ",\n    ") + dumped (entry, -1));
    }
    if (labels)
        labels->write (
            labelLine (time, textOf (event.kindName(), ", channel ", event.channel + 1,
                                     event.tooLong ? ", too long" : "", event.withdrawn ? ", withdrawn" : "")));

    ++counts[std::string (event.kindName())];
    damagedFrames[std::string (event.kindName())] += event.range.length();
    tooLong += event.tooLong ? 1 : 0;
    withdrawn += event.withdrawn ? 1 : 0;
}

void Findings::add (const RadioStatus& status, int frames)
{
    lockedFrames += status.locked ? frames : 0;
    pilotFrames += status.pilot ? frames : 0;
    lowestLimiterGain = std::min (lowestLimiterGain, status.limiterGain);
    radio = status;
}

void Findings::closeFiles()
{
    for (auto* file : { &report, &labels })
        if (const auto open = std::move (*file))
            open->close();
}

bool Findings::receivesBroadcast() const noexcept
{
    return plan.settings.mode == Mode::demodulate && plan.settings.scheme == Scheme::cquam;
}

void Findings::sayWhatWasFound (BounceResult& result) const
{
    std::string found, absent;
    for (const auto& [kind, count] : counts)
        appendToList (found,
                      textOf (counted (count, kind == "missing" || kind == "thinned" ? kind + " range" : kind), " (",
                              durationText (static_cast<double> (damagedFrames.at (kind)) / plan.stream.sampleRateHz),
                              ')'));

    const auto& settings = plan.settings;
    for (const auto& [kind, isSought] : { std::pair { "clip", settings.repairClips },
                                          { "dropout", settings.repairDropouts },
                                          { "click", settings.repairClicks } })
        if (isSought && ! counts.contains (kind))
            appendToList (absent, textOf (kind, 's'));
    if (const auto comma = absent.rfind (','); comma != std::string::npos)
        absent.replace (comma, 1, found.empty() ? " and" : " or");

    if (! found.empty())
        result.found = "found " + found + (absent.empty() ? "" : ", and no " + absent);
    else if (! absent.empty())
        result.found =
            "looked for " + absent + (plan.ranges.empty() ? "" : " in the range") + ", and found nothing to repair";
}

void Findings::sayWhatWasTakenOff (BounceResult& result) const
{
    auto frames = plan.ranges.empty() ? plan.engineFrames : 0;
    for (const auto range : plan.ranges)
        frames += range.length();
    const auto samples = static_cast<double> (frames) * plan.stream.inputChannels;
    if (reduction.humEnergy > 0.0)
        result.hum = { roundedDb (reduction.humEnergy / samples),
                       std::round (100.0 * reduction.humEnergyTimesHz / reduction.humEnergy) / 100.0 };
    if (reduction.noiseEnergy > samples * powerFromDb (faintestRemovedDb))
        result.noise = { roundedDb (reduction.noiseEnergy / samples),
                         reduction.floorEnergyAfter > 0.0
                             ? roundedDb (reduction.floorEnergyBefore / reduction.floorEnergyAfter)
                             : 0.0 };

    std::string words;
    if (result.hum)
        words = textOf ("took off ", result.hum->levelDb, " dBFS of hum at ", result.hum->frequencyHz, " Hz");
    else if (plan.settings.hum != Hum::off && plan.settings.mode != Mode::demodulate)
        words = textOf ("found no hum near ",
                        plan.settings.hum == Hum::mains50   ? "50"
                        : plan.settings.hum == Hum::mains60 ? "60"
                                                            : "50 or 60",
                        " Hz");

    if (plan.settings.noise != NoiseSource::off && ! words.empty())
        words += "; ";
    if (result.noise)
        words += textOf ("took off ", result.noise->levelDb, " dBFS of noise");
    else if (plan.settings.noise != NoiseSource::off)
        words += plan.settings.noise == NoiseSource::automatic ? "found no steady noise" : "found no noise";
    if (result.noise && result.noise->floorReductionDb > 0.0)
        words += textOf (", which lowers the quietest passages by ", result.noise->floorReductionDb, " dB");
    result.takenOff = words;
}

void Findings::conclude (const BounceJob& job, BounceResult& result) const
{
    sayWhatWasFound (result);
    sayWhatWasTakenOff (result);
    result.repairs = counts;
    result.wasIdle = plan.isIdle && counts.empty();
    if (tooLong > 0)
        result.notes.push_back (counted (tooLong, "gap") + " too long to repair"
                                + (job.settings.prior == Prior::adaptive
                                       ? ", and faded to the room's noise instead"
                                       : " without the adaptive prior, and faded instead"));
    if (withdrawn > 0)
        result.notes.push_back (counted (withdrawn, "repair")
                                + " withdrawn in whole or part, as less plausible than the input");
    if (receivesBroadcast() && ! hasLocked())
        result.notes.emplace_back ("unlocked: no carrier was found within 200 Hz of where it was tuned");
    else if (receivesBroadcast() && pilotFrames == 0)
        result.notes.emplace_back ("no stereo pilot was found, so the output is mono");
    if (lowestLimiterGain < 1.0)
        result.notes.push_back (textOf ("the programme would overmodulate, so it was limited by up to ",
                                        std::ceil (-200.0 * std::log10 (lowestLimiterGain)) / 10.0, " dB"));
    if (pendingReport != nullptr)
        writeSummary (job, result);
}

void Findings::writeSummary (const BounceJob& job, const BounceResult& result) const
{
    auto settings = job.settings;
    settings.noise = plan.settings.noise;
    ReportJson summary { { "counts", counts },
                         { "tooLong", tooLong },
                         { "withdrawn", withdrawn },
                         { "input", pathText (job.input) },
                         { "output", pathText (job.output) },
                         { "sampleRateHz", plan.output.sampleRateHz },
                         { "channels", plan.output.channels },
                         { "frames", plan.outputFrames() },
                         { "format", nameOf (result.format) },
                         { "gainDb", result.gainDb },
                         { "notes", result.notes },
                         { "controls", controlsAsJson (settings) } };
    if (result.hum)
        summary["hum"] = { { "levelDb", result.hum->levelDb }, { "frequencyHz", result.hum->frequencyHz } };
    if (result.noise)
        summary["noise"] = { { "levelDb", result.noise->levelDb },
                             { "floorReductionDb", result.noise->floorReductionDb } };
    if (receivesBroadcast())
        summary["radio"] = { { "locked", radio.locked },
                             { "offsetHz", radio.offsetHz },
                             { "pilot", radio.pilot },
                             { "lockedSeconds", static_cast<double> (lockedFrames) / plan.stream.sampleRateHz },
                             { "pilotSeconds", static_cast<double> (pilotFrames) / plan.stream.sampleRateHz } };

    // The summary's members carry on the object that the repairs opened.
    BinaryFile file (*pendingReport, BinaryFile::Access::append);
    file.write ("\n  ]," + dumped (summary, 2).substr (1) + '\n');
    file.close();
}
} // namespace sincere
