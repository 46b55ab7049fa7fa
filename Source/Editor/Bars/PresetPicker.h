#pragma once

#include "Editor/Widgets/Look.h"
#include "Plugin/Document.h"
#include "State/PresetLibrary.h"

namespace sincere
{
/// Steps through the presets, lists them, and saves the sound as one.
class PresetPicker final : public juce::Component
{
public:
    PresetPicker (Document&, PresetLibrary);

    void refresh();
    juce::PopupMenu menu();
    void resized() override;

private:
    /// The window regains the keyboard a moment after the menu closes, and JUCE then gives it back to this button.
    struct MenuButton final : juce::TextButton
    {
        using TextButton::TextButton;

        void focusGained (FocusChangeType cause) override
        {
            TextButton::focusGained (cause);
            if (cause == focusChangedDirectly && onFocusReturned)
                onFocusReturned();
        }

        std::function<void()> onFocusReturned;
    };

    void load (const std::string& name);
    void step (int direction);
    void startNaming();
    void focusNaming();
    void save();

    /// Tells the user why, if the library refuses.
    void attempt (const std::function<void()>&);

    Document& document;
    PresetLibrary library;

    IconButton previous { IconButton::Icon::previous, "Previous preset", "Loads the previous preset." };
    MenuButton current { "Preset", "Loads and saves presets. A star means that the sound has been changed." };
    IconButton next { IconButton::Icon::next, "Next preset", "Loads the next preset." };
    juce::TextEditor naming { "Preset name" };

    /// The name that the user has been told is taken.
    std::string nameToReplace;
};
} // namespace sincere
