#pragma once

#include "Editor/Rig.h"
#include "Support/Catch.h"

namespace sincere::test
{
inline void enterText (const Rig& rig, juce::TextEditor& box, const juce::String& text)
{
    REQUIRE (box.isVisible());
    box.setText (text);
    rig.press (box, juce::KeyPress (juce::KeyPress::returnKey));
}

inline void typeInto (const Rig& rig, const juce::String& id, const juce::String& text)
{
    auto& control = rig.find (id);
    control.mouseDoubleClick (Rig::mouseEvent (control, {}));
    enterText (rig, rig.find<juce::TextEditor> ("", &control), text);
}
} // namespace sincere::test
