#include "Editor/Widgets/ValueControl.h"

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
namespace
{
constexpr double pixelsPerTravel = 250.0, travelPerStep = 0.01, fineShare = 0.1;
constexpr int knobCaptionHeight = 20;
constexpr float knobSweepRadians = 2.4f;

/// Where an arc or a bar starts: at zero for a control that goes both ways from there.
double originOf (const Control& control)
{
    return control.defaultValue() == 0.0 ? 0.0 : control.minimum;
}
} // namespace

class ValueControl::SpokenValue final : public juce::AccessibilityValueInterface
{
public:
    explicit SpokenValue (ValueControl& valueControl) : owner (valueControl) {}

    bool isReadOnly() const override { return false; }
    double getCurrentValue() const override { return owner.currentValue(); }
    juce::String getCurrentValueAsString() const override { return owner.valueText(); }
    void setValueAsString (const juce::String& text) override { owner.enter (text); }

    void setValue (double value) override
    {
        owner.setValue (value);
        owner.gesture.end();
    }

    AccessibleValueRange getRange() const override
    {
        const auto& control = owner.parameter.control;
        const auto next = owner.valueAtTravel (owner.travelOf (getCurrentValue()) - travelPerStep, false);
        return { { control.minimum, control.maximum }, std::max (control.step, std::abs (getCurrentValue() - next)) };
    }

private:
    ValueControl& owner;
};

ValueControl::ValueControl (const Parameters& hostParameters, std::string_view id, Shape controlShape)
    : parameters (hostParameters), parameter (hostParameters[id]), shape (controlShape), gesture (hostParameters)
{
    setComponentID (palette::fromUtf8 (id));
    setTitle (palette::fromUtf8 (parameter.control.name));
    setTooltip (palette::fromUtf8 (parameter.control.help));
    setWantsKeyboardFocus (true);
    setRepaintsOnMouseActivity (true);

    addChildComponent (typing);
    typing.setFont (palette::font());
    typing.setIndents (4, 0);
    typing.setJustification (juce::Justification::centred);
    typing.onReturnKey = typing.onFocusLost = [this] { stopTyping (true); };
    typing.onEscapeKey = [this] { stopTyping (false); };
}

void ValueControl::refresh()
{
    if (std::exchange (wasInEffect, isInEffect()) != isInEffect())
        repaint();
    if (auto text = valueText(); text != shownText)
    {
        shownText = std::move (text);
        repaint();
        if (auto* handler = getAccessibilityHandler())
            handler->notifyAccessibilityEvent (juce::AccessibilityEvent::valueChanged);
    }
}

void ValueControl::limitTravel (double smallest, double largest)
{
    const juce::Range range (parameter.toProportion (smallest), parameter.toProportion (largest));
    if (std::exchange (travelRange, range) != range)
        repaint();
}

bool ValueControl::enter (const juce::String& text)
{
    try
    {
        gesture.change ([&] (Settings& settings) { assignText (settings, text.toStdString()); });
        gesture.end();
        refresh();
        return true;
    }
    catch (const std::invalid_argument& refusal)
    {
        NoticeBoard::post (*this, palette::fromUtf8 (refusal.what()));
        return false;
    }
}

juce::String ValueControl::valueText() const
{
    return palette::fromUtf8 (parameter.control.toText (currentValue()));
}

void ValueControl::assign (Settings& settings, double value) const
{
    parameter.control.set (settings, value);
}

void ValueControl::assignText (Settings& settings, std::string_view text) const
{
    applyControlText (settings, parameter.control.id, text);
}

void ValueControl::assignDefault (Settings& settings) const
{
    parameter.control.set (settings, parameter.control.defaultValue());
}

double ValueControl::travelOf (double value) const
{
    return std::clamp ((parameter.toProportion (value) - travelRange.getStart()) / travelRange.getLength(), 0.0, 1.0);
}

double ValueControl::valueAtTravel (double travel, bool fine) const
{
    const auto& control = parameter.control;
    if (travel >= 1.0 && ! control.maximumWord.empty())
        return control.maximum;
    const auto proportion = std::lerp (travelRange.getStart(), travelRange.getEnd(), std::clamp (travel, 0.0, 1.0));
    return roundedAsTyped (control, parameter.fromProportion (proportion), fine);
}

void ValueControl::setValue (double value)
{
    gesture.change ([&] (Settings& settings) { assign (settings, value); });
    refresh();
}

void ValueControl::nudge (double steps, bool fine)
{
    if (steps == 0.0)
        return;

    // Where rounding would undo the move, it is by the smallest step instead.
    const auto from = currentValue();
    const auto moved = valueAtTravel (travelOf (from) + steps * travelPerStep * (fine ? fineShare : 1.0), fine);
    setValue ((moved - from) * steps > 0.0 ? moved : from + std::copysign (parameter.control.step, steps));
}

void ValueControl::reset()
{
    gesture.change ([this] (Settings& settings) { assignDefault (settings); });
    gesture.end();
    refresh();
}

void ValueControl::showMenu()
{
    juce::PopupMenu menu;
    menu.addItem ("Type a value",
                  [self = SafePointer (this)]
                  {
                      if (self != nullptr)
                          self->startTyping();
                  });
    menu.addItem ("Reset " + getTitle(),
                  [self = SafePointer (this)]
                  {
                      if (self != nullptr)
                          self->reset();
                  });
    showWithHostMenu (menu, *this, parameter);
}

void ValueControl::startTyping (const juce::String& firstLetters)
{
    typing.setTitle (getTitle());
    typing.setText (valueText(), false);
    typing.setVisible (true);
    typing.selectAll();
    if (firstLetters.isNotEmpty())
        typing.insertTextAtCaret (firstLetters);
    if (isShowing())
        typing.grabKeyboardFocus();
}

void ValueControl::stopTyping (bool keep)
{
    if (! typing.isVisible())
        return;
    if (keep)
        enter (typing.getText());
    typing.setVisible (false);
}

void ValueControl::focusGained (FocusChangeType cause)
{
    // After "Type a value", the window regains the keyboard from the menu, and JUCE gives it back to this.
    if (typing.isVisible() && cause == focusChangedDirectly)
        typing.grabKeyboardFocus();
    repaint();
}

void ValueControl::mouseDown (const juce::MouseEvent& event)
{
    draggedTravel.reset();
    if (event.mods.isPopupMenu())
        return showMenu();
    if (event.mods.isAltDown() || event.mods.isCommandDown())
        return reset();

    gesture.touch (parameter.control.id);
    draggedTravel = travelOf (currentValue());
    lastPointer = event.position;
}

void ValueControl::mouseDrag (const juce::MouseEvent& event)
{
    const auto moved = event.position - std::exchange (lastPointer, event.position);
    if (! draggedTravel || moved.isOrigin())
        return;

    const auto fine = event.mods.isShiftDown();
    draggedTravel =
        std::clamp (*draggedTravel + (moved.x - moved.y) * (fine ? fineShare : 1.0) / pixelsPerTravel, 0.0, 1.0);
    setValue (valueAtTravel (*draggedTravel, fine));
}

void ValueControl::mouseWheelMove (const juce::MouseEvent& event, const juce::MouseWheelDetails& wheel)
{
    nudge (notchesOf (wheel), event.mods.isShiftDown());
    gesture.endSoon();
}

bool ValueControl::keyPressed (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    constexpr std::array stepsOfKeys { 1.0, 1.0, -1.0, -1.0, 10.0, -10.0 };
    const std::array keys { Key::upKey, Key::rightKey, Key::downKey, Key::leftKey, Key::pageUpKey, Key::pageDownKey };
    const auto letter = juce::String::charToString (key.getTextCharacter());
    if (typing.isVisible())
        return false;

    if (const auto found = std::find (keys.begin(), keys.end(), key.getKeyCode()); found != keys.end())
    {
        nudge (stepsOfKeys[static_cast<std::size_t> (found - keys.begin())], key.getModifiers().isShiftDown());
        gesture.end();
    }
    else if (key == Key::deleteKey || key == Key::backspaceKey)
        reset();
    else if (key == Key::returnKey)
        startTyping();
    else if (letter.containsAnyOf ("0123456789.+-") && ! key.getModifiers().isCommandDown())
        startTyping (letter);
    else
        return false;
    return true;
}

std::unique_ptr<juce::AccessibilityHandler> ValueControl::createAccessibilityHandler()
{
    setHelpText (getTooltip());
    return std::make_unique<juce::AccessibilityHandler> (
        *this, juce::AccessibilityRole::slider,
        juce::AccessibilityActions().addAction (juce::AccessibilityActionType::showMenu, [this] { showMenu(); }),
        juce::AccessibilityHandler::Interfaces { std::make_unique<SpokenValue> (*this) });
}

void ValueControl::resized()
{
    typing.setBounds (getLocalBounds().removeFromBottom (Look::fieldHeight));
}

void ValueControl::paint (juce::Graphics& g)
{
    if (shape == Shape::knob)
        paintKnob (g);
    else
        paintField (g);
}

void ValueControl::paintKnob (juce::Graphics& g) const
{
    auto bounds = getLocalBounds().toFloat();
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    g.drawText (getTitle(), bounds.removeFromTop (knobCaptionHeight), juce::Justification::centredTop);

    const auto valueBox = bounds.removeFromBottom (Look::fieldHeight);
    Look::paintField (g, *this, valueBox);
    g.setColour (palette::text);
    g.setFont (palette::font (15.0f));
    g.drawText (valueText(), valueBox, juce::Justification::centred);

    const auto radius = std::min (bounds.getWidth(), bounds.getHeight()) / 2.0f - 5.0f;
    const auto centre = bounds.getCentre().translated (0.0f, 2.0f);
    const auto angleOf = [this] (double value)
    { return knobSweepRadians * static_cast<float> (2.0 * travelOf (value) - 1.0); };
    const auto paintArc = [&] (float from, float to, juce::Colour colour)
    {
        juce::Path arc;
        arc.addCentredArc (centre.x, centre.y, radius, radius, 0.0f, from, to, true);
        g.setColour (colour);
        g.strokePath (arc, { 3.5f, juce::PathStrokeType::curved, juce::PathStrokeType::rounded });
    };

    const auto angle = angleOf (currentValue());

    paintArc (-knobSweepRadians, knobSweepRadians, palette::outline);
    if (isInEffect())
        paintArc (angleOf (originOf (parameter.control)), angle, palette::colourOf (plot::Ink::noise));

    g.setColour (palette::field);
    g.fillEllipse (juce::Rectangle (centre, centre).expanded (radius - 8.0f));
    g.setColour (isInEffect() ? palette::text : palette::dimText);
    g.drawLine ({ centre.getPointOnCircumference (0.3f * radius, angle),
                  centre.getPointOnCircumference (radius - 10.0f, angle) },
                2.0f);
}

void ValueControl::paintField (juce::Graphics& g) const
{
    const auto bounds = getLocalBounds().toFloat();
    Look::paintField (g, *this, bounds);

    const auto track = bounds.reduced (Look::cornerRadius, 0.0f).removeFromBottom (2.0f);
    g.setColour (isInEffect() ? palette::accent.withAlpha (0.55f) : juce::Colour());
    const auto pointOf = [&] (double value, float down)
    { return track.getRelativePoint (static_cast<float> (travelOf (value)), down); };
    g.fillRect (juce::Rectangle (pointOf (originOf (parameter.control), 0.0f), pointOf (currentValue(), 1.0f))
                    .expanded (1.0f, 0.0f));

    const auto textArea = bounds.reduced (Look::fieldPadding, 0.0f);
    g.setFont (palette::font());
    g.setColour (palette::dimText);
    g.drawText (getTitle(), textArea, juce::Justification::centredLeft);
    g.setColour (palette::text);
    g.drawText (valueText(), textArea, juce::Justification::centredRight);
}

juce::String NoiseLevelField::valueText() const
{
    const auto& source = controlWithId ("noise");
    return isInEffect() ? ValueControl::valueText()
                        : palette::fromUtf8 (source.toText (source.get (parameters.settings())));
}

void NoiseLevelField::assign (Settings& settings, double value) const
{
    settings.noise = NoiseSource::level;
    settings.noiseLevelDb = value;
}

void NoiseLevelField::assignDefault (Settings& settings) const
{
    settings.noise = Settings().noise;
    settings.noiseLevelDb = Settings().noiseLevelDb;
}
} // namespace sincere
