#pragma once

#include "App/Export.h"

#include <juce_gui_basics/juce_gui_basics.h>

namespace sincere
{
/// Asks where and how to export, and warns of whatever may not be meant.
class ExportPanel final : public juce::Component
{
public:
    ExportPanel();

    std::function<void (const ExportChoices&)> onExport;
    std::function<void (const juce::File& start)> onBrowse;

    /// Proposes a new name beside the recording. The bit depth and the ceiling stay as they were last chosen.
    void showFor (const juce::File& recording, const AudioInfo&, Listen);
    void setOutput (const juce::File&);

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    juce::File outputFile() const;
    ExportChoices choices() const;
    void followName();
    void review();

    juce::File input;
    juce::StringArray extensions;
    juce::TextEditor name { "File name" };
    juce::TextButton browse { "Browse..." }, cancel { "Cancel" }, confirm { "Export" };
    juce::ComboBox container { "Format" }, depth { "Bit depth" }, ceiling { "Peak ceiling" }, content { "Write" };
    juce::Label remark;
};
} // namespace sincere
