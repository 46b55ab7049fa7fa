#pragma once

#include "Editor/Widgets/Look.h"

namespace sincere
{
/// For JUCE's own file dialog, on a desktop that offers none.
class DialogLook final : public juce::LookAndFeel_V4
{
public:
    DialogLook();

    juce::Typeface::Ptr getTypefaceForFont (const juce::Font& font) override { return look.getTypefaceForFont (font); }

    /// JUCE's own draws the size and the date in dark grey, whatever the background.
    void drawFileBrowserRow (juce::Graphics&, int width, int height, const juce::File&, const juce::String& name,
                             juce::Image* icon, const juce::String& size, const juce::String& time, bool isFolder,
                             bool isSelected, int index, juce::DirectoryContentsDisplayComponent&) override;

private:
    Look look;
};
} // namespace sincere
