#include "Editor/Views/SpectrumView.h"

namespace sincere
{
namespace
{
constexpr float grabPixels = 8.0f, fineDragShare = 0.1f;
constexpr double widthPerNotch = 1.12;
} // namespace

SpectrumView::Part SpectrumView::partAt (juce::Point<float> position) const
{
    if (! plotFrame.area.expanded (grabPixels, 0.0f).contains (position))
        return Part::none;

    // Inside a narrow band the edges give way, so that its middle can still be taken.
    const auto low = edgeX (Part::lowEdge), high = edgeX (Part::highEdge);
    const auto inside = std::min (grabPixels, (high - low) / 2.0f - grabPixels / 2.0f);
    if (position.x >= high - inside && position.x <= high - inside + 2.0f * grabPixels)
        return Part::highEdge;
    if (position.x <= low + inside && position.x >= low + inside - 2.0f * grabPixels)
        return Part::lowEdge;
    if (std::abs (position.y - noiseY (position.x)) <= grabPixels)
        return Part::noise;
    return position.x > low + inside && position.x < high - inside ? Part::band : Part::none;
}

void SpectrumView::hover (Part part)
{
    using Cursor = juce::MouseCursor;
    hovered = part;
    setMouseCursor (part == Part::none    ? Cursor::NormalCursor
                    : part == Part::noise ? Cursor::UpDownResizeCursor
                    : part != Part::band  ? Cursor::LeftRightResizeCursor
                    : geometry.isFull()   ? Cursor::CrosshairCursor
                                          : Cursor::DraggingHandCursor);
    repaint (view::plotAreaOf (*this));
}

void SpectrumView::mouseMove (const juce::MouseEvent& event)
{
    pointer = plotFrame.area.contains (event.position) ? std::optional (event.position) : std::nullopt;
    hover (partAt (event.position));
}

void SpectrumView::mouseExit (const juce::MouseEvent&)
{
    pointer.reset();
    hover (Part::none);
}

void SpectrumView::mouseDown (const juce::MouseEvent& event)
{
    hover (partAt (event.position));
    if (hovered == Part::none)
        return;

    const auto id = hovered == Part::noise ? "noise-level" : hovered == Part::band ? geometry.centreId() : "bandwidth";
    if (event.mods.isPopupMenu())
        return showResetMenu (*this, processor.parameters()[hovered == Part::noise ? "noise" : id]);

    const auto held = hovered == Part::noise  ? event.position.withY (noiseY (event.position.x))
                      : hovered == Part::band ? event.position
                                              : event.position.withX (edgeX (hovered));
    drag = { geometry, held, event.position, held };
    pointer.reset();
    gesture.touch (id);
}

void SpectrumView::mouseDrag (const juce::MouseEvent& event)
{
    if (! drag || ! event.mouseWasDraggedSinceMouseDown())
        return;

    drag->target += (event.position - std::exchange (drag->pointer, event.position))
                    * (event.mods.isShiftDown() ? fineDragShare : 1.0f);
    gesture.change ([&] (Settings& edited) { applyDrag (edited, *drag, event.mods); });
}

void SpectrumView::applyDrag (Settings& edited, const Drag& held, juce::ModifierKeys modifiers) const
{
    const auto fine = modifiers.isShiftDown();
    const auto fromHz = plotFrame.valueAtX (held.origin.x), toHz = plotFrame.valueAtX (held.target.x);
    if (hovered == Part::noise)
    {
        edited.noise = NoiseSource::level;
        edited.noiseLevelDb = roundedAsTyped (controlWithId ("noise-level"), plotFrame.valueAtY (held.target.y), fine);
    }
    else if (hovered != Part::band)
    {
        held.start.moveEdge (edited, hovered == Part::highEdge, toHz, modifiers.isAltDown(), fine);
    }
    else if (held.start.isFull())
    {
        const auto rounded = [fine] (double frequencyHz)
        { return roundedAsTyped (controlWithId ("carrier"), frequencyHz, fine); };
        held.start.setEdges (edited, { rounded (std::min (fromHz, toHz)), rounded (std::max (fromHz, toHz)) });
    }
    else
    {
        held.start.moveCentre (edited, toHz - fromHz, fine);
    }
}

void SpectrumView::mouseUp (const juce::MouseEvent&)
{
    drag.reset();
    gesture.end();
}

void SpectrumView::mouseWheelMove (const juce::MouseEvent& event, const juce::MouseWheelDetails& wheel)
{
    if (drag)
        return;

    // The usual rounding would swallow a trackpad's small moves.
    const auto notches = notchesOf (wheel) * (event.mods.isShiftDown() ? fineDragShare : 1.0);
    gesture.change (
        [&] (Settings& edited) {
            BandGeometry (edited, timing)
                .scaleWidth (edited, std::pow (widthPerNotch, notches), std::abs (notches) < 0.2);
        });
    gesture.endSoon();
}

juce::String SpectrumView::getTooltip()
{
    if (drag || hovered == Part::none)
        return {};
    if (hovered == Part::noise)
        return "Drag up or down to set the level of the hiss to remove.";
    if (geometry.isHighPass())
        return hovered == Part::highEdge ? "Drag inwards to cut the highs too." : "Drag to move the low cut.";
    if (hovered != Part::band)
        return settings.isRadio() ? "Drag to set the bandwidth."
                                  : "Drag this edge. Hold Alt to keep the carrier where it is.";
    return geometry.isFull() ? "Drag across the frequencies to keep, or drag an edge inwards."
                             : "Drag to move the carrier. The wheel changes the bandwidth.";
}
} // namespace sincere
