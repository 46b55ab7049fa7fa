#include "Editor/Views/WaveformView.h"

#include "Editor/Widgets/RowLayout.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
constexpr float laneGap = 6.0f, pixelsPerColumn = 2.0f;
constexpr int mostWaveformColumns = 600;

/// Symmetric, and in steps of 3 dB so that it holds still while the waveform scrolls.
plot::Scale amplitudeScaleFor (const plot::Panel& panel)
{
    const auto fitted = plot::verticalScaleOf (panel);
    const auto peak = std::clamp (std::max (-fitted.minimum, fitted.maximum), 0.004, 1000.0);
    const auto limit = 1.1 * std::exp2 (std::ceil (2.0 * std::log2 (peak / 1.1)) / 2.0);
    return { -limit, limit };
}

/// A transmission and the audio that it carries share no waveform, so the radio modes show only the output.
void removeInput (plot::Panel& panel)
{
    std::erase_if (panel.curves, [] (const plot::Curve& curve) { return curve.ink == plot::Ink::input; });
    std::erase_if (panel.ribbons, [] (const plot::Ribbon& ribbon) { return ribbon.ink == plot::Ink::input; });
}

juce::String repairText (const RepairEvent& repair, double sampleRateHz)
{
    const auto lengthMs = 1000.0 * static_cast<double> (repair.range.length()) / sampleRateHz;
    const auto margin = plot::WaveSample { .standardDeviation = repair.standardDeviation }.margin();
    return capitalised (palette::fromUtf8 (repair.kindName())) + ", " + juce::String (lengthMs, 2) + " ms: "
           + (repair.tooLong     ? "too long to repair, so faded"
              : repair.withdrawn ? "withdrawn, as less plausible than the input"
                                 : palette::fromUtf8 ("95% band \u00b1")
                                       + juce::String (margin, margin < 0.001f ? 6 : 4) + " on average");
}
} // namespace

WaveformView::WaveformView (Processor& owner, Monitor& source) : processor (owner), monitor (source)
{
    setComponentID ("waveform");
    setTitle ("Waveform");
    setTooltip ("Drag to select a range. The wheel zooms, and with Shift it scrolls.");
    setHelpText ("Arrow keys scroll, and with Shift they select.");
    setWantsKeyboardFocus (true);
    setOpaque (true);

    for (auto* button : std::initializer_list<juce::Button*> { &freeze, &zoomOut, &zoomIn, &previous, &next,
                                                               &channelButton, &markButton, &unmarkButton })
        addAndMakeVisible (button);

    freeze.onClick = [this] { setFrozen (! monitor.isFrozen()); };
    zoomOut.onClick = [this] { zoom (2.0, 0.5); };
    zoomIn.onClick = [this] { zoom (0.5, 0.5); };
    previous.onClick = [this] { showRepair (false); };
    next.onClick = [this] { showRepair (true); };
    channelButton.onClick = [this] { channel = (channel + 1) % monitor.history().channels(); };
    markButton.onClick = [this] { mark(); };
    unmarkButton.onClick = [this] { unmark(); };
}

SampleRange WaveformView::shownRange() const
{
    const auto end = monitor.isFrozen() ? frozenEnd : monitor.history().kept().end;
    return { end - std::llround (spanSeconds * monitor.sampleRateHz()), end };
}

WaveformWindow WaveformView::window() const
{
    // While it scrolls the axis counts back from now. Frozen, it is the timeline's, as played in the middle.
    const auto shown = shownRange();
    auto origin = shown.end;
    if (monitor.isFrozen())
        for (const auto& stretch : monitor.history().stretches())
            if (&stretch == &monitor.history().stretches().front()
                || stretch.positions.start <= std::midpoint (shown.start, shown.end))
                origin = -stretch.toTimeline;

    const auto inMilliseconds = ! monitor.isFrozen() && spanSeconds < 0.5;
    return { monitor.history(), monitor.sampleRateHz(), shown, origin,
             (inMilliseconds ? 1000.0 : 1.0) / monitor.sampleRateHz() };
}

void WaveformView::refresh()
{
    const auto& history = monitor.history();
    channel = std::min (channel, history.channels() - 1);
    if (! monitor.isFrozen())
    {
        selection = {};
        shownRepair.reset();
    }

    const auto marked = processor.document().markedRanges();
    Scene now { shownRange(),      selection,          positionsOf (history, marked, monitor.sampleRateHz()),
                channel,           history.channels(), processor.parameters().settings().mode,
                monitor.isFrozen() };
    if (now != scene)
    {
        scene = std::move (now);
        collectLanes();
    }
    refreshButtons();
}

void WaveformView::refreshButtons()
{
    const auto hasRepairs = ! monitor.history().repairs().empty();
    setLit (freeze, monitor.isFrozen());
    previous.setEnabled (hasRepairs);
    next.setEnabled (hasRepairs);
    channelButton.setButtonText (shownLanes.size() > 1 ? "Both" : channelText (channel, scene.channels));
    channelButton.setEnabled (scene.channels > 1 && shownLanes.size() == 1);
    markButton.setEnabled (! selection.isEmpty());
    unmarkButton.setButtonText (selection.isEmpty() ? "Unmark all" : "Unmark");
    unmarkButton.setEnabled (selection.isEmpty() ? ! processor.document().markedRanges().empty() : selectionIsMarked());
}

void WaveformView::collectLanes()
{
    const auto source = window();
    const auto count = scene.mode == Mode::demodulate && scene.channels > 1 ? 2 : 1;
    auto area = view::plotAreaOf (*this).toFloat();
    const auto laneHeight = std::floor ((area.getHeight() + laneGap) / static_cast<float> (count)) - laneGap;
    const auto columns = std::clamp (juce::roundToInt (area.getWidth() / pixelsPerColumn), 1, mostWaveformColumns);

    const auto before = std::exchange (shownLanes, {});
    for (int lane = 0; lane < count; ++lane)
    {
        auto panel = source.panel (count > 1 ? lane : channel, columns);
        panel.y.label = count > 1 ? channelText (lane, 2).toStdString() : "Amplitude";
        if (Settings { .mode = scene.mode }.isRadio())
            removeInput (panel);
        for (const auto range : scene.marks)
            panel.spans.push_back (source.spanOf (range, "Marked", plot::Ink::prior));

        const auto bounds = lane + 1 < count ? area.removeFromTop (laneHeight) : area;
        area.removeFromTop (laneGap);
        shownLanes.push_back (
            { { bounds, { panel.x.minimum.value_or (0.0), panel.x.maximum.value_or (1.0) }, amplitudeScaleFor (panel) },
              std::move (panel) });
    }

    // Two channels share a scale, so that they can be compared.
    const auto limit = std::max (shownLanes.front().frame.y.maximum, shownLanes.back().frame.y.maximum);
    shownLanes.front().frame.y = shownLanes.back().frame.y = { -limit, limit };

    const auto sameMargins =
        before.size() == shownLanes.size() && before.front().frame == shownLanes.front().frame
        && plot::legendNames (before.front().panel) == plot::legendNames (shownLanes.front().panel);
    repaint (sameMargins ? view::plotAreaOf (*this) : getLocalBounds());
}

void WaveformView::resized()
{
    constexpr int betweenGroups = 8;
    RowLayout row { view::plotAreaOf (*this).withY (3).withHeight (Look::fieldHeight) };
    row.fromLeft (freeze, 60, betweenGroups);
    row.fromLeft (zoomOut, 26);
    row.fromLeft (zoomIn, 26, betweenGroups);
    row.fromLeft (previous, 26);
    row.fromLeft (next, 26, betweenGroups);
    row.fromLeft (channelButton, 48, betweenGroups);
    row.fromLeft (markButton, 48);
    row.fromLeft (unmarkButton, 80);

    scene = {};
    refresh();
}

juce::String WaveformView::caption() const
{
    if (! selection.isEmpty())
        return juce::String (1000.0 * static_cast<double> (selection.length()) / monitor.sampleRateHz(), 2)
               + " ms selected";
    if (shownRepair && ! shownRepair->range.within (scene.shown).isEmpty())
        return repairText (*shownRepair, monitor.sampleRateHz());
    return monitor.history().kept().isEmpty() ? "Waiting for audio" : "";
}

void WaveformView::paint (juce::Graphics& g)
{
    const juce::ScopedTimeMeasurement stopwatch (lastPaintSeconds);
    if (view::isPaintingMargins (g, *this) || shownLanes.size() > 1)
        g.fillAll (palette::window);
    if (view::isPaintingMargins (g, *this))
        paintMargins (g);

    const auto area = view::plotAreaOf (*this);
    g.reduceClipRegion (area);
    for (const auto& lane : shownLanes)
    {
        lane.frame.paintGrid (g);
        lane.frame.paintData (g, lane.panel);
    }

    if (! scene.selection.isEmpty())
    {
        const auto span = window().spanOf (scene.selection, "", plot::Ink::response);
        const auto& frame = shownLanes.front().frame;
        const auto selected = area.toFloat().withLeft (frame.xOf (span.start)).withRight (frame.xOf (span.end));
        g.setColour (palette::text.withAlpha (0.18f));
        g.fillRect (selected.expanded (0.5f, 0.0f));
    }
    if (const auto text = caption(); text.isNotEmpty())
        view::paintTag (g, text, palette::text, area.toFloat().reduced (6.0f, 9.0f), juce::Justification::topLeft);
    if (hasKeyboardFocus (false))
    {
        g.setColour (palette::dimText.withAlpha (0.6f));
        g.drawRect (area);
    }
}

void WaveformView::paintMargins (juce::Graphics& g) const
{
    for (const auto& lane : shownLanes)
    {
        const juce::Graphics::ScopedSaveState state (g);
        if (&lane != &shownLanes.back())
            g.excludeClipRegion (
                lane.frame.area.withY (lane.frame.area.getBottom()).expanded (4.0f, 0.0f).toNearestInt());
        lane.frame.paintTickLabels (g);
        lane.frame.paintAxisNames (g, lane.panel, view::axisNameX);
    }
    plot::paintLegend (g, shownLanes.front().panel,
                       view::plotAreaOf (*this).withY (0).withHeight (view::headingHeight).toFloat());
    view::paintUnit (g, *this, window().unitsPerSample * monitor.sampleRateHz() > 2.0 ? "ms" : "s");
}
} // namespace sincere
