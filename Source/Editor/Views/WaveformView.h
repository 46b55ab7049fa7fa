#pragma once

#include "Editor/Display/Monitor.h"
#include "Editor/Display/WaveformWindow.h"
#include "Editor/Views/PlotView.h"
#include "Editor/Widgets/Look.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// What came in, the posterior mean with its 95% band, and the repairs. It scrolls until it is frozen, and a range
/// selected in it can be marked, so that it is repaired whenever it is next played.
class WaveformView final : public juce::Component, public juce::SettableTooltipClient
{
public:
    WaveformView (Processor&, Monitor&);

    void refresh();

    /// One channel, or both in `demodulate`.
    struct Lane
    {
        plot::Frame frame;
        plot::Panel panel;
    };
    const std::vector<Lane>& lanes() const noexcept { return shownLanes; }

    double paintSeconds() const noexcept { return lastPaintSeconds; }

    void paint (juce::Graphics&) override;
    void resized() override;
    void mouseDown (const juce::MouseEvent&) override;
    void mouseDrag (const juce::MouseEvent&) override;
    void mouseWheelMove (const juce::MouseEvent&, const juce::MouseWheelDetails&) override;
    bool keyPressed (const juce::KeyPress&) override;
    void focusGained (FocusChangeType) override { repaint(); }
    void focusLost (FocusChangeType) override { repaint(); }

private:
    /// All that the picture depends on, besides the component's size.
    struct Scene
    {
        SampleRange shown, selection;
        std::vector<SampleRange> marks;
        int channel = 0, channels = 0;
        Mode mode = Mode::filter;
        bool frozen = false;

        bool operator== (const Scene&) const = default;
    };

    WaveformWindow window() const;
    SampleRange shownRange() const;
    void collectLanes();
    void refreshButtons();
    void paintMargins (juce::Graphics&) const;
    juce::String caption() const;

    void setFrozen (bool);
    void zoom (double factor, double aroundProportion);
    void pan (double widths);
    void showRepair (bool forwards);
    void extendSelection (int direction);
    void mark();
    void unmark();
    std::int64_t positionAt (float x) const;
    bool selectionIsMarked() const;

    Processor& processor;
    Monitor& monitor;

    juce::TextButton freeze { "Freeze", "Holds the waveform still, so that you can zoom in and select (F)." };
    IconButton zoomOut { IconButton::Icon::minus, "Zoom out", "Zoom out (-, or the wheel)." };
    IconButton zoomIn { IconButton::Icon::plus, "Zoom in", "Zoom in, down to single samples (+, or the wheel)." };
    IconButton previous { IconButton::Icon::previous, "Previous repair", "Shows the previous repair close up ([)." };
    IconButton next { IconButton::Icon::next, "Next repair", "Shows the next repair close up (])." };
    juce::TextButton channelButton { "Channel", "The channel on show. Click for the next one." };
    juce::TextButton markButton { "Mark", "Has the selected range repaired whenever it is played (Return)." };
    juce::TextButton unmarkButton { "Unmark",
                                    "Removes the marks in the selection (Delete), or with no selection every mark." };

    static constexpr double liveSpanSeconds = 4.0;
    double spanSeconds = liveSpanSeconds;
    std::int64_t frozenEnd = 0, selectionAnchor = 0;
    SampleRange selection;
    int channel = 0;
    std::optional<RepairEvent> shownRepair;

    Scene scene;
    std::vector<Lane> shownLanes;
    double lastPaintSeconds = 0.0;
};
} // namespace sincere
