#include "Files/Bounce/BounceRun.h"

#include "Files/Audio/Planes.h"
#include "Files/Bounce/Delivery.h"
#include "Files/FileError.h"
#include "Files/Text.h"

#include <cmath>
#include <iomanip>
#include <set>

namespace sincere
{
namespace
{
const BounceJob& withDistinctFiles (const BounceJob& job)
{
    std::set<std::filesystem::path> written;
    for (const auto& path : outputsOf (job))
    {
        std::error_code absent;
        if (std::filesystem::equivalent (path, job.input, absent)
            || std::filesystem::equivalent (path, job.missingFile, absent))
            throw FileError (path, "is an input, and an input is never replaced");
        if (! written.insert (resolvedPath (path)).second)
            throw FileError (path, "is named for two outputs");
    }
    return job;
}

std::unique_ptr<PendingFile> pendingIfNamed (const std::filesystem::path& path, bool replace)
{
    return path.empty() ? nullptr : std::make_unique<PendingFile> (path, replace);
}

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

std::string decibelText (double db)
{
    return textOf (std::setprecision (3), db, " dB");
}
} // namespace

struct BounceRun::Overflow : std::exception
{
};

BounceRun::BounceRun (const BounceJob& wanted)
    : job (withDistinctFiles (wanted)), plan (job, AudioReader (job.input, job.damagedFile).info()),
      output (job.output, job.replace), deviation (pendingIfNamed (job.deviationFile, job.replace)),
      report (pendingIfNamed (job.reportFile, job.replace)), labels (pendingIfNamed (job.labelsFile, job.replace)),
      plot (pendingIfNamed (job.plotFile, job.replace))
{
}

void BounceRun::render (const BounceProgress& progress, bool gainWillFollow)
{
    // Rebuilt peaks often overflow and are slow to render twice.
    if (gainWillFollow || (plan.settings.repairClips && ! isFloat (plan.output.samples)))
        return renderToScratch (progress);
    try
    {
        renderDirectly (progress);
    }
    catch (const Overflow&)
    {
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
    sincere::render (job, plan, { measureFirst, *findings, plotter.get(), progress });
    findings->closeFiles();
    if (plotter)
        writePlot (*plotter, *plot, pathText (job.input.filename()));
}

void BounceRun::renderDirectly (const BounceProgress& progress)
{
    Delivery delivery (job, plan, plan.output.samples, output, deviation.get());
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
    {
        const Delivery trial (job, plan, plan.output.samples, output, deviation.get());
    }

    scratch = std::make_unique<PendingFile> (job.output, true);
    AudioWriter writer (
        *scratch, { Container::w64, SampleFormat::float32, plan.output.sampleRateHz, renderedPlanes (job, plan) });
    renderInto ([&] (const float* const* planes, int frames) { writer.write (planes, frames); }, progress);
    writer.close();
}

void BounceRun::deliverFromScratch (SampleFormat format, float gain)
{
    AudioReader reader (scratch->temporaryPath());
    Delivery delivery (job, plan, format, output, deviation.get());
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

float BounceRun::gainToFit() const noexcept
{
    return plan.roomierFormat ? 1.0f : peaks.gainToFit (plan.output.samples);
}

BounceResult BounceRun::finish (float gain)
{
    BounceResult result { .format = plan.output.samples, .gainDb = 20.0 * std::log10 (gain), .notes = plan.notes };
    if (const auto fitting = peaks.gainToFit (result.format); plan.roomierFormat && fitting < gain)
    {
        result.notes.push_back (textOf ("the result is ", decibelText (20.0 * std::log10 (gain / fitting)),
                                        " too loud for ", nameOf (result.format), ", so it was written as ",
                                        nameOf (*plan.roomierFormat)));
        result.format = *plan.roomierFormat;
    }
    if (gain < 1.0f)
        result.notes.push_back ("turned down by " + decibelText (-result.gainDb) + " so that nothing clips");

    if (scratch)
        deliverFromScratch (result.format, gain);
    findings->conclude (job, result);
    for (auto* file : { deviation.get(), report.get(), labels.get(), plot.get(), &output })
        if (file != nullptr)
            file->commit();
    return result;
}

std::vector<std::filesystem::path> outputsOf (const BounceJob& job)
{
    std::vector paths { job.output, job.deviationFile, job.reportFile, job.labelsFile, job.plotFile };
    std::erase (paths, std::filesystem::path {});
    return paths;
}

std::filesystem::path resolvedPath (const std::filesystem::path& path)
{
    std::error_code error;
    const auto absolute = std::filesystem::absolute (path, error);
    const auto resolved = std::filesystem::weakly_canonical (absolute, error);
    return error ? absolute.lexically_normal() : resolved;
}
} // namespace sincere
