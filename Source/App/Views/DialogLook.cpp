#include "App/Views/DialogLook.h"

namespace sincere
{
DialogLook::DialogLook()
{
    setColourScheme (look.getCurrentColourScheme());
    setColour (juce::AlertWindow::backgroundColourId, palette::window);
    setColour (juce::ListBox::backgroundColourId, palette::well);
}

void DialogLook::drawFileBrowserRow (juce::Graphics& g, int width, int height, const juce::File&,
                                     const juce::String& name, juce::Image*, const juce::String& size,
                                     const juce::String& time, bool isFolder, bool isSelected, int,
                                     juce::DirectoryContentsDisplayComponent&)
{
    if (isSelected)
        g.fillAll (palette::outline);

    auto row = juce::Rectangle (width, height).reduced (Look::fieldPadding, 0);
    g.setFont (palette::font());
    g.setColour (palette::dimText);
    if (! isFolder)
    {
        g.drawText (time, row.removeFromRight (130), juce::Justification::centredRight);
        g.drawText (size, row.removeFromRight (80), juce::Justification::centredRight);
    }
    g.setColour (isFolder ? palette::accent : palette::text);
    g.drawText (isFolder ? name + juce::File::getSeparatorString() : name, row, juce::Justification::centredLeft);
}
} // namespace sincere
