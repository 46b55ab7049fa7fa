#include "App/Views/Recording/Timeline.h"

#include "Bounce/Findings.h"
#include "Editor/Widgets/Gesture.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
constexpr float grabPixels = 5.0f;

/// A drag in the spectrogram that is flatter than this selects every frequency.
constexpr int flattestBoxPixels = 10;

constexpr double zoomPerNotch = 1.4, scrollPerNotch = 0.1, brighteningPerNotchDb = 5.0;
} // namespace

std::optional<Timeline::Drag> Timeline::dragOfEdge (juce::Point<float> point) const
{
    const auto& selection = bench.selection();
    if (! selection || ! where.boxOf (*selection).expanded (grabPixels).contains (point))
        return std::nullopt;

    const auto box = where.boxOf (*selection);
    const auto isNear = [] (float position, float first, float second)
    { return std::min (std::abs (position - first), std::abs (position - second)) <= grabPixels; };

    Drag edge { point.x < box.getCentreX() ? selection->endSeconds : selection->startSeconds };
    edge.movesTime = isNear (point.x, box.getX(), box.getRight());
    edge.kept = *selection;
    if (selection->band && isNear (point.y, box.getY(), box.getBottom()))
        edge.anchorHz = point.y < box.getCentreY() ? selection->band->lowHz : selection->band->highHz;
    return edge.movesTime || edge.anchorHz ? std::optional (edge) : std::nullopt;
}

void Timeline::mouseMove (const juce::MouseEvent& event)
{
    using Cursor = juce::MouseCursor;
    const auto point = event.getPosition();
    if (const auto edge = dragOfEdge (event.position))
        setMouseCursor (edge->movesTime ? Cursor::LeftRightResizeCursor : Cursor::UpDownResizeCursor);
    else
        setMouseCursor (where.spectrogram.contains (point) ? Cursor::CrosshairCursor
                        : where.waveform.contains (point)  ? Cursor::IBeamCursor
                                                           : Cursor::NormalCursor);
    showReadout (where.spectrogram.contains (point) ? dotted (
                     { clockText (where.secondsAt (event.position.x)), hertzText (where.hzAt (event.position.y)) })
                                                    : juce::String());
}

void Timeline::mouseDown (const juce::MouseEvent& event)
{
    const auto point = event.getPosition();
    drag = dragOfEdge (event.position);
    if (where.overview.contains (point))
        mouseDrag (event);
    else if (where.flags.contains (point) && ! drag)
        chooseFlagNear (event.position.x);
    else if (where.ruler.getUnion (where.lanes()).expanded (TimelineGeometry::gutterWidth / 4, 0).contains (point)
             && ! drag)
        drag =
            Drag { where.secondsAt (event.position.x),
                   where.spectrogram.contains (point) ? std::optional (where.hzAt (event.position.y)) : std::nullopt };
}

void Timeline::chooseFlagNear (float x)
{
    const auto near = bench.framesOf ({ where.secondsAt (x - grabPixels), where.secondsAt (x + grabPixels) });
    const ListedRepair* leastSure = nullptr;
    for (const auto& repair : bench.repairs())
        if (repair.range.start <= near.end && repair.range.end >= near.start
            && (leastSure == nullptr || repair.isLessSureThan (*leastSure)))
            leastSure = &repair;
    if (leastSure != nullptr)
        bench.chooseRepair (*leastSure);
}

void Timeline::mouseDrag (const juce::MouseEvent& event)
{
    if (where.overview.contains (event.getMouseDownPosition()))
    {
        const auto centre = where.totalSeconds * (event.x - where.overview.getX()) / where.overview.getWidth();
        return show (where.visibleSeconds.movedToStartAt (centre - where.visibleSeconds.getLength() / 2.0));
    }
    if (! drag || ! event.mouseWasDraggedSinceMouseDown())
        return;

    // Past either end, the view follows.
    if (const auto beyond = event.x - std::clamp (event.x, where.ruler.getX(), where.ruler.getRight()); beyond != 0)
        scrollBy (0.2 * beyond / where.ruler.getWidth());

    auto range = drag->kept;
    const auto seconds = where.secondsAt (event.position.x), hz = where.hzAt (event.position.y);
    if (drag->movesTime)
        std::tie (range.startSeconds, range.endSeconds) = std::minmax (drag->anchorSeconds, seconds);
    if (drag->anchorHz && std::abs (where.yOf (hz) - where.yOf (*drag->anchorHz)) >= flattestBoxPixels)
        range.band = { std::min (*drag->anchorHz, hz), std::max (*drag->anchorHz, hz) };
    bench.select (range);
    mouseMove (event);
}

void Timeline::mouseUp (const juce::MouseEvent& event)
{
    if (! std::exchange (drag, std::nullopt) || event.getNumberOfClicks() > 1)
        return;
    if (! event.mouseWasDraggedSinceMouseDown())
        bench.select (std::nullopt);
    const auto& selection = bench.selection();
    bench.moveCursor (selection ? selection->startSeconds : where.secondsAt (event.position.x));
}

void Timeline::mouseDoubleClick (const juce::MouseEvent& event)
{
    // The smallest kinds come last, and so win.
    for (const auto* ranges : { &markings.edits.processed, &markings.edits.protectedRanges, &markings.edits.marked })
        for (const auto& range : *ranges)
            if (where.boxOf (range).expanded (grabPixels).contains (event.position))
                bench.select (range);
}

void Timeline::mouseWheelMove (const juce::MouseEvent& event, const juce::MouseWheelDetails& wheel)
{
    const auto notches = notchesOf (wheel);
    if (where.key.contains (event.getPosition()))
        picture.brighten (brighteningPerNotchDb * notches);
    else if (where.frequencyScale().contains (event.getPosition()))
        wheelFrequencies (event.position.y, event.mods.isShiftDown() ? 1.0 : std::pow (zoomPerNotch, notches),
                          event.mods.isShiftDown() ? scrollPerNotch * notches : 0.0);
    else if (event.mods.isShiftDown() || std::abs (wheel.deltaX) > std::abs (wheel.deltaY))
        scrollBy (-scrollPerNotch * notches);
    else
        zoomAbout (event.position.x, std::pow (zoomPerNotch, notches));
}

juce::String Timeline::getTooltip()
{
    const auto point = getMouseXYRelative();
    if (where.key.contains (point))
        return "Levels, in dBFS of white noise. Turn the wheel here to see fainter or louder sounds.";
    if (where.frequencyScale().contains (point))
        return "Turn the wheel here to zoom in frequency, or with Shift to scroll. Fit shows all again.";
    if (where.flags.contains (point))
        return "Repairs. A longer flag is less sure; click one to review it.";
    return {};
}
} // namespace sincere
