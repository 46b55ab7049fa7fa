#include "Bounce/BouncePlan.h"

#include "Engine/Band/BandPlan.h"
#include "Files/FileError.h"
#include "Files/Media/Remux.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr int demodulatedRateHz = 48000;
constexpr double widestBroadcastHz = 40000.0;

/// Resampling to this rate or above keeps all that is heard, and so the loudness.
constexpr int fullRangeRateHz = 44100;

bool receivesIq (const Settings& settings)
{
    return settings.mode == Mode::demodulate && settings.iq;
}

void checkStream (const BounceJob& job, const AudioInfo& info)
{
    const auto highestHz = receivesIq (job.settings) ? maximumCaptureRateHz : maximumSampleRateHz;
    if (info.sampleRateHz > highestHz)
        throw FileError (job.input,
                         textOf ("its sample rate is ", info.sampleRateHz,
                                 " Hz; a bounce takes up to 384 kHz, or I/Q captures of up to 3.2 MHz with --iq"));
    const auto usesSavedNoise =
        job.settings.noise == NoiseSource::learnt && (! job.learnNoise || ! job.savedPresetFile.empty());
    if (info.sampleRateHz < minimumSampleRateHz && (job.settings.isRadio() || usesSavedNoise))
        throw FileError (job.input, textOf ("its sample rate is ", info.sampleRateHz,
                                            " Hz; stereo AM and saved noise profiles need at least 8 kHz"));
    if (info.channels > maximumChannels)
        throw FileError (job.input,
                         textOf ("has ", info.channels, " channels; a bounce takes up to ", maximumChannels));
    if (receivesIq (job.settings) && info.channels < 2)
        throw FileError (job.input, "has one channel, but I/Q needs two");
}

void checkBand (const BounceJob& job, double nyquistHz)
{
    const auto& settings = job.settings;
    const auto carrierHz = settings.carrierHz + settings.carrierFineHz, halfHz = settings.bandwidthHz / 2.0;

    if (settings.isRadio() && settings.iq)
    {
        if (std::abs (settings.tuneHz) >= nyquistHz)
            throw FileError (job.input,
                             textOf ("tune must lie within ", nyquistHz, " Hz of the centre, not ", settings.tuneHz));
    }
    else if (settings.isRadio() && (carrierHz < halfHz || carrierHz > nyquistHz - halfHz))
        throw FileError (job.input, textOf ("the carrier's sidebands, ", carrierHz - halfHz, " to ", carrierHz + halfHz,
                                            " Hz, must lie between 0 and ", nyquistHz, " Hz"));
    else if (carrierHz - halfHz >= nyquistHz)
        throw FileError (job.input, textOf ("the band starts at ", carrierHz - halfHz,
                                            " Hz, but this sample rate holds nothing above ", nyquistHz, " Hz"));
}

void planLearning (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    if (job.learnNoise && job.learnNoise->startSeconds >= info.seconds())
        throw FileError (job.input, textOf ("ends at ", info.seconds(), " s, before the noise to be learnt starts"));
    if (job.learnNoise && job.learnNoise->endSeconds > info.seconds())
        plan.notes.push_back (textOf ("the noise was learnt from ", job.learnNoise->startSeconds,
                                      " s to the very end, at ", info.seconds(), " s"));
}

/// The lowest usual rate that holds both a band around 0 Hz and the output.
double rateToHold (double bandwidthHz, int outputRateHz)
{
    constexpr double usableShare = 0.9;
    double rateHz = demodulatedRateHz;
    while (rateHz < maximumSampleRateHz && (rateHz < outputRateHz || rateHz * usableShare < bandwidthHz))
        rateHz *= 2.0;
    return rateHz;
}

void planEngine (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    const auto makesPair = job.settings.mode == Mode::demodulate || (job.settings.isRadio() && job.settings.iq);
    plan.stream = { static_cast<double> (info.sampleRateHz), info.channels, makesPair ? 2 : info.channels };
    plan.tunesFirst = info.sampleRateHz > maximumSampleRateHz;
    if (plan.tunesFirst)
    {
        // The receiver removes a DC spike that lies in the channel, and looks for it at 0 Hz.
        const auto bandwidthHz = job.settings.bandwidthHz, tuneHz = job.settings.tuneHz;
        const auto holdsCentre = std::abs (tuneHz) < std::min (bandwidthHz, widestBroadcastHz);
        plan.tunerHz = holdsCentre ? 0.0 : tuneHz;
        plan.settings.tuneHz = tuneHz - plan.tunerHz;
        plan.stream = { rateToHold (bandwidthHz + 2.0 * std::abs (plan.settings.tuneHz), plan.output.sampleRateHz), 2,
                        2 };
        plan.settings.swapIq = false;
    }
    if (job.learnNoise || ! job.noiseFile.empty())
        plan.settings.noise = NoiseSource::learnt;

    plan.speedUp = std::ceil (minimumSampleRateHz / plan.stream.sampleRateHz);
    if (const auto lowHz = plan.settings.carrierHz - plan.settings.bandwidthHz / 2.0;
        lowHz > 0.0 && plan.settings.bandwidthHz * plan.speedUp >= fullBandwidthHz)
    {
        // Scaled up whole, a high-pass would count as the full band.
        plan.settings.bandwidthHz = plan.stream.sampleRateHz;
        plan.settings.carrierHz = lowHz + plan.settings.bandwidthHz / 2.0;
    }
    plan.settings.carrierHz *= plan.speedUp;
    plan.settings.carrierFineHz *= plan.speedUp;
    plan.settings.bandwidthHz = std::min (plan.settings.bandwidthHz * plan.speedUp, fullBandwidthHz);

    const BandPlan band (plan.settings, Timing (plan.settings.window, plan.nominalRateHz()));
    if (band.widenedToTransition)
        plan.notes.push_back (
            textOf ("the band was widened to ", band.bandwidthHz / plan.speedUp, " Hz, the narrowest in this window"));
    else if (band.narrowedToFitCarrier)
        plan.notes.push_back (textOf ("the band was narrowed to ", band.bandwidthHz, " Hz to fit the sample rate"));
}

std::vector<Label> labelsWithin (const std::filesystem::path& file, BouncePlan& plan, const BounceJob& job,
                                 const AudioInfo& info)
{
    if (file.empty())
        return {};

    auto labels = readLabels (file, info.sampleRateHz);
    std::int64_t points = 0;
    for (auto& [time, channel] : labels)
    {
        if (time.startSeconds >= info.seconds() && time.endSeconds > info.seconds() + 1e-6)
            throw FileError (file, textOf ("a label starts at ", time.startSeconds, " s, but ", pathText (job.input),
                                           " ends at ", info.seconds(), " s"));
        if (time.startSeconds == time.endSeconds)
        {
            time.endSeconds += 1.0 / plan.stream.sampleRateHz;
            ++points;
        }
    }
    if (labels.empty())
        plan.notes.push_back (pathText (file) + " holds no labels");
    if (points > 0)
        plan.notes.push_back (counted (points, "point label")
                              + " marked only one sample each; label a range to cover more");
    return labels;
}

void planRanges (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    auto times = job.ranges;
    for (auto& time : times)
    {
        if (time.startSeconds >= info.seconds())
            throw FileError (job.input, textOf ("ends at ", info.seconds(), " s, before the range that starts at ",
                                                time.startSeconds, " s"));
        time.endSeconds = std::min (time.endSeconds, info.seconds());
    }
    plan.ranges = inSamples (merged (times), plan.stream.sampleRateHz);
    if (plan.ranges.empty() && ! times.empty())
        throw FileError (job.input, "has no sample within the range");
}

void planProtection (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    auto ranges = job.protectedRanges;
    for (const auto& [time, channel] : labelsWithin (job.protectFile, plan, job, info))
    {
        if (channel >= info.channels)
            throw FileError (job.protectFile, textOf ("a label names channel ", channel.value_or (0) + 1, ", but ",
                                                      pathText (job.input), " has ", info.channels));
        ranges.push_back ({ time, channel });
    }
    for (int channel = 0; channel < plan.stream.inputChannels; ++channel)
    {
        std::vector<TimeRange> times;
        for (const auto& range : ranges)
            if (range.channel.value_or (channel) == channel)
                times.push_back (range.time);
        plan.protectedRanges.push_back (inSamples (merged (times), plan.stream.sampleRateHz));
    }
}

SpectralMark spectralMarkFor (const TimeRange& time, const BounceJob& job, const AudioInfo& info)
{
    const auto rateHz = static_cast<double> (info.sampleRateHz);
    const auto refusal = [&] (const std::string& cause)
    {
        return FileError (job.missingFile.empty() ? job.input : job.missingFile,
                          textOf ("the mark at ", time.startSeconds, " s has a band, ", cause));
    };
    const SampleRange range { std::llround (time.startSeconds * rateHz), std::llround (time.endSeconds * rateHz) };
    if (job.settings.isRadio())
        throw refusal ("but stereo AM can only be repaired at all frequencies");
    if (time.band->lowHz >= rateHz / 2.0)
        throw refusal (textOf ("but this sample rate holds nothing above ", rateHz / 2.0, " Hz"));

    // A label that was written for a repair of the longest length includes its fades.
    constexpr double fadesSeconds = 0.08;
    const auto present = range.within ({ 0, info.frames });
    if (static_cast<double> (present.length()) > (SpectralMark::longestSeconds + fadesSeconds) * rateHz)
        throw refusal (textOf ("and lasts ", time.endSeconds - time.startSeconds, " s; a band is repaired for up to ",
                               SpectralMark::longestSeconds, " s at a time"));
    return { present, time.band->lowHz, std::min (time.band->highHz, rateHz / 2.0) };
}

void planMarks (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    auto times = job.marked;
    for (const auto& label : labelsWithin (job.missingFile, plan, job, info))
        times.push_back (label.time);
    for (const auto& time : times)
        if (time.band)
            plan.spectralMarks.push_back (spectralMarkFor (time, job, info));
    std::erase_if (plan.spectralMarks, [] (const SpectralMark& mark) { return mark.range.isEmpty(); });
    std::ranges::stable_sort (plan.spectralMarks, {}, [] (const SpectralMark& mark) { return mark.range.start; });

    std::erase_if (times, [] (const TimeRange& time) { return time.band.has_value(); });
    plan.marked = inSamples (merged (std::move (times)), plan.stream.sampleRateHz);
}

void planContainer (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    plan.track = info.track;
    if (plan.track)
        plan.notes.insert (plan.notes.end(), plan.track->notes.begin(), plan.track->notes.end());

    plan.remuxContainer = mediaContainerFor (job.output);
    if (plan.remuxContainer && ! plan.track)
        throw FileError (job.output, "only an M4A, MP4, MOV, MKV or WebM can have its sound replaced; for this input, "
                                     "an output's name must end in .wav, .w64, .aiff, .caf or .flac");
    const auto isWav = plan.remuxContainer || job.output.empty() || isStandardStream (job.output);
    plan.output.container = isWav ? Container::wav : writableContainerFor (job.output);
}

void planSampleFormat (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    auto& output = plan.output;
    const auto container = plan.remuxContainer.value_or (output.container);
    output.samples = job.format.value_or (info.samples);
    if (job.format && ! canHold (container, *job.format))
        throw FileError (job.output, textOf (nameOf (container), " cannot hold ", nameOf (*job.format), " samples"));

    // A station is far narrower than its capture, so it is that much finer than the capture's 8 bits.
    if (! job.format && receivesIq (job.settings) && info.samples == SampleFormat::pcm8)
        output.samples = SampleFormat::pcm16;
    if (! canHold (container, output.samples))
    {
        output.samples = SampleFormat::pcm24;
        if (! plan.remuxContainer)
            plan.notes.push_back (
                textOf (nameOf (container), " cannot hold ", nameOf (info.samples), " samples, so this is pcm24"));
    }
    if (! job.format && canHold (container, SampleFormat::float32))
        plan.roomierFormat = exceedsSinglePrecision (output.samples) ? SampleFormat::float64 : SampleFormat::float32;

    plan.restoresExactSamples = exceedsSinglePrecision (info.samples) && exceedsSinglePrecision (output.samples)
                                && output.sampleRateHz == info.sampleRateHz && output.channels == info.channels;
}

/// But for the gain.
bool leavesAudioAlone (const BouncePlan& plan)
{
    const auto& settings = plan.settings;
    const BandPlan band (settings, Timing (settings.window, plan.nominalRateHz()));
    return ! settings.isRadio() && band.input.isFull (plan.nominalRateHz()) && settings.noise == NoiseSource::off
           && settings.hum == Hum::off && ! settings.repairClips && ! settings.repairDropouts && ! settings.repairClicks
           && settings.keepPercent == 100.0;
}

void planMetadata (BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    const auto& output = plan.output;
    const auto& settings = plan.settings;
    const auto ending = info.metadata.survey.ending;
    if (ending == Survey::Ending::truncated)
        plan.notes.push_back (textOf ("it is truncated or damaged; ", info.seconds(), " s were salvaged"));
    else if (ending != Survey::Ending::intact)
        plan.notes.push_back (textOf ("it was never finalised; all ", info.seconds(), " s in it were read"));

    const auto isWhole =
        ending != Survey::Ending::truncated && output.sampleRateHz >= std::min (info.sampleRateHz, fullRangeRateHz);
    const auto onlyScales = leavesAudioAlone (plan) && plan.marked.empty() && plan.spectralMarks.empty()
                            && plan.ranges.empty() && settings.listen == Listen::output;
    plan.metadata = info.metadata;
    plan.metadataChange = { .container = output.container,
                            .from = { info.sampleRateHz, info.samples },
                            .to = { output.sampleRateHz, output.samples },
                            .keepsChannels = output.channels == info.channels,
                            .gainDb = settings.bypass ? 0.0 : settings.gainDb };
    if (! isWhole || ! (onlyScales || settings.bypass))
        plan.metadataChange.gainDb.reset();

    // What has gone down a pipe cannot be written again with more room.
    const auto gainDb = plan.metadataChange.gainDb;
    const auto mayGrow = ! gainDb || *gainDb > 0.0 || plan.metadataChange.changesRate();
    const auto needsRoom = isStandardStream (job.output) && mayGrow && ! isFloat (output.samples);
    plan.deliverAs (needsRoom ? plan.roomierFormat.value_or (output.samples) : output.samples, 0.0);
}

bool converts (const BouncePlan& plan, const BounceJob& job, const AudioInfo& info)
{
    const auto& survey = info.metadata.survey;
    return job.format || job.rateHz || job.ceilingDb || plan.output.container != survey.container
           || isStandardStream (job.input) || isStandardStream (job.output) || survey.ending != Survey::Ending::intact;
}
} // namespace

BouncePlan::BouncePlan (const BounceJob& job, const AudioInfo& info)
    : inputRateHz (info.sampleRateHz), settings (job.settings)
{
    checkSettings (job);
    checkStream (job, info);
    checkBand (job, info.sampleRateHz / 2.0);
    planLearning (*this, job, info);

    planContainer (*this, job, info);
    output.sampleRateHz = job.rateHz.value_or (receivesIq (settings) ? demodulatedRateHz : info.sampleRateHz);
    planEngine (*this, job, info);
    setInputFrames (info.frames);
    if (outputFrames() == 0)
        throw FileError (job.input, "is shorter than one sample of the output");

    planMarks (*this, job, info);
    planRanges (*this, job, info);
    planProtection (*this, job, info);
    output.channels = stream.outputChannels;
    planSampleFormat (*this, job, info);
    planMetadata (*this, job, info);
    isIdle = leavesAudioAlone (*this) && settings.gainDb == 0.0 && ! converts (*this, job, info);
}

void BouncePlan::setInputFrames (std::int64_t frames)
{
    engineFrames = framesAtRate (frames, inputRateHz, stream.sampleRateHz);
    if (frames != unknownFrames)
        output.expectedFrames = framesAtRate (frames, inputRateHz, output.sampleRateHz);
}

void BouncePlan::deliverAs (SampleFormat samples, double furtherGainDb)
{
    auto change = metadataChange;
    change.to.samples = output.samples = samples;
    if (change.gainDb)
        *change.gainDb += furtherGainDb;

    auto kept = carried (metadata, change);
    output.chunks = std::move (kept.chunks);
    output.speakers = kept.speakers;
    metadataNotes.clear();
    if (remuxContainer)
        return output.chunks.clear();

    if (const auto lost = track ? lostWithoutRemux (*track) : ""; ! lost.empty())
        appendToList (kept.lost, lost);
    if (! kept.lost.empty())
        metadataNotes.push_back (textOf ("not carried into ", nameOf (output.container), ": ", kept.lost));
    if (! kept.outdated.empty())
        metadataNotes.push_back ("dropped, as describing the old samples: " + kept.outdated);
}

void checkSettings (const BounceJob& job)
{
    const auto& settings = job.settings;
    const auto hasBandwidth = settings.bandwidthHz < fullBandwidthHz;
    if (settings.isRadio() && ! settings.iq && (settings.carrierHz == 0.0 || ! hasBandwidth))
        throw std::invalid_argument ("stereo AM needs a carrier and a bandwidth, or --iq");
    if (! settings.isRadio() && settings.carrierHz > 0.0 && ! hasBandwidth)
        throw std::invalid_argument ("a carrier needs a bandwidth: add --bandwidth, or give --band LO:HI");
    if (settings.noise == NoiseSource::learnt && ! job.learnNoise && job.noiseFile.empty() && job.noiseProfile.empty())
        throw std::invalid_argument (
            "no noise has been learnt: add --learn-noise START:END, or a preset that holds a profile");
    if (settings.isRadio() && ! job.ranges.empty())
        throw std::invalid_argument ("a range cannot be modulated or demodulated, as it would not fit the rest");
}

std::int64_t framesAtRate (std::int64_t frames, double fromRateHz, double toRateHz) noexcept
{
    return fromRateHz == toRateHz ? frames : std::llround (static_cast<double> (frames) * toRateHz / fromRateHz);
}
} // namespace sincere
