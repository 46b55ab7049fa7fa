#pragma once

#include "App/Views/Recording/TimelineGeometry.h"
#include "App/Workbench.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// The part of the timeline that holds still while it plays: the spectrogram, the waveforms, flags and scales.
class TimelinePicture final : public juce::Component
{
public:
    TimelinePicture (Workbench&, const TimelineGeometry&);

    /// Repaints if there is more to show.
    void refresh();

    /// Moves the range of levels that the colours span.
    void brighten (double db);

    void paint (juce::Graphics&) override;

private:
    StripView viewOf (juce::Range<double> seconds, FilePlayer::Listening, int pixels) const;
    void paintSpectrogram (juce::Graphics&, const Strip&, float scale);
    void paintEnvelopes (juce::Graphics&, const Strip& shown, const Strip& input) const;
    void paintRebuiltPeaks (juce::Graphics&, const Strip& result, const Strip& input, float top) const;
    void paintSamples (juce::Graphics&) const;
    void paintAmplitudeScale (juce::Graphics&, float top) const;
    void paintFrequencyScale (juce::Graphics&) const;
    void paintRuler (juce::Graphics&) const;
    void paintKey (juce::Graphics&) const;

    Workbench& bench;
    const TimelineGeometry& geometry;
    FilePlayer::Listening listening;
    unsigned shownTiles = 0, shownRepairs = 0;
    juce::uint32 refreshedAtMs = 0;

    juce::Range<float> levelsDb { -90.0f, 15.0f };
    juce::Image image;
};
} // namespace sincere
