#pragma once

#include "Plots/Palette.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// How the editor and the app draw JUCE's buttons, boxes, menus and tooltips.
/// A ComboBox that has a name shows it as a caption, to the left of its value.
class Look final : public juce::LookAndFeel_V4
{
public:
    Look();

    static constexpr float cornerRadius = 4.0f;
    static constexpr int fieldHeight = 24, fieldPadding = 8;

    /// The background of anything that can be clicked, lighter under the mouse and outlined when it has the focus.
    static void paintField (juce::Graphics&, const juce::Component&, juce::Rectangle<float>);

    juce::Typeface::Ptr getTypefaceForFont (const juce::Font&) override;
    juce::Font getTextButtonFont (juce::TextButton&, int) override { return palette::font(); }
    juce::Font getComboBoxFont (juce::ComboBox&) override { return palette::font(); }
    juce::Font getLabelFont (juce::Label&) override { return palette::font(); }
    juce::Font getPopupMenuFont() override { return palette::font (15.0f); }

    void drawButtonBackground (juce::Graphics&, juce::Button&, const juce::Colour&, bool isOver, bool isDown) override;
    void drawButtonText (juce::Graphics&, juce::TextButton&, bool isOver, bool isDown) override;

    void drawComboBox (juce::Graphics&, int width, int height, bool isDown, int, int, int, int,
                       juce::ComboBox&) override;
    void positionComboBoxText (juce::ComboBox&, juce::Label&) override;

    void drawPopupMenuBackground (juce::Graphics&, int width, int height) override;
    void drawPopupMenuSectionHeader (juce::Graphics&, const juce::Rectangle<int>&, const juce::String&) override;

    juce::Rectangle<int> getTooltipBounds (const juce::String&, juce::Point<int> pointer,
                                           juce::Rectangle<int> parentArea) override;
    void drawTooltip (juce::Graphics&, const juce::String&, int width, int height) override;

    void drawCornerResizer (juce::Graphics&, int width, int height, bool isOver, bool isDragging) override;
};

inline void setLit (juce::Button& button, bool isLit)
{
    button.setToggleable (true);
    button.setToggleState (isLit, juce::dontSendNotification);
}

/// A button that shows an outline drawn on a 16 by 16 grid instead of its name.
class IconButton final : public juce::Button
{
public:
    // clang-format off
    enum class Icon { previous, next, undo, redo, minus, plus };
    // clang-format on

    IconButton (Icon, const juce::String& name, const juce::String& tooltip);

private:
    void paintButton (juce::Graphics&, bool isOver, bool isDown) override;

    juce::Path outline;
};
} // namespace sincere
