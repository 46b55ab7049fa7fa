#include "Bounce/SpectralRepairs.h"

#include "Bounce/GapFiller.h"
#include "Bounce/RangeGate.h"
#include "Engine/Output/OutputMixer.h"
#include "Engine/Overlapping.h"
#include "Engine/Repair/Solvers/Spectral/SpectralSolver.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/Planes.h"

#include <cmath>
#include <numeric>

namespace sincere
{
namespace
{
/// With zeros for what is not a number, and for what lies outside the file.
void readPadded (AudioReader& reader, SampleRange range, Planes& audio)
{
    const auto present = range.within ({ 0, reader.info().frames });
    reader.seek (present.start);
    reader.read (audio.from (static_cast<int> (present.start - range.start)), static_cast<int> (present.length()));
    for (int channel = 0; channel < audio.channels(); ++channel)
        std::replace_if (
            audio[channel], audio[channel] + range.length(), [] (float sample) { return ! std::isfinite (sample); },
            0.0f);
}

/// All but `solved`, which are repaired by then.
void distrustOtherDamage (SpectralSolver& solver, const BouncePlan& plan, std::span<const SpectralMark> solved,
                          SampleRange heard)
{
    const auto longest = std::llround (2.0 * SpectralMark::longestSeconds * plan.stream.sampleRateHz);
    for (auto other = std::ranges::lower_bound (plan.spectralMarks, heard.start - longest, {},
                                                [] (const SpectralMark& mark) { return mark.range.start; });
         other != plan.spectralMarks.end() && other->range.start < heard.end; ++other)
        if (&*other < solved.data() || &*other >= solved.data() + solved.size())
            solver.distrust (*other);

    const auto distrustWholly = [&] (SampleRange range) { solver.distrust ({ range, 0.0, fullBandwidthHz }); };
    for (const auto other : overlapping (plan.marked, heard))
        distrustWholly (other);
    distrustWholly ({ heard.start, 0 });
    distrustWholly ({ plan.engineFrames, heard.end });
}
} // namespace

SpectralRepairs::SpectralRepairs (const BounceJob& job, const BouncePlan& bouncePlan, SampleRange wanted)
    : plan (bouncePlan)
{
    std::optional<AudioReader> reader;
    GapFiller filler (plan);
    const auto changedBy = [this] (const SpectralMark& mark) {
        return SpectralSolver::changedBy (mark, plan.stream.sampleRateHz).within ({ 0, plan.engineFrames });
    };

    for (auto mark = plan.spectralMarks.begin(); mark != plan.spectralMarks.end();)
    {
        const auto first = mark;
        auto changed = changedBy (*mark);
        while (++mark != plan.spectralMarks.end() && changedBy (*mark).start < changed.end)
            changed.end = std::max (changed.end, changedBy (*mark).end);
        if (changed.within (wanted).isEmpty() || plan.settings.bypass)
            continue;

        if (! reader)
            reader.emplace (job.input, job.reading);
        patches.push_back (solve (*reader, filler, { first, mark }, changed));
    }
}

SpectralRepairs::Patch SpectralRepairs::solve (AudioReader& reader, GapFiller& filler,
                                               std::span<const SpectralMark> run, SampleRange changed) const
{
    const auto rateHz = plan.stream.sampleRateHz;
    auto all = changed;
    for (const auto& mark : run)
    {
        const auto heard = filler.heardFor (SpectralSolver::heardFor (mark, rateHz));
        all = { std::min (all.start, heard.start), std::max (all.end, heard.end) };
    }

    const auto channels = plan.stream.inputChannels;
    Planes audio (channels, static_cast<int> (all.length())), variances (channels, static_cast<int> (all.length()));
    readPadded (reader, all, audio);
    const auto partOf = [&] (const Planes& planes, int channel, SampleRange range)
    { return std::span (planes[channel] + (range.start - all.start), range.length()); };

    Patch patch { changed };
    for (int channel = 0; channel < channels; ++channel)
        patch.removed.emplace_back (partOf (audio, channel, changed).begin(), partOf (audio, channel, changed).end());

    // The engine would not know a dropout once a band of it had been filled.
    if (plan.settings.repairDropouts)
    {
        filler.fill (audio, all.start, changed, {});
        for (int channel = 0; channel < channels; ++channel)
        {
            std::ranges::copy (filler.samples (channel), partOf (audio, channel, changed).begin());
            std::ranges::transform (filler.deviations (channel), partOf (variances, channel, changed).begin(),
                                    [] (float deviation) { return deviation * deviation; });
        }
    }

    for (std::size_t index = 0; index < run.size(); ++index)
    {
        const auto heard = SpectralSolver::heardFor (run[index], rateHz);
        SpectralSolver solver (run[index], rateHz);
        distrustOtherDamage (solver, plan, run.first (index), heard);
        filler.fill (audio, all.start, heard,
                     SpectralSolver::isTooShortForFrames (run[index], rateHz) ? run[index].range : SampleRange {});
        for (int channel = 0; channel < channels; ++channel)
            solver.repair (partOf (audio, channel, heard), { filler.samples (channel), filler.deviations (channel) },
                           partOf (variances, channel, heard));
    }

    for (int channel = 0; channel < channels; ++channel)
    {
        auto& removed = patch.removed[channel];
        std::ranges::transform (removed, partOf (audio, channel, changed), removed.begin(), std::minus());
        const auto variance = partOf (variances, channel, changed);
        patch.variances.emplace_back (variance.begin(), variance.end());
        keepOnlyWhatMayChange (patch, channel);
    }

    for (const auto& mark : run)
        for (int channel = 0; channel < channels; ++channel)
        {
            const auto range = SpectralSolver::changedBy (mark, rateHz).within (changed);
            const auto variance = partOf (variances, channel, range);
            const auto mean = std::reduce (variance.begin(), variance.end()) / static_cast<float> (range.length());
            patch.events.push_back ({ .channel = channel,
                                      .range = range,
                                      .standardDeviation = std::sqrt (mean),
                                      .lowHz = mark.lowHz,
                                      .highHz = mark.highHz });
        }
    patch.events = RangeGate (plan).passed (patch.events);
    return patch;
}

void SpectralRepairs::keepOnlyWhatMayChange (Patch& patch, int channel) const
{
    auto &removed = patch.removed[channel], &variances = patch.variances[channel];

    // A cut through the repair would click, so it fades there.
    constexpr double cutFadeSeconds = 0.005;
    const auto fadeFrames = cutFadeSeconds * plan.stream.sampleRateHz;
    std::vector<float> weights (removed.size());
    for (const auto& part : RangeGate (plan).passed ({ { .channel = channel, .range = patch.range } }))
    {
        const auto [start, end] = part.range;
        for (auto position = start; position < end; ++position)
            weights[position - patch.range.start] = static_cast<float> (
                std::min ({ 1.0, start > patch.range.start ? static_cast<double> (position - start) / fadeFrames : 1.0,
                            end < patch.range.end ? static_cast<double> (end - position) / fadeFrames : 1.0 }));
    }
    for (auto* values : { &removed, &variances })
        std::ranges::transform (*values, weights, values->begin(), std::multiplies());
}

std::span<const SpectralRepairs::Patch> SpectralRepairs::patchesIn (SampleRange block) const
{
    const auto first =
        std::ranges::upper_bound (patches, block.start, {}, [] (const Patch& patch) { return patch.range.end; });
    return { first,
             std::find_if (first, patches.end(), [=] (const Patch& patch) { return patch.range.start >= block.end; }) };
}

void SpectralRepairs::applyToInput (float* const* planes, SampleRange block) const
{
    for (const auto& patch : patchesIn (block))
        for (int channel = 0; channel < plan.stream.inputChannels; ++channel)
            for (auto [position, end] = patch.range.within (block); position < end; ++position)
                planes[channel][position - block.start] -= patch.removed[channel][position - patch.range.start];
}

void SpectralRepairs::applyToResults (float* const* planes, int planeCount, SampleRange block) const
{
    const auto gains = OutputMixer::gainsFor (plan.settings);
    const auto channels = plan.output.channels;
    for (const auto& patch : patchesIn (block))
        for (int plane = 0; plane < planeCount; ++plane)
            for (auto [position, end] = patch.range.within (block); position < end; ++position)
            {
                auto& value = planes[plane][position - block.start];
                const auto n = position - patch.range.start;
                if (plane / channels == 1)
                    value = std::hypot (value, gains.result * std::sqrt (patch.variances[plane % channels][n]));
                else
                    value += (plane < channels ? gains.input : 1.0f) * patch.removed[plane % channels][n];
            }
}

void SpectralRepairs::report (SampleRange block, DriverOutput& output) const
{
    for (const auto& patch : patchesIn (block))
        for (const auto& event : patch.events)
            if (event.range.start >= block.start && event.range.start < block.end)
                output.add (event);
}
} // namespace sincere
