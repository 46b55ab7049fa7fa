#include "Editor/Bars/PresetPicker.h"
#include "Editor/Typing.h"

namespace sincere::test
{
namespace
{
void choosePresetItem (const Rig& rig, const juce::String& text)
{
    const auto menu = rig.find<PresetPicker> ("presets").menu();
    for (juce::PopupMenu::MenuItemIterator item (menu); item.next();)
    {
        if (item.getItem().text == text)
        {
            item.getItem().action();
            return rig.settle();
        }
    }
    FAIL ("The menu has no " << text);
}
} // namespace

TEST_CASE ("Presets load, step and undo, and leave the window alone")
{
    const Rig rig ({ .window = Window::live });
    choosePresetItem (rig, "Telephone band");
    CHECK (rig.settings()
           == Settings { .carrierHz = 1850.0, .bandwidthHz = 3100.0, .edges = Edges::minimum, .window = Window::live });

    typeInto (rig, "gain", "-3");
    CHECK (rig.find<juce::Button> ("Preset").getButtonText() == "Telephone band *");
    rig.click ("Next preset");
    CHECK (rig.settings().mode == Mode::reconstruct);
    rig.click ("Undo");
    CHECK (rig.settings().gainDb == -3.0);
    CHECK (rig.settings().carrierHz == 1850.0);
}

TEST_CASE ("A saved preset is the one that a bounce finds, and is not replaced unasked")
{
    const Rig rig ({ .gainDb = -7.5 });
    auto& name = rig.find<juce::TextEditor> ("Preset name");
    choosePresetItem (rig, "Save as...");
    enterText (rig, name, "Quiet");
    CHECK (rig.library.find ("Quiet").settings.gainDb == -7.5);

    typeInto (rig, "gain", "-20");
    choosePresetItem (rig, "Save as...");
    enterText (rig, name, "Quiet");
    CHECK (rig.library.find ("Quiet").settings.gainDb == -7.5);
    enterText (rig, name, "Quiet");
    CHECK (rig.library.find ("Quiet").settings.gainDb == -20.0);

    choosePresetItem (rig, "Delete \"Quiet\"");
    CHECK (rig.library.userPresetNames().empty());
}

TEST_CASE ("Save as has the keyboard at once, and keeps it when the window gets it back from the menu", "[.window]")
{
    // Only in an app does JUCE survive the errors that an X server with no window manager gives it.
    juce::JUCEApplicationBase::createInstance = []() -> juce::JUCEApplicationBase* { return nullptr; };

    const Rig rig;
    rig.editor->setVisible (true);
    rig.editor->addToDesktop (0);
    auto& button = rig.find<juce::Button> ("Preset");
    const auto& name = rig.find<juce::TextEditor> ("Preset name");
    for (int tries = 0; tries < 500 && ! button.hasKeyboardFocus (false); ++tries)
    {
        juce::MessageManager::getInstance()->runDispatchLoopUntil (10);
        button.grabKeyboardFocus();
    }
    REQUIRE (button.hasKeyboardFocus (false));

    rig.editor->getPeer()->handleFocusLoss();
    choosePresetItem (rig, "Save as...");
    CHECK (name.hasKeyboardFocus (false));
    rig.editor->getPeer()->handleFocusGain();
    rig.settle();
    CHECK ((name.isVisible() && name.hasKeyboardFocus (false)));
}

TEST_CASE ("A preset saved from a session with a low cut of format 1 is open above")
{
    Rig rig;
    rig.processor.document().restore (
        { .sound = { .settings = { .carrierHz = 12040.0, .bandwidthHz = 23920.0 } }, .hasFormat1LowCut = true });
    choosePresetItem (rig, "Save as...");
    enterText (rig, rig.find<juce::TextEditor> ("Preset name"), "Low cut");
    CHECK (rig.library.find ("Low cut").settings == Settings { .carrierHz = 96040.0, .bandwidthHz = 191920.0 });
}

TEST_CASE ("A and B keep their own sounds")
{
    const Rig rig ({ .gainDb = -1.0 });
    rig.click ("B");
    typeInto (rig, "gain", "-2");
    rig.click ("A");
    CHECK (rig.settings().gainDb == -1.0);
    rig.click ("B");
    CHECK (rig.settings().gainDb == -2.0);
    rig.click ("Copy");
    rig.click ("A");
    CHECK (rig.settings().gainDb == -2.0);
}
} // namespace sincere::test
