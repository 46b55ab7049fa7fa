#pragma once

#include "Plugin/Processor.h"

namespace sincere
{
/// A recording's controls in one column: those for restoring it, each where it applies, and on request all the rest.
class ControlPanel final : public juce::Component
{
public:
    explicit ControlPanel (const Processor&);

    void refresh();
    int neededHeight() const noexcept { return height; }

    void paint (juce::Graphics&) override;
    void resized() override;

private:
    using Condition = std::function<bool (const Settings&)>;

    /// A heading, or controls side by side.
    struct Row
    {
        juce::String heading;
        std::vector<Component*> controls;
        Condition applies;
        juce::Rectangle<int> bounds;
    };

    void addHeading (const juce::String&);

    /// A control that is not at its default is shown even where it does not apply.
    void addRow (std::initializer_list<std::string_view> ids, const Condition& applies = {});

    template <typename Widget, typename... Arguments>
    Widget* addWidget (Arguments&&...);

    const Parameters& parameters;
    std::vector<Row> rows;
    std::vector<std::string_view> placedIds;
    juce::OwnedArray<Component> widgets;
    std::vector<std::function<void()>> refreshers;
    juce::TextButton more { "More controls", "The model's own controls, reconstruction and stereo AM." };
    bool showsAll = false;
    int height = 0;
};
} // namespace sincere
