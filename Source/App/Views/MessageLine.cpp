#include "App/Views/MessageLine.h"

#include "App/Views/Layout.h"

namespace sincere
{
MessageLine::MessageLine (Studio& shown) : studio (shown)
{
    setOpaque (true);
    addChildren (*this, { &message, &cancel });
    message.setBorderSize ({});
    message.setMinimumHorizontalScale (1.0f);
    cancel.onClick = [this] { studio.cancel(); };
}

void MessageLine::refresh()
{
    const auto* task = studio.exportTask();
    cancel.setVisible (task != nullptr || studio.isOpening());
    const auto [text, isWarning] =
        task != nullptr ? Message { "Exporting, " + juce::String (juce::roundToInt (100.0 * task->progress())) + " %" }
                        : studio.message();
    if (text == message.getText())
        return;

    message.setText (text, juce::dontSendNotification);
    message.setTooltip (text);
    textWidth = palette::widthOf (text, palette::font());
    message.setColour (juce::Label::textColourId, isWarning ? palette::warning : palette::dimText);
    repaint();
    if (isWarning)
        juce::AccessibilityHandler::postAnnouncement (text, juce::AccessibilityHandler::AnnouncementPriority::medium);
}

int MessageLine::wantedHeight() const
{
    constexpr int lineHeight = 16;
    return height + (textWidth > static_cast<float> (message.getWidth()) ? lineHeight : 0);
}

void MessageLine::paint (juce::Graphics& g)
{
    g.fillAll (palette::well);
    g.setColour (palette::accent.withAlpha (0.3f));
    if (const auto* task = studio.exportTask())
        g.fillRect (getLocalBounds().withWidth (juce::roundToInt (task->progress() * getWidth())));
}

void MessageLine::resized()
{
    const auto row = getLocalBounds().reduced (RowLayout::apart, 3);
    message.setBounds (row);
    RowLayout { row }.fromRight (cancel, 62);
}
} // namespace sincere
