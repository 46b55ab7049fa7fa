#pragma once

#include "App/Studio.h"

namespace sincere
{
/// The app's one message, or in its place the progress of an export.
class MessageLine final : public juce::Component
{
public:
    static constexpr int height = 28;

    explicit MessageLine (Studio&);

    void refresh();

    /// A long message, such as an export's, would like a second line.
    int wantedHeight() const;
    void paint (juce::Graphics&) override;
    void resized() override;

private:
    Studio& studio;
    juce::Label message;
    float textWidth = 0.0f;
    juce::TextButton cancel { "Cancel", "Stop opening the file, or stop the export and write nothing." };
};
} // namespace sincere
