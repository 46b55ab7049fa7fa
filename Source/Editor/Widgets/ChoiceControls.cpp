#include "Editor/Widgets/ChoiceControls.h"

#include "Plots/Palette.h"

namespace sincere
{
ChoiceField::ChoiceField (const Parameters& hostParameters, std::string_view id)
    : parameters (hostParameters), control (controlWithId (id))
{
    setComponentID (palette::fromUtf8 (id));
    setName (palette::fromUtf8 (control.name));
    setTitle (getName());
    setTooltip (palette::fromUtf8 (control.help));
    for (const auto choice : control.choices)
        addItem (palette::fromUtf8 (choice), getNumItems() + 1);
    onChange = [this]
    { Gesture (parameters).change ([this] (Settings& settings) { control.set (settings, getSelectedItemIndex()); }); };
}

void ChoiceField::refresh()
{
    // Only when the parameter moves, because the user's own choice reaches it a moment after it shows here.
    const auto index = juce::roundToInt (control.get (parameters.settings()));
    if (std::exchange (shownIndex, index) != index)
        setSelectedItemIndex (index, juce::dontSendNotification);
}

void ChoiceField::mouseDown (const juce::MouseEvent& event)
{
    if (event.mods.isPopupMenu())
        showResetMenu (*this, parameters[control.id]);
    else
        ComboBox::mouseDown (event);
}

ChoiceButton::ChoiceButton (const Parameters& parameters, std::string_view id, const juce::String& caption)
    : parameter (parameters[id])
{
    setComponentID (palette::fromUtf8 (id));
    setButtonText (caption.isEmpty() ? palette::fromUtf8 (parameter.control.name) : caption);
    setTooltip (palette::fromUtf8 (parameter.control.help));
    setToggleable (true);
}

ChoiceButton::ChoiceButton (const Parameters& parameters, std::string_view id, int choice)
    : ChoiceButton (parameters, id)
{
    const auto word = palette::fromUtf8 (parameter.control.choices[static_cast<std::size_t> (choice)]);
    ownChoice = choice;
    setComponentID (getComponentID() + " " + word);
    setButtonText (word.substring (0, 1).toUpperCase() + word.substring (1));
}

void ChoiceButton::refresh()
{
    setToggleState (juce::roundToInt (parameter.value()) == ownChoice.value_or (1), juce::dontSendNotification);
}

void ChoiceButton::mouseDown (const juce::MouseEvent& event)
{
    if (event.mods.isPopupMenu())
        showResetMenu (*this, parameter);
    else
        TextButton::mouseDown (event);
}

void ChoiceButton::clicked (const juce::ModifierKeys& modifiers)
{
    if (! modifiers.isPopupMenu())
        parameter.setAsGesture (ownChoice ? *ownChoice : 1.0 - parameter.value());
    refresh();
}

ChoiceRow::ChoiceRow (const Parameters& parameters, std::string_view id)
{
    const auto& control = controlWithId (id);
    setComponentID (palette::fromUtf8 (id));
    setTitle (palette::fromUtf8 (control.name));
    setFocusContainerType (FocusContainerType::focusContainer);
    for (int choice = 0; choice < static_cast<int> (control.choices.size()); ++choice)
        addAndMakeVisible (buttons.add (std::make_unique<ChoiceButton> (parameters, id, choice)));
}

void ChoiceRow::refresh()
{
    for (auto* button : buttons)
        button->refresh();
}

void ChoiceRow::resized()
{
    layOutByText ({ buttons.begin(), buttons.end() }, getLocalBounds(), 2);
}

void layOutByText (const std::vector<juce::Component*>& row, juce::Rectangle<int> area, int gap)
{
    const auto textWidth = [] (const juce::Component* component)
    {
        const auto* button = dynamic_cast<const juce::Button*> (component);
        return button != nullptr ? juce::roundToInt (palette::widthOf (button->getButtonText(), palette::font())) : 0;
    };

    auto spare = area.getWidth() + gap, left = static_cast<int> (row.size());
    for (const auto* component : row)
        spare -= textWidth (component) + gap;

    for (auto* component : row)
    {
        const auto share = spare / left--;
        spare -= share;
        component->setBounds (area.removeFromLeft (textWidth (component) + share));
        area.removeFromLeft (gap);
    }
}
} // namespace sincere
