#pragma once

#include "App/Studio.h"
#include "App/Views/PositionBar.h"

namespace sincere
{
/// The app's own controls above the editor, and under them its message or the progress of a bounce.
class TransportBar final : public juce::Component, private juce::Timer
{
public:
    static constexpr int height = 68;

    explicit TransportBar (Studio&);

    /// The window gives these their dialogs and its panel.
    juce::TextButton open { "Open...", "Open a recording, or drop one on the window." };
    juce::TextButton bounce { "Bounce...",
                              "Process the whole recording into a new file, with the whole file in view." };
    juce::TextButton audio { "Audio", "Choose the devices, the sample rate and the buffer." };

    /// Space plays, L loops, M mutes and R records.
    bool keyPressed (const juce::KeyPress&) override;

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    void timerCallback() override;
    void connectButtons();
    void showSource();
    void showMessage();

    Studio& studio;
    juce::TextButton live { "Live input", "Process the audio device's input." };
    juce::TextButton file { "Recording", "Process the recording that is open." };
    juce::TextButton mute { "Mute", "Silence the live output, to stop feedback (M). Recording goes on." };
    juce::TextButton play { "Play", "Play or pause (Space)." };
    juce::TextButton loop { "Loop", "Start again at the end (L)." };
    juce::TextButton record { "Record", "Record the output to a new file (R)." };
    juce::TextButton cancel { "Cancel", "Stop the bounce and write nothing." };
    PositionBar position { "Position" }, progress { "Bounce progress" };
    juce::Label message;
};
} // namespace sincere
