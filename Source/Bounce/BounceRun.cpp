#include "Bounce/BounceRun.h"

#include "Bounce/Bounce.h"
#include "Bounce/Delivery.h"
#include "Bounce/EngineFeed.h"
#include "Bounce/Surveys/TruePeakMeter.h"
#include "Engine/Dsp/Decibels.h"
#include "Files/Audio/Planes.h"
#include "Files/Audio/StandardInput.h"
#include "Files/FileError.h"
#include "Files/Text.h"
#include "State/StateFormat.h"

#include <cmath>
#include <iomanip>

namespace sincere
{
namespace
{
void writePlot (BouncePlotter& plotter, const PendingFile& file, const std::string& title)
{
    try
    {
        plotter.write (file.temporaryPath(), title);
    }
    catch (const std::runtime_error&)
    {
        // Its own message names the temporary file.
        throw FileError (file.destination(), "cannot be written: " + systemCause());
    }
}

void writePreset (const BounceJob& job, const BouncePlan& plan, const PendingFile& file)
{
    Preset preset { pathText (file.destination().stem()), job.settings, noiseProfileFor (job, plan) };
    preset.settings.noise = plan.settings.noise;
    const auto text = toJson (preset);
    try
    {
        // A bounce tunes further than a preset can.
        presetFromJson (text);
    }
    catch (const StateError& error)
    {
        throw FileError (file.destination(), textOf ("a preset cannot hold these controls: ", error.what()));
    }

    writeText (file, text);
}

std::string decibelText (double db)
{
    return textOf (std::setprecision (3), db, " dB");
}
} // namespace

void plotBounce (const BounceJob& job, const BounceProgress& progress)
{
    const BouncePlan plan (job, AudioReader (job.input, job.reading).info());
    PendingFile file (job.plotFile, job.replace);
    Findings findings (plan, nullptr, nullptr);
    const auto plotter = job.makePlotter (plan.stream.sampleRateHz, plan.output.channels);
    render (job, plan, { [] (const float* const*, int) {}, findings, plotter.get(), progress });
    writePlot (*plotter, file, pathText (job.input.filename()));
    file.commit();
}

struct BounceRun::Overflow : std::exception
{
};

BounceRun::BounceRun (const BounceJob& wanted)
    : job (wanted), plan (job, AudioReader (job.input, job.reading).info()), output (job.output, job.replace),
      deviation (pendingIfNamed (job.deviationFile, job.replace)),
      report (pendingIfNamed (job.reportFile, job.replace)), labels (pendingIfNamed (job.labelsFile, job.replace)),
      plot (pendingIfNamed (job.plotFile, job.replace)), preset (pendingIfNamed (job.savedPresetFile, job.replace))
{
    if (plan.remuxContainer)
        remux = std::make_unique<Remux> (*plan.track, output, plan.output);
}

BounceResult BounceRun::run (const BounceProgress& progress)
{
    if (preset)
        writePreset (job, plan, *preset);
    render (progress);
    BounceResult result { .notes = plan.notes };
    if (scratch)
        deliverFromScratch (makeRoom (result));
    result.format = plan.output.samples;
    result.notes.insert (result.notes.end(), plan.metadataNotes.begin(), plan.metadataNotes.end());
    if (liveInputEndedWithChunks())
        result.notes.emplace_back ("not carried from one pipe to the other: the metadata that followed the audio");
    if (remux)
        std::ranges::move (remux->finish (plan.output, progressHeldAt (progress, 1.0)),
                           std::back_inserter (result.notes));

    findings->conclude (job, result);
    for (auto* file : { deviation.get(), report.get(), labels.get(), plot.get(), preset.get(), &output })
        if (file != nullptr)
            file->commit();
    return result;
}

void BounceRun::render (const BounceProgress& progress)
{
    if (job.ceilingDb)
        return renderToScratch (progress);

    // Rebuilt peaks often overflow and are slow to render twice, and a pipe cannot be written twice.
    const auto isLive = job.reading.isLive;
    if ((plan.settings.repairClips || isStandardStream (job.output)) && ! isFloat (plan.output.samples) && ! isLive)
        return renderToScratch (progress);
    try
    {
        renderDirectly (progress);
    }
    catch (const Overflow&)
    {
        if (isLive)
            throw std::runtime_error (
                textOf ("the stream became too loud for ", nameOf (plan.output.samples),
                        ", and was stopped rather than clipped; lower --gain, or use --format float"));
        renderToScratch (progress);
    }
}

void BounceRun::renderInto (const RenderSink& sink, const BounceProgress& progress)
{
    const auto measureFirst = [&] (const float* const* planes, int frames)
    {
        if (! isFloat (plan.output.samples))
            for (int channel = 0; channel < plan.output.channels; ++channel)
                peaks.include ({ planes[channel], static_cast<std::size_t> (frames) });
        sink (planes, frames);
    };

    // The earlier attempt's files must be closed before they are opened again.
    findings.reset();
    findings = std::make_unique<Findings> (plan, report.get(), labels.get());
    const auto plotter = plot ? job.makePlotter (plan.stream.sampleRateHz, plan.output.channels) : nullptr;
    sincere::render (job, plan, { measureFirst, *findings, plotter.get(), progress, [this] (std::int64_t frames) {
                                     plan.setInputFrames (frames);
                                 } });
    findings->closeFiles();
    if (plotter)
        writePlot (*plotter, *plot, pathText (job.input.filename()));
}

void BounceRun::renderDirectly (const BounceProgress& progress)
{
    Delivery delivery (job, plan, audioFile(), deviation.get());
    const auto writeIfItFits = [&] (const float* const* planes, int frames)
    {
        if (peaks.gainToFit (plan.output.samples) < 1.0f)
            throw Overflow();
        delivery.write (planes, frames);
    };
    renderInto (writeIfItFits, progress);
    delivery.close();
}

void BounceRun::renderToScratch (const BounceProgress& progress)
{
    // An output that cannot be written should fail now, not after the work.
    const auto isPiped = isStandardStream (job.output);
    if (! isPiped)
    {
        const Delivery trial (job, plan, audioFile(), deviation.get());
    }

    scratch = isPiped ? std::make_unique<PendingFile>() : std::make_unique<PendingFile> (job.output, true);
    AudioWriter writer (
        *scratch, { Container::w64, SampleFormat::float32, plan.output.sampleRateHz, renderedPlanes (job, plan) });
    const auto meter =
        job.ceilingDb ? std::make_unique<TruePeakMeter> (plan.output.channels, plan.output.sampleRateHz) : nullptr;
    const auto measureAndWrite = [&] (const float* const* planes, int frames)
    {
        if (meter)
            meter->add (planes, frames);
        writer.write (planes, frames);
    };
    renderInto (measureAndWrite, progress);
    writer.close();
    truePeak = meter ? meter->finish() : 0.0;
}

float BounceRun::makeRoom (BounceResult& result)
{
    const auto gain = peaks.gainToFit (plan.output.samples);
    if (job.ceilingDb && truePeak > amplitudeFromDb (*job.ceilingDb))
    {
        const auto lowered = std::min (gain, static_cast<float> (amplitudeFromDb (*job.ceilingDb) / truePeak));
        result.gainDb = dbFromAmplitude (lowered);
        result.excessDb = -result.gainDb;
        result.notes.push_back (textOf ("turned down by ", decibelText (result.excessDb), " to meet the ceiling of ",
                                        *job.ceilingDb, " dBTP"));
        plan.deliverAs (plan.output.samples, result.gainDb);
        return lowered;
    }
    if (gain == 1.0f)
        return gain;

    result.excessDb = -dbFromAmplitude (gain);
    if (plan.roomierFormat)
        result.notes.push_back (textOf ("the result is ", decibelText (result.excessDb), " too loud for ",
                                        nameOf (plan.output.samples), ", so it was written as ",
                                        nameOf (*plan.roomierFormat)));
    else
        result.notes.push_back ("turned down by " + decibelText (result.excessDb) + " so that nothing clips");
    result.gainDb = plan.roomierFormat ? 0.0 : -result.excessDb;
    plan.deliverAs (plan.roomierFormat.value_or (plan.output.samples), result.gainDb);
    return plan.roomierFormat ? 1.0f : gain;
}

void BounceRun::deliverFromScratch (float gain)
{
    AudioReader reader (scratch->temporaryPath());
    Delivery delivery (job, plan, audioFile(), deviation.get());
    Planes block (reader.info().channels, bounceBlockFrames);
    while (const auto frames = reader.read (block.from(), bounceBlockFrames))
    {
        for (int plane = 0; plane < block.channels(); ++plane)
            std::transform (block[plane], block[plane] + frames, block[plane],
                            [gain] (float sample) { return sample * gain; });
        delivery.write (block.from(), frames);
    }
    delivery.close();
}
} // namespace sincere
