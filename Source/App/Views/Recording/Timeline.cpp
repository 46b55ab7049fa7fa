#include "App/Views/Recording/Timeline.h"

#include "Plots/Palette.h"

namespace sincere
{
namespace
{
constexpr std::int64_t fewestVisibleFrames = 24;

/// Any closer, and the tiles' rows would show as blocks.
constexpr double leastVisibleHeight = 0.2;

/// From further out than the first, a repair that is chosen is shown in this much of its sentence.
constexpr double farthestReviewSeconds = 20.0, reviewSeconds = 8.0;
} // namespace

Timeline::Timeline (Workbench& shown) : bench (shown)
{
    setTitle ("Timeline");
    setWantsKeyboardFocus (true);
    addAndMakeVisible (picture);
    where.totalSeconds = bench.info().seconds();
    where.visibleSeconds = { 0.0, where.totalSeconds };
    where.axis = { bench.info().sampleRateHz / 2.0 };
}

void Timeline::refresh()
{
    const auto rateHz = bench.info().sampleRateHz;
    TimelineMarkings now { bench.document().edits(), bench.selection() };
    if (const auto& chosen = bench.chosenRepair())
        now.chosenRepair = timeOf (chosen->range, rateHz);
    for (const auto range : bench.preview().outdatedIn ({ 0, bench.info().frames }))
        now.outdated.push_back (timeOf (range, rateHz));
    now.showsInput = bench.player().listening().tap == Tap::input;
    now.hasFailed = ! bench.preview().failure().empty();

    if (now.chosenRepair && ! (markings.chosenRepair && overlap (*markings.chosenRepair, *now.chosenRepair)))
        followChosenRepair (*now.chosenRepair);
    if (now != markings)
        repaint();
    markings = std::move (now);
    picture.refresh();
    followCursor();
}

void Timeline::followChosenRepair (const TimeRange& repair)
{
    const auto centre = (repair.startSeconds + repair.endSeconds) / 2.0;
    const auto isFar = where.visibleSeconds.getLength() > farthestReviewSeconds;
    const auto length = isFar ? reviewSeconds : where.visibleSeconds.getLength();
    if (isFar || ! where.visibleSeconds.contains (centre))
        show (juce::Range<double>::withStartAndLength (centre - length / 2.0, length));
}

void Timeline::followCursor()
{
    // Faster than this, pages would only flicker.
    constexpr double shortestPageSeconds = 0.5;
    const auto& player = bench.player();
    const auto before = std::exchange (cursorSeconds, bench.secondsAt (player.position()));
    if (before == cursorSeconds)
        return;

    const auto visible = where.visibleSeconds;
    if (player.isPlaying() && ! player.tapOfPass() && ! drag && visible.getLength() > shortestPageSeconds
        && visible.contains (before) && ! visible.contains (cursorSeconds))
        show (visible.movedToStartAt (cursorSeconds));

    for (const auto seconds : { before, cursorSeconds })
    {
        repaint (
            where.ruler.getUnion (where.lanes()).withX (juce::roundToInt (where.xOf (seconds)) - 6).withWidth (13));
        repaint (where.overview.withX (juce::roundToInt (where.overviewXOf (seconds)) - 1).withWidth (3));
    }
}

void Timeline::show (juce::Range<double> seconds)
{
    const auto length = std::max (seconds.getLength(), bench.secondsAt (fewestVisibleFrames));
    seconds = juce::Range (0.0, where.totalSeconds).constrainRange (seconds.withLength (length));
    if (std::exchange (where.visibleSeconds, seconds) == seconds)
        return;
    where.layOut (getLocalBounds());
    picture.repaint();
}

void Timeline::zoomAbout (float x, double factor)
{
    const auto visible = where.visibleSeconds;
    const auto length = std::max (visible.getLength() / factor, bench.secondsAt (fewestVisibleFrames));
    const auto anchor = where.secondsAt (x);
    show (juce::Range<double>::withStartAndLength (
        anchor - (anchor - visible.getStart()) * length / visible.getLength(), length));
}

void Timeline::zoomBy (double factor)
{
    // A cursor before a chosen repair or a selection stands for that.
    const auto subject = markings.selection           ? markings.selection
                         : bench.player().isPlaying() ? std::nullopt
                                                      : markings.chosenRepair;
    const auto anchor = subject ? (subject->startSeconds + subject->endSeconds) / 2.0 : cursorSeconds;
    zoomAbout (where.visibleSeconds.contains (anchor) ? where.xOf (anchor) : where.ruler.toFloat().getCentreX(),
               factor);
}

void Timeline::fit()
{
    const auto before = where.visibleSeconds;
    if (const auto& selection = bench.selection())
    {
        const juce::Range seconds (selection->startSeconds, selection->endSeconds);
        show (seconds.expanded (seconds.getLength() / 10.0));
    }
    if (where.visibleSeconds == before)
    {
        show ({ 0.0, where.totalSeconds });
        showHeights ({ 0.0, 1.0 });
    }
}

void Timeline::showHeights (juce::Range<double> heights)
{
    where.visibleHeights = juce::Range (0.0, 1.0).constrainRange (heights);
    picture.repaint();
}

void Timeline::wheelFrequencies (float y, double factor, double scrolledShare)
{
    const auto visible = where.visibleHeights;
    const auto length = std::clamp (visible.getLength() / factor, leastVisibleHeight, 1.0);
    const auto anchor = where.heightAt (y);
    showHeights (juce::Range<double>::withStartAndLength (
        anchor - (anchor - visible.getStart()) * length / visible.getLength() + scrolledShare * length, length));
}

void Timeline::extendSelectionToCursor (bool movesStart)
{
    TimeRange range { 0.0, where.totalSeconds };
    if (const auto& selection = bench.selection())
        range = *selection;
    (movesStart ? range.startSeconds : range.endSeconds) = cursorSeconds;
    if (range.endSeconds <= range.startSeconds)
        range = movesStart ? TimeRange { cursorSeconds, where.totalSeconds } : TimeRange { 0.0, cursorSeconds };
    bench.select (range);
}

bool Timeline::handleKey (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    const auto moveCursorTo = [this] (double seconds)
    {
        bench.moveCursor (seconds);
        if (! where.visibleSeconds.contains (seconds))
            show (where.visibleSeconds.movedToStartAt (seconds - where.visibleSeconds.getLength() / 2.0));
    };

    if (key == Key::leftKey || key == Key::rightKey)
        moveCursorTo (cursorSeconds + (key == Key::leftKey ? -0.05 : 0.05) * where.visibleSeconds.getLength());
    else if (key == Key::homeKey || key == Key::endKey)
        moveCursorTo (key == Key::homeKey ? 0.0 : where.totalSeconds);
    else if (key == Key::pageUpKey || key == Key::pageDownKey)
        scrollBy (key == Key::pageUpKey ? -0.9 : 0.9);
    else if (key.getTextCharacter() == '[' || key.getTextCharacter() == ']')
        extendSelectionToCursor (key.getTextCharacter() == '[');
    else if (key == Key ('a', juce::ModifierKeys::commandModifier, 0))
        bench.select (TimeRange { 0.0, where.totalSeconds });
    else if (key == Key::escapeKey)
        bench.select (std::nullopt);
    else
        return false;
    return true;
}

juce::Rectangle<int> Timeline::readoutArea() const
{
    return where.spectrogram.reduced (4).removeFromTop (20).removeFromRight (170);
}

void Timeline::showReadout (const juce::String& words)
{
    if (std::exchange (readout, words) != words)
        repaint (readoutArea());
}

void Timeline::paintOverChildren (juce::Graphics& g)
{
    markings.paint (g, where);

    g.setColour (palette::text);
    g.fillRect (where.overview.withX (juce::roundToInt (where.overviewXOf (cursorSeconds))).withWidth (1));
    if (where.visibleSeconds.expanded (1e-9).contains (cursorSeconds))
    {
        const auto x = std::round (where.xOf (cursorSeconds)), y = static_cast<float> (where.ruler.getBottom());
        juce::Path head;
        head.addTriangle (x - 4.5f, y - 7.0f, x + 5.5f, y - 7.0f, x + 0.5f, y);
        g.fillPath (head);
        g.fillRect (where.lanes().toFloat().withX (x).withWidth (1.0f));
    }

    if (readout.isNotEmpty())
    {
        g.setColour (palette::well.withAlpha (0.75f));
        g.fillRoundedRectangle (readoutArea().toFloat(), 3.0f);
        g.setColour (palette::text);
        g.setFont (palette::font (13.0f));
        g.drawText (readout, readoutArea(), juce::Justification::centred);
    }
}

void Timeline::resized()
{
    where.layOut (getLocalBounds());
    picture.setBounds (getLocalBounds());
}
} // namespace sincere
