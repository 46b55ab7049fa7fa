#include "Editor/Widgets/Look.h"

namespace sincere
{
namespace
{
constexpr int tooltipPadding = 9, comboArrowWidth = 18;

juce::TextLayout tooltipLayout (const juce::String& text)
{
    juce::AttributedString words;
    words.append (text, palette::font(), palette::text);
    words.setLineSpacing (2.0f);
    juce::TextLayout layout;
    layout.createLayout (words, 320.0f);
    return layout;
}

juce::PathStrokeType iconStroke()
{
    return { 1.4f, juce::PathStrokeType::curved, juce::PathStrokeType::rounded };
}

juce::Path outlineOf (IconButton::Icon icon)
{
    constexpr std::array outlines { "M10 3.5 L5.5 8 L10 12.5",
                                    "M6 3.5 L10.5 8 L6 12.5",
                                    "M5.5 3 L2.5 6 L5.5 9 M2.5 6 L10 6 C14.5 6 14.5 13 10 13 L7 13",
                                    "M10.5 3 L13.5 6 L10.5 9 M13.5 6 L6 6 C1.5 6 1.5 13 6 13 L9 13",
                                    "M3.5 8 L12.5 8",
                                    "M3.5 8 L12.5 8 M8 3.5 L8 12.5" };
    return juce::Drawable::parseSVGPath (outlines[static_cast<std::size_t> (icon)]);
}

juce::Colour buttonInk (const juce::Button& button)
{
    if (! button.isEnabled())
        return palette::dimText.withAlpha (0.45f);
    return button.getToggleState() ? palette::well : palette::text;
}
} // namespace

Look::Look()
    : LookAndFeel_V4 ({ palette::window, palette::field, palette::field, palette::outline, palette::text,
                        palette::accent, palette::well, palette::accent, palette::text })
{
    setColour (juce::TextButton::buttonOnColourId, palette::accent);
    setColour (juce::TextEditor::backgroundColourId, palette::well);
    setColour (juce::TextEditor::focusedOutlineColourId, palette::accent);
    setColour (juce::TextEditor::highlightedTextColourId, palette::text);
}

void Look::paintField (juce::Graphics& g, const juce::Component& component, juce::Rectangle<float> bounds)
{
    g.setColour (component.isEnabled() && component.isMouseOverOrDragging (true) ? palette::outline : palette::field);
    g.fillRoundedRectangle (bounds, cornerRadius);
    if (component.hasKeyboardFocus (true))
    {
        g.setColour (palette::dimText);
        g.drawRoundedRectangle (bounds.reduced (0.5f), cornerRadius, 1.0f);
    }
}

juce::Typeface::Ptr Look::getTypefaceForFont (const juce::Font& font)
{
    return (font.isBold() ? palette::boldFont() : palette::font()).getTypefacePtr();
}

void Look::drawButtonBackground (juce::Graphics& g, juce::Button& button, const juce::Colour& colour, bool isOver, bool)
{
    const auto bounds = button.getLocalBounds().toFloat();
    paintField (g, button, bounds);
    if (button.getToggleState())
    {
        g.setColour (colour.brighter (isOver ? 0.15f : 0.0f));
        g.fillRoundedRectangle (bounds.reduced (button.hasKeyboardFocus (false) ? 2.0f : 0.0f), cornerRadius);
    }
}

void Look::drawButtonText (juce::Graphics& g, juce::TextButton& button, bool, bool)
{
    g.setColour (buttonInk (button));
    g.setFont (palette::font());
    g.drawText (button.getButtonText(), button.getLocalBounds().reduced (2, 0), juce::Justification::centred);
}

void Look::drawComboBox (juce::Graphics& g, int width, int height, bool, int, int, int, int, juce::ComboBox& box)
{
    paintField (g, box, box.getLocalBounds().toFloat());
    g.setColour (palette::dimText);
    g.setFont (palette::font());
    g.drawText (box.getName(), box.getLocalBounds().reduced (fieldPadding, 0), juce::Justification::centredLeft);

    const auto centre = juce::Point (width - comboArrowWidth / 2 - 2, height / 2).toFloat();
    juce::Path arrow;
    arrow.startNewSubPath (centre.translated (-3.0f, -1.5f));
    arrow.lineTo (centre.translated (0.0f, 1.5f));
    arrow.lineTo (centre.translated (3.0f, -1.5f));
    g.strokePath (arrow, iconStroke());
}

void Look::positionComboBoxText (juce::ComboBox& box, juce::Label& label)
{
    const auto caption = juce::roundToInt (palette::widthOf (box.getName(), palette::font()));
    label.setBorderSize ({});
    label.setJustificationType (caption > 0 ? juce::Justification::centredRight : juce::Justification::centredLeft);
    label.setBounds (
        box.getLocalBounds().withTrimmedLeft (fieldPadding + caption).withTrimmedRight (comboArrowWidth + 2));
}

void Look::drawPopupMenuBackground (juce::Graphics& g, int width, int height)
{
    g.fillAll (palette::field);
    g.setColour (palette::outline);
    g.drawRect (0, 0, width, height);
}

void Look::drawPopupMenuSectionHeader (juce::Graphics& g, const juce::Rectangle<int>& area, const juce::String& name)
{
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    g.drawText (name, area.reduced (12, 4), juce::Justification::bottomLeft);
}

juce::Rectangle<int> Look::getTooltipBounds (const juce::String& text, juce::Point<int> pointer,
                                             juce::Rectangle<int> parentArea)
{
    const auto layout = tooltipLayout (text);
    const auto width = juce::roundToInt (layout.getWidth()) + 2 * tooltipPadding + 2;
    const auto height = juce::roundToInt (layout.getHeight()) + 2 * tooltipPadding;
    const auto top = pointer.y > parentArea.getCentreY() ? pointer.y - height - 16 : pointer.y + 22;
    return juce::Rectangle (pointer.x - width / 2, top, width, height).constrainedWithin (parentArea);
}

void Look::drawTooltip (juce::Graphics& g, const juce::String& text, int width, int height)
{
    drawPopupMenuBackground (g, width, height);
    tooltipLayout (text).draw (g, juce::Rectangle (width, height).reduced (tooltipPadding).toFloat());
}

void Look::drawCornerResizer (juce::Graphics& g, int width, int height, bool isOver, bool isDragging)
{
    const auto corner = juce::Point (width - 3, height - 3).toFloat();
    g.setColour (isOver || isDragging ? palette::text : palette::dimText.withAlpha (0.6f));
    for (const auto length : { 4.0f, 9.0f })
        g.drawLine ({ corner.translated (-length, 0.0f), corner.translated (0.0f, -length) });
}

IconButton::IconButton (Icon icon, const juce::String& name, const juce::String& tooltip)
    : Button (name), outline (outlineOf (icon))
{
    setTooltip (tooltip);
}

void IconButton::paintButton (juce::Graphics& g, bool, bool)
{
    const auto bounds = getLocalBounds().toFloat();
    Look::paintField (g, *this, bounds);
    g.setColour (buttonInk (*this));
    g.strokePath (outline, iconStroke(),
                  juce::AffineTransform::translation (bounds.getCentre().translated (-8.0f, -8.0f)));
}
} // namespace sincere
