#pragma once

#include "App/Views/Recording/TimelineMarkings.h"
#include "App/Views/Recording/TimelinePicture.h"

namespace sincere
{
/// The recording as a spectrogram under its waveform, from hours to samples. Click to move the cursor, drag to select,
/// and turn the wheel to zoom, or with Shift to scroll: in frequency over that scale, and elsewhere in time.
class Timeline final : public juce::Component, public juce::TooltipClient
{
public:
    explicit Timeline (Workbench&);

    void refresh();
    const TimelineGeometry& geometry() const noexcept { return where; }

    /// About the cursor if it is in view.
    void zoomBy (double factor);

    /// To the selection, or from there or without one to the whole file at all frequencies.
    void fit();
    void show (juce::Range<double> seconds);
    bool handleKey (const juce::KeyPress&);

    void paintOverChildren (juce::Graphics&) override;
    void resized() override;
    void mouseMove (const juce::MouseEvent&) override;
    void mouseExit (const juce::MouseEvent&) override { showReadout ({}); }
    void mouseDown (const juce::MouseEvent&) override;
    void mouseDrag (const juce::MouseEvent&) override;
    void mouseUp (const juce::MouseEvent&) override;
    void mouseDoubleClick (const juce::MouseEvent&) override;
    void mouseWheelMove (const juce::MouseEvent&, const juce::MouseWheelDetails&) override;
    void mouseMagnify (const juce::MouseEvent& event, float factor) override { zoomAbout (event.position.x, factor); }
    juce::String getTooltip() override;

private:
    /// A selection being drawn from a corner. A side that does not follow the mouse keeps what `kept` has.
    struct Drag
    {
        double anchorSeconds = 0.0;
        std::optional<double> anchorHz;
        bool movesTime = true;
        TimeRange kept;
    };

    std::optional<Drag> dragOfEdge (juce::Point<float>) const;
    void chooseFlagNear (float x);
    void zoomAbout (float x, double factor);
    void showHeights (juce::Range<double>);
    void wheelFrequencies (float y, double factor, double scrolledShare);
    void scrollBy (double share) { show (where.visibleSeconds + share * where.visibleSeconds.getLength()); }
    void extendSelectionToCursor (bool movesStart);
    void followChosenRepair (const TimeRange&);
    void followCursor();
    void showReadout (const juce::String&);
    juce::Rectangle<int> readoutArea() const;

    Workbench& bench;
    TimelineGeometry where;
    TimelinePicture picture { bench, where };
    TimelineMarkings markings;
    double cursorSeconds = 0.0;
    std::optional<Drag> drag;
    juce::String readout;
};
} // namespace sincere
