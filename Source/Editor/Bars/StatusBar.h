#pragma once

#include "Editor/Widgets/ChoiceControls.h"
#include "Engine/Radio/RadioStatus.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// The window with its latency, the host's clock, and one line for whatever the user should know.
class StatusBar final : public juce::Component
{
public:
    explicit StatusBar (Processor&);

    void refresh (const RadioStatus&);

    /// For a few seconds, in place of the standing warning.
    void showNotice (const juce::String&);

    void resized() override;

private:
    juce::String warning (const Settings&, const Timing&, const RadioStatus&) const;
    bool dependsOnClock (const Settings&) const;
    void refreshClock (const Settings&);

    Processor& processor;
    juce::Label windowCaption { {}, "Window" }, timingLabel { "Timing" }, message { "Message" };
    ChoiceRow window;
    ChoiceButton lowest;
    juce::ComboBox clock { "Host clock" };
    std::optional<HostClock> shownClock;

    juce::String notice;
    juce::uint32 noticeTimeMs = 0;
};
} // namespace sincere
