#include "Cli/BounceSettings.h"

#include "Engine/Controls/Controls.h"
#include "Engine/Timing.h"
#include "Files/Audio/Capture.h"
#include "Files/Paths.h"
#include "Files/Text.h"
#include "State/Implications.h"
#include "State/PresetLibrary.h"

#include <cmath>

namespace sincere
{
namespace
{
std::invalid_argument wrongValue (std::string_view option, std::string_view values, const std::string& text)
{
    return std::invalid_argument (textOf (option, " takes ", values, ", not '", text, "'"));
}

/// As the controls read it: "3400", "3.4k", "3.4 kHz".
std::optional<double> hertzFromText (const std::string& text)
{
    return controlWithId ("carrier").fromText (text);
}

void applyBand (Settings& settings, const std::string& text)
{
    const auto colon = text.find (':');
    const auto edge = [] (const std::string& part, double open) { return part.empty() ? open : hertzFromText (part); };
    const auto topHz = controlWithId ("carrier").maximum;
    const auto low = edge (text.substr (0, colon), 0.0), high = edge (text.substr (colon + 1), topHz);
    if (colon == std::string::npos || ! low || ! high || *low < 0.0)
        throw wrongValue ("band", "two frequencies in Hz, such as 300:3400", text);
    if (*low >= std::min (*high, topHz))
        throw wrongValue ("band", "the lower edge first, below 192 kHz", text);

    settings.bandwidthHz = std::min (*high, topHz) - *low;
    settings.carrierHz = *low + settings.bandwidthHz / 2.0;
    settings.carrierFineHz = 0.0;
}

/// A bounce tunes further than the control does, to reach across a wide capture.
void applyTune (Settings& settings, const std::string& text)
{
    const auto hertz = hertzFromText (text);
    if (! hertz || std::abs (*hertz) > maximumCaptureRateHz / 2.0)
        throw wrongValue ("tune", "-1600000 to 1600000 Hz", text);
    settings.tuneHz = *hertz;
}

/// Times hold colons too, so "1:30:1:35" is cut in the middle.
std::optional<TimeRange> timeRangeFromText (const std::string& text)
{
    std::vector<std::size_t> colons;
    for (auto colon = text.find (':'); colon != std::string::npos; colon = text.find (':', colon + 1))
        colons.push_back (colon);

    const auto middle = colons.size() % 2 == 1 ? colons[colons.size() / 2] : 0;
    const auto start = secondsFromText (text.substr (0, middle));
    const auto end = start ? secondsFromText (text.substr (middle + 1)) : std::nullopt;
    if (! start || ! end || *start >= *end)
        return std::nullopt;
    return TimeRange { *start, *end };
}

void applyLearning (BounceJob& job, const std::string& text)
{
    job.settings.noise = NoiseSource::learnt;
    job.learnNoise = timeRangeFromText (text);
    if (job.learnNoise)
        return;

    job.noiseFile = pathFromText (text);
    if (std::error_code error; ! std::filesystem::exists (job.noiseFile, error))
        throw wrongValue ("learn-noise", "a start and a later end in seconds, such as 0:1.5, or a file that exists",
                          text);
}

std::optional<SampleFormat> sampleFormatFromText (const std::string& text)
{
    for (const auto format : { SampleFormat::pcm16, SampleFormat::pcm24, SampleFormat::float32 })
        if (upperCased (text) == upperCased (nameOf (format)))
            return format;
    if (upperCased (text) != "SAME")
        throw wrongValue ("format", "same, pcm16, pcm24 or float", text);
    return std::nullopt;
}

int rateFromText (const std::string& text)
{
    const auto hertz = hertzFromText (text).value_or (0.0);
    if (hertz < minimumSampleRateHz || hertz > maximumSampleRateHz || std::abs (hertz - std::round (hertz)) > 1e-6)
        throw wrongValue ("rate", "a whole number from 8000 to 384000 Hz", text);
    return static_cast<int> (std::lround (hertz));
}

/// "-1", "-1 dB", "-1 dBTP".
double ceilingFromText (const std::string& text)
{
    const auto& gain = controlWithId ("gain");
    const auto db = gain.fromText (upperCased (text).ends_with ("DBTP") ? text.substr (0, text.size() - 2) : text);
    if (! db || *db > 0.0 || *db < gain.minimum)
        throw wrongValue ("ceiling", textOf (gain.minimum, " to 0 dBTP"), text);
    return *db;
}

std::optional<RawFormat> rawFormatIn (const BounceArguments& arguments)
{
    if (arguments.raw.has_value() != arguments.rawRate.has_value())
        throw std::invalid_argument ("give --raw and --raw-rate together, such as --raw cu8 --raw-rate 2400k");
    if (! arguments.raw || ! arguments.rawRate)
        return std::nullopt;

    auto format = rawFormatNamed (*arguments.raw);
    if (! format)
        throw wrongValue ("raw", "cu8, cs8, cs16 or cf32", *arguments.raw);

    const auto hertz = hertzFromText (*arguments.rawRate).value_or (0.0);
    if (hertz < minimumSampleRateHz || hertz > maximumCaptureRateHz)
        throw wrongValue ("raw-rate", "8k to 3.2M", *arguments.rawRate);
    format->sampleRateHz = static_cast<int> (std::lround (hertz));
    return format;
}

void refuseContradictions (const Settings& settings, const BounceArguments& arguments)
{
    const auto given = [&] (const char* id) { return arguments.controls.contains (id); };
    if (arguments.learnNoise && (given ("noise") || given ("noise-level")) && settings.noise != NoiseSource::learnt)
        throw std::invalid_argument ("give either --learn-noise or --noise, not both");
    if (arguments.band && (given ("carrier") || given ("bandwidth")))
        throw std::invalid_argument ("give either --band, or --carrier and --bandwidth, not both");
    if (settings.iq && settings.isRadio() && (arguments.band || (given ("carrier") && settings.carrierHz != 0.0)))
        throw std::invalid_argument (
            "with --iq, give the station as --tune and --bandwidth, not as a carrier or a band");
}
} // namespace

BounceJob jobWithoutFiles (const BounceArguments& arguments)
{
    BounceJob job;
    if (arguments.preset)
    {
        const PresetLibrary library;
        const auto preset = library.find (*arguments.preset);
        job.presetFile = library.fileOf (*arguments.preset);
        job.settings = preset.appliedTo (job.settings);
        job.noiseProfile = preset.noiseProfile;
    }
    const auto preset = job.settings;

    if (arguments.band)
        applyBand (job.settings, *arguments.band);
    for (const auto& [id, text] : arguments.controls)
        if (id == "tune")
            applyTune (job.settings, text);
        else
            applyControlText (job.settings, id, text);
    applyImplications (job.settings, preset, [&] (const char* id) { return arguments.controls.contains (id); });
    refuseContradictions (job.settings, arguments);

    if (arguments.learnNoise)
        applyLearning (job, *arguments.learnNoise);
    for (const auto& text : arguments.ranges)
    {
        const auto range = timeRangeFromText (text);
        if (! range)
            throw wrongValue ("range", "a start and a later end in seconds, such as 10:12.5", text);
        job.ranges.push_back (*range);
    }
    if (arguments.rate)
        job.rateHz = rateFromText (*arguments.rate);
    if (arguments.ceiling)
        job.ceilingDb = ceilingFromText (*arguments.ceiling);
    job.format = sampleFormatFromText (arguments.format);
    job.replace = arguments.force;
    job.reading = { arguments.salvage ? DamagedFile::salvage : DamagedFile::refuse, arguments.track,
                    rawFormatIn (arguments) };
    job.threads = arguments.jobs;
    return job;
}

std::vector<std::string> idleOptions (const BounceArguments& arguments, const Settings& settings)
{
    std::vector<std::string> lines;
    const auto needs = [&] (std::initializer_list<const char*> ids, bool isMet, const char* condition)
    {
        for (const auto* id : ids)
            if (! isMet && arguments.controls.contains (id))
                lines.push_back (textOf ("--", id, " has no effect ", condition));
    };

    needs ({ "clip-level" }, settings.repairClips, "unless clips are repaired");
    needs ({ "sensitivity" }, settings.repairClicks || settings.repairDropouts, "without --repair clicks or dropouts");
    needs ({ "max-reduction", "link" }, settings.noise != NoiseSource::off, "without --noise or --learn-noise");
    needs ({ "noise-level" }, settings.noise == NoiseSource::level, "unless --noise is level");
    needs ({ "hum" }, settings.mode != Mode::demodulate, "when --mode is demodulate");
    needs ({ "phase", "scheme", "iq" }, settings.isRadio(), "unless --mode is demodulate or modulate");
    needs ({ "tune", "swap-iq" }, settings.isRadio() && settings.iq, "unless I/Q is demodulated or modulated");
    needs ({ "emphasis" }, settings.isRadio() && settings.scheme == Scheme::cquam, "unless --scheme is cquam");
    needs ({ "latency" }, settings.window != Window::whole, "in the whole window");
    needs ({ "listen", "mix", "edges" }, ! settings.isRadio(), "when --mode is demodulate or modulate");
    if (settings.bypass || (settings.mixPercent == 0.0 && ! settings.isRadio()))
        lines.push_back (textOf (settings.bypass ? "--bypass" : "--mix 0", " leaves the processing out of the result"));
    return lines;
}
} // namespace sincere
