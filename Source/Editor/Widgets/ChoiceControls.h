#pragma once

#include "Editor/Widgets/Gesture.h"

namespace sincere
{
/// A choice from a list, captioned with the control's name.
class ChoiceField final : public juce::ComboBox
{
public:
    ChoiceField (const Parameters&, std::string_view id);
    void refresh();
    void mouseDown (const juce::MouseEvent&) override;

private:
    const Parameters& parameters;
    const Control& control;
    int shownIndex = -1;
};

/// Lit while a control has one of its values. A click selects that value, or for a switch turns it over.
class ChoiceButton final : public juce::TextButton
{
public:
    /// A switch, for a control with two values.
    ChoiceButton (const Parameters&, std::string_view id, const juce::String& caption = {});

    /// One of a row of buttons, one for each choice.
    ChoiceButton (const Parameters&, std::string_view id, int choice);

    void refresh();
    void mouseDown (const juce::MouseEvent&) override;

private:
    using TextButton::clicked;
    void clicked (const juce::ModifierKeys&) override;

    const Parameters& parameters;
    const Control& control;
    std::optional<int> ownChoice;
};

/// Every choice of a control, side by side.
class ChoiceRow final : public juce::Component
{
public:
    /// With no caption, a choice shows its own word.
    struct Choice
    {
        std::string_view word, caption = {};
    };

    /// By default they are in the control's order.
    ChoiceRow (const Parameters&, std::string_view id, std::vector<Choice> = {});
    void refresh();
    void resized() override;

private:
    juce::OwnedArray<ChoiceButton> buttons;
};

/// Side by side across `area`, with the same room around each button's text.
void layOutByText (const std::vector<juce::Component*>&, juce::Rectangle<int> area, int gap);
} // namespace sincere
