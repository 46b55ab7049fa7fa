#include "Plots/BouncePlot.h"

#include "Engine/Dsp/Ring.h"
#include "Plots/MeanSpectrum.h"
#include "Plots/Overview.h"
#include "Plots/Spectrum.h"

#include <cctype>
#include <cmath>

namespace sincere::plot
{
namespace
{
constexpr std::size_t repairKinds = RepairEvent::kindNames.size(), mostCloseUps = 3, mostWaiting = 256;
constexpr int samplesBetweenCaptures = 1024;

std::string closeUpTitle (const RepairEvent& event, double sampleRateHz, bool namesChannel)
{
    auto title = std::string (event.kindName());
    title[0] = static_cast<char> (std::toupper (title[0]));
    return title + " at " + fixedText (static_cast<double> (event.range.start) / sampleRateHz, 3) + " s"
           + (namesChannel ? ", channel " + std::to_string (event.channel + 1) : "")
           + (event.tooLong     ? " (too long)"
              : event.withdrawn ? " (withdrawn)"
                                : "");
}
} // namespace

class BouncePlot::Gatherer
{
public:
    Gatherer (double sampleRate, int channels)
        : sampleRateHz (sampleRate), inputSpectrum (sampleRate, channels), outputSpectrum (sampleRate, channels),
          recent (channels, Ring<WaveSample> (static_cast<int> (sampleRate / 2.0) + 2 * samplesBetweenCaptures))
    {
    }

    void addAudio (const float* const* before, const float* const* after, const float* const* deviation, int samples)
    {
        inputSpectrum.add (before, samples);
        outputSpectrum.add (after, samples);
        for (int index = 0; index < samples; ++index)
        {
            auto& column = overview.columnAt (position);
            for (std::size_t channel = 0; channel < recent.size(); ++channel)
                column.include (recent[channel][position] = { before[channel][index], after[channel][index],
                                                              deviation[channel][index] });
            if (++position % samplesBetweenCaptures == 0)
                captureCloseUps (false);
        }
    }

    void addRepair (RepairEvent event)
    {
        event.range.start = std::max<std::int64_t> (event.range.start, 0);
        if (event.range.isEmpty())
            return;

        ++counts[static_cast<std::size_t> (event.kind)];
        overview.markRepaired (event.range);
        if (event.channel >= static_cast<int> (recent.size()))
            return;

        waiting.push_back (event);
        if (waiting.size() > mostWaiting)
            waiting.erase (std::min_element (waiting.begin(), waiting.end(),
                                             [] (const RepairEvent& a, const RepairEvent& b)
                                             { return a.range.length() < b.range.length(); }));
    }

    Chart finish (std::string title)
    {
        captureCloseUps (true);
        Chart chart { std::move (title), { spectrumPanel(), waveformPanel() } };
        std::sort (largest.begin(), largest.end(), [] (const CloseUp& a, const CloseUp& b) { return a.size > b.size; });
        for (std::size_t index = 0; index < mostCloseUps && ! largest[index].samples.empty(); ++index)
            chart.panels.push_back (closeUpPanel (largest[index], index > 0));
        return chart;
    }

private:
    struct CloseUp
    {
        RepairEvent event;
        SampleRange shown;
        std::vector<WaveSample> samples;

        /// The energy of the change that the repair made.
        double size = -1.0;
    };

    /// The repair with as much again on each side. Of a long one, only the end, which is certain to be recent.
    SampleRange rangeToShow (SampleRange range) const
    {
        const auto length = std::min (range.length(), static_cast<std::int64_t> (0.05 * sampleRateHz) + 64);
        const auto margin = std::max (length, static_cast<std::int64_t> (0.001 * sampleRateHz) + 8);
        return { range.end - length - margin, range.end + margin };
    }

    void captureCloseUps (bool atEnd)
    {
        const auto isReady = [&] (const RepairEvent& event)
        { return atEnd || rangeToShow (event.range).end <= position; };
        for (const auto& event : waiting)
            if (isReady (event))
                keepIfLargest (event);
        std::erase_if (waiting, isReady);
    }

    void keepIfLargest (const RepairEvent& event)
    {
        const auto& ring = recent[event.channel];
        const auto shown =
            rangeToShow (event.range).within ({ std::max<std::int64_t> (0, position - ring.capacity()), position });
        const auto changed = event.range.within (shown);

        double size = 0.0;
        for (auto at = changed.start; at < changed.end; ++at)
            size += std::pow (ring[at].output - (std::isfinite (ring[at].input) ? ring[at].input : 0.0f), 2);

        if (auto& kept = largest[static_cast<std::size_t> (event.kind)]; size > kept.size && ! changed.isEmpty())
        {
            kept = { event, shown, std::vector<WaveSample> (shown.length()), size };
            ring.read (shown.start, kept.samples);
        }
    }

    Panel spectrumPanel()
    {
        const auto scale = audioFrequencies (sampleRateHz);
        const auto frequenciesHz = scale.grid (700);
        Panel panel { "Mean spectrum",
                      { "Frequency (Hz)", scale.minimum, scale.maximum, true },
                      { spectrumLevelName, spectrumLevels.minimum, spectrumLevels.maximum } };
        panel.curves = {
            { "Input", Ink::input, Curve::Style::filled, frequenciesHz, inputSpectrum.finishDb (frequenciesHz) },
            { "Output", Ink::output, Curve::Style::line, frequenciesHz, outputSpectrum.finishDb (frequenciesHz) }
        };
        return panel;
    }

    Panel waveformPanel() const
    {
        constexpr std::array names { "clips", "dropouts", "clicks", "missing ranges", "thinned ranges", "wraps" };
        static_assert (names.size() == repairKinds);
        Panel panel { "Waveform", { "Time (s)", 0.0, static_cast<double> (position) / sampleRateHz }, { "Amplitude" } };
        for (std::size_t kind = 0; kind < repairKinds; ++kind)
            if (counts[kind] > 0)
                panel.title += std::string ("  \u00b7  ") + names[kind] + ": " + std::to_string (counts[kind]);
        overview.addTo (panel, sampleRateHz);
        return panel;
    }

    Panel closeUpPanel (const CloseUp& closeUp, bool besidePrevious) const
    {
        const auto stepMs = 1000.0 / sampleRateHz;
        const auto range = closeUp.event.range;
        Panel panel { closeUpTitle (closeUp.event, sampleRateHz, recent.size() > 1),
                      { "Time from its start (ms)" },
                      { "Amplitude" } };
        panel.besidePrevious = besidePrevious;
        panel.spans = { { "", Ink::repair, -0.5 * stepMs, (static_cast<double> (range.length()) - 0.5) * stepMs } };
        addWaveform (panel, closeUp.samples,
                     { static_cast<double> (closeUp.shown.start - range.start) * stepMs, stepMs },
                     closeUp.samples.size() <= 150);
        return panel;
    }

    double sampleRateHz;
    std::int64_t position = 0;
    MeanSpectrum inputSpectrum, outputSpectrum;
    Overview overview;
    std::vector<Ring<WaveSample>> recent;
    std::vector<RepairEvent> waiting;
    std::array<CloseUp, repairKinds> largest;
    std::array<std::int64_t, repairKinds> counts {};
};

BouncePlot::BouncePlot (double sampleRateHz, int channels)
    : gatherer (std::make_unique<Gatherer> (sampleRateHz, channels))
{
}

BouncePlot::~BouncePlot() = default;

void BouncePlot::addAudio (const float* const* before, const float* const* after, const float* const* standardDeviation,
                           int samples)
{
    gatherer->addAudio (before, after, standardDeviation, samples);
}

void BouncePlot::addRepair (const RepairEvent& event)
{
    gatherer->addRepair (event);
}

Chart BouncePlot::finish (std::string title)
{
    return gatherer->finish (std::move (title));
}
} // namespace sincere::plot
