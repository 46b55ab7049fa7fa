#include "Editor/Views/WaveformView.h"
#include "Editor/Widgets/Gesture.h"
#include "Editor/Widgets/NoticeBoard.h"
#include "Engine/Repair/Schedule/RepairPlan.h"

namespace sincere
{
namespace
{
constexpr double fewestSamplesShown = 24.0;
}

void WaveformView::setFrozen (bool shouldFreeze)
{
    if (shouldFreeze && ! monitor.isFrozen())
        frozenEnd = monitor.history().kept().end;
    if (! shouldFreeze && shownRepair)
        spanSeconds = liveSpanSeconds;
    monitor.setFrozen (shouldFreeze);
}

void WaveformView::zoom (double factor, double aroundProportion)
{
    const auto rateHz = monitor.sampleRateHz();
    const auto before = spanSeconds;
    spanSeconds = std::clamp (spanSeconds * factor, fewestSamplesShown / rateHz, monitor.history().capacity() / rateHz);
    if (monitor.isFrozen())
        pan ((1.0 - aroundProportion) * (spanSeconds - before) / spanSeconds);
}

void WaveformView::pan (double widths)
{
    setFrozen (true);
    const auto kept = monitor.history().kept();
    const auto length = shownRange().length();
    frozenEnd += std::llround (widths * static_cast<double> (length));
    frozenEnd = std::min (std::max (frozenEnd, kept.start + length), kept.end);
}

void WaveformView::showRepair (bool forwards)
{
    const auto shown = shownRange();
    const auto orderOf = [] (const RepairEvent& repair) { return std::pair (repair.range.start, repair.channel); };
    const auto isOnShow = shownRepair && ! shownRepair->range.within (shown).isEmpty();
    const auto from = isOnShow ? orderOf (*shownRepair) : std::pair (forwards ? shown.start : shown.end, -1);
    const auto precedes = [forwards] (auto first, auto second) { return forwards ? first < second : second < first; };

    std::optional<RepairEvent> nearest;
    for (const auto& repair : monitor.history().repairs())
        if (precedes (from, orderOf (repair)) && (! nearest || precedes (orderOf (repair), orderOf (*nearest))))
            nearest = repair;
    if (! nearest)
        return NoticeBoard::post (*this, forwards ? "There is no later repair." : "There is no earlier repair.");

    setFrozen (true);
    shownRepair = nearest;
    selection = {};
    channel = nearest->channel;
    spanSeconds = std::max (0.004, 4.0 * static_cast<double> (nearest->range.length()) / monitor.sampleRateHz());
    frozenEnd = std::midpoint (nearest->range.start, nearest->range.end) + shownRange().length() / 2;
    zoom (1.0, 0.5);
    scene = {};
    if (auto* handler = getAccessibilityHandler(); handler != nullptr)
    {
        refresh();
        juce::AccessibilityHandler::postAnnouncement (caption(),
                                                      juce::AccessibilityHandler::AnnouncementPriority::medium);
    }
}

void WaveformView::extendSelection (int direction)
{
    setFrozen (true);
    const auto shown = shownRange();
    const auto step = std::max<std::int64_t> (1, shown.length() / 50);
    if (selection.isEmpty())
        selection.start = selection.end = std::midpoint (shown.start, shown.end);
    (direction < 0 ? selection.start : selection.end) += direction * step;
    selection = selection.within (monitor.history().kept());
}

bool WaveformView::selectionIsMarked() const
{
    return std::any_of (scene.marks.begin(), scene.marks.end(),
                        [this] (SampleRange range) { return ! range.within (selection).isEmpty(); });
}

void WaveformView::mark()
{
    if (selection.isEmpty())
        return;

    // The marks that it touches join it, and a gap that is too long is faded, not repaired.
    auto gap = selection;
    for (const auto range : scene.marks)
        if (range.start <= selection.end && selection.start <= range.end)
            gap = { std::min (gap.start, range.start), std::max (gap.end, range.end) };

    if (const auto longest = RepairPlan (processor.timing(), 1).longestGapSamples; gap.length() > longest)
        return NoticeBoard::post (*this,
                                  "Too long to repair. Zoom in and select up to "
                                      + juce::String (static_cast<int> (1000.0 * longest / monitor.sampleRateHz()))
                                      + " ms, with any marks that it touches.");

    const auto ranges = timeRangesOf (monitor.history(), selection, monitor.sampleRateHz());
    for (const auto range : ranges)
        processor.document().mark (range);
    NoticeBoard::post (*this, ranges.empty()
                                  ? "This audio was not played from a timeline, so it has no next pass to repair."
                                  : "Marked. Play it again to hear it repaired.");
}

void WaveformView::unmark()
{
    auto ranges = timeRangesOf (monitor.history(), selection, monitor.sampleRateHz());
    if (const auto marked = processor.document().markedRanges(); selection.isEmpty() && ! marked.empty())
        ranges = { { marked.front().startSeconds, marked.back().endSeconds } };
    for (const auto range : ranges)
        processor.document().unmark (range);
}

std::int64_t WaveformView::positionAt (float x) const
{
    const auto shown = shownRange();
    const auto area = view::plotAreaOf (*this).toFloat();
    const auto proportion = std::clamp ((x - area.getX()) / area.getWidth(), 0.0f, 1.0f);
    return shown.start + static_cast<std::int64_t> (std::ceil (proportion * static_cast<double> (shown.length())));
}

void WaveformView::mouseDown (const juce::MouseEvent& event)
{
    if (! view::plotAreaOf (*this).contains (event.getPosition()))
        return;

    // A click on a mark, however thin, selects it.
    setFrozen (true);
    selectionAnchor = positionAt (event.position.x);
    selection = {};
    const SampleRange nearby { positionAt (event.position.x - 3.0f), positionAt (event.position.x + 3.0f) + 1 };
    for (const auto range : scene.marks)
        if (! range.within (nearby).isEmpty())
            selection = range;
}

void WaveformView::mouseDrag (const juce::MouseEvent& event)
{
    if (! event.mouseWasDraggedSinceMouseDown() || ! view::plotAreaOf (*this).contains (event.getMouseDownPosition()))
        return;

    const auto position = positionAt (event.position.x);
    selection = monitor.history().kept().within (
        { std::min (selectionAnchor, position), std::max (selectionAnchor, position) });
}

void WaveformView::mouseWheelMove (const juce::MouseEvent& event, const juce::MouseWheelDetails& wheel)
{
    const auto area = view::plotAreaOf (*this).toFloat();
    if (event.mods.isShiftDown() || std::abs (wheel.deltaX) > std::abs (wheel.deltaY))
        pan (-0.1 * notchesOf (wheel));
    else
        zoom (std::pow (1.5, -notchesOf (wheel)),
              std::clamp ((event.position.x - area.getX()) / area.getWidth(), 0.0f, 1.0f));
}

bool WaveformView::keyPressed (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    const auto letter =
        key.getModifiers().isCommandDown() ? 0 : juce::CharacterFunctions::toLowerCase (key.getTextCharacter());
    const auto direction = key.isKeyCode (Key::leftKey) ? -1 : key.isKeyCode (Key::rightKey) ? 1 : 0;

    if (direction != 0 && key.getModifiers().isShiftDown())
        extendSelection (direction);
    else if (direction != 0)
        pan (0.1 * direction);
    else if (letter == 'f')
        setFrozen (! monitor.isFrozen());
    else if (letter == '+' || letter == '=' || letter == '-')
        zoom (letter == '-' ? 2.0 : 0.5, 0.5);
    else if (letter == '[' || letter == ']')
        showRepair (letter == ']');
    else if (key == Key::returnKey)
        mark();
    else if ((key == Key::deleteKey || key == Key::backspaceKey) && ! selection.isEmpty())
        unmark();
    else if (key == Key::escapeKey && ! selection.isEmpty())
        selection = {};
    else
        return false;
    return true;
}
} // namespace sincere
