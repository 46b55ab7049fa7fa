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
    void paint (juce::Graphics&) override;
    void resized() override;

private:
    Studio& studio;
    juce::Label message;
    juce::TextButton cancel { "Cancel", "Stop the export and write nothing." };
};
} // namespace sincere
