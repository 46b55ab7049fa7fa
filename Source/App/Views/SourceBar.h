#pragma once

#include "App/Studio.h"

namespace sincere
{
/// The top of the window: the live input or a file, and what goes with each.
class SourceBar final : public juce::Component
{
public:
    static constexpr int height = 44;

    explicit SourceBar (Studio&);

    /// The window gives these their dialog and panels.
    juce::TextButton open { "Open...", "Open a file (Ctrl or Cmd and O), or drop one on the window." };
    juce::TextButton exportFile { "Export...", "Write the result to a new file (Ctrl or Cmd and E)." };
    juce::TextButton audio { "Audio", "Choose the devices, the sample rate and the buffer." };

    void refresh();

    /// With the live input, M mutes and R records.
    bool keyPressed (const juce::KeyPress&) override;

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    Studio& studio;
    juce::TextButton live { "Live input", "Process the audio device's input." };
    juce::TextButton file { "File", "Work on the file that is open." };
    juce::TextButton mute { "Mute", "Silence the live output, to stop feedback (M). Recording goes on." };
    juce::TextButton record { "Record", "Record the output to a new file (R)." };
    juce::Rectangle<int> nameArea;
};
} // namespace sincere
