#include "Editor/Widgets/ChoiceControls.h"

#include "Editor/Widgets/Words.h"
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

ChoiceButton::ChoiceButton (const Parameters& hostParameters, std::string_view id, const juce::String& caption)
    : parameters (hostParameters), control (controlWithId (id))
{
    setComponentID (palette::fromUtf8 (id));
    setButtonText (caption.isEmpty() ? palette::fromUtf8 (control.name) : caption);
    setTooltip (palette::fromUtf8 (control.help));
    setToggleable (true);
}

ChoiceButton::ChoiceButton (const Parameters& hostParameters, std::string_view id, int choice)
    : ChoiceButton (hostParameters, id)
{
    const auto word = palette::fromUtf8 (control.choices[static_cast<std::size_t> (choice)]);
    ownChoice = choice;
    setComponentID (getComponentID() + " " + word);
    setButtonText (capitalised (word));
}

void ChoiceButton::refresh()
{
    setToggleState (juce::roundToInt (control.get (parameters.settings())) == ownChoice.value_or (1),
                    juce::dontSendNotification);
}

void ChoiceButton::mouseDown (const juce::MouseEvent& event)
{
    if (event.mods.isPopupMenu())
        showResetMenu (*this, parameters[control.id]);
    else
        TextButton::mouseDown (event);
}

void ChoiceButton::clicked (const juce::ModifierKeys& modifiers)
{
    if (! modifiers.isPopupMenu())
        Gesture (parameters)
            .change ([this] (Settings& settings)
                     { control.set (settings, ownChoice ? *ownChoice : 1.0 - control.get (settings)); });
    refresh();
}

ChoiceRow::ChoiceRow (const Parameters& parameters, std::string_view id, std::vector<Choice> choices)
{
    const auto& control = controlWithId (id);
    setComponentID (palette::fromUtf8 (id));
    setTitle (palette::fromUtf8 (control.name));
    setFocusContainerType (FocusContainerType::focusContainer);
    if (choices.empty())
        for (const auto word : control.choices)
            choices.push_back ({ word });

    for (const auto& [word, caption] : choices)
    {
        const auto index = std::find (control.choices.begin(), control.choices.end(), word) - control.choices.begin();
        auto* button = buttons.add (std::make_unique<ChoiceButton> (parameters, id, static_cast<int> (index)));
        if (! caption.empty())
            button->setButtonText (palette::fromUtf8 (caption));
        addAndMakeVisible (button);
    }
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
        const auto text = button != nullptr                                            ? button->getButtonText()
                          : dynamic_cast<const juce::ComboBox*> (component) != nullptr ? component->getName()
                                                                                       : "";
        return juce::roundToInt (palette::widthOf (text, palette::font()));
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
