#include "Editor/Bars/PresetPicker.h"

#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
PresetPicker::PresetPicker (Document& edited, PresetLibrary presets) : document (edited), library (std::move (presets))
{
    setComponentID ("presets");
    addAndMakeVisible (previous);
    addAndMakeVisible (current);
    addAndMakeVisible (next);
    addChildComponent (naming);

    previous.onClick = [this] { step (-1); };
    next.onClick = [this] { step (1); };
    current.onClick = [this]
    { menu().showMenuAsync (juce::PopupMenu::Options().withTargetComponent (current).withDeletionCheck (*this)); };
    current.onFocusReturned = [this] { focusNaming(); };

    naming.setTitle (naming.getName());
    naming.setFont (palette::font());
    naming.setIndents (Look::fieldPadding, 0);
    naming.setJustification (juce::Justification::centredLeft);
    naming.setTextToShowWhenEmpty ("Type a name, then Return", palette::dimText);
    naming.onReturnKey = [this] { save(); };
    naming.onEscapeKey = naming.onFocusLost = [this] { naming.setVisible (false); };
}

void PresetPicker::refresh()
{
    const auto name = palette::fromUtf8 (document.presetName());
    current.setButtonText ((name.isEmpty() ? "No preset" : name)
                           + (name.isNotEmpty() && document.differsFromPreset() ? " *" : ""));
    current.setTitle ("Preset: " + current.getButtonText());
}

juce::PopupMenu PresetPicker::menu()
{
    juce::PopupMenu items;
    const auto loaded = document.presetName();
    const auto add = [&] (const juce::String& text, bool ticked, const std::function<void()>& action)
    {
        items.addItem (text, true, ticked,
                       [self = SafePointer (this), action]
                       {
                           if (self != nullptr)
                               action();
                       });
    };
    const auto addPreset = [&] (const std::string& name)
    { add (palette::fromUtf8 (name), name == loaded, [this, name] { load (name); }); };

    items.setLookAndFeel (&getLookAndFeel());
    items.addSectionHeader ("Factory");
    for (const auto& factory : factoryPresets())
        addPreset (factory.preset.name);

    const auto names = library.userPresetNames();
    if (! names.empty())
        items.addSectionHeader ("Yours");
    for (const auto& name : names)
        addPreset (name);

    items.addSeparator();
    add ("Save as...", false, [this] { startNaming(); });

    // Only the loaded one, whose sound is then still here to be saved again.
    if (std::find (names.begin(), names.end(), loaded) != names.end() && ! document.differsFromPreset())
        add ("Delete " + palette::fromUtf8 (loaded).quoted(), false,
             [this, loaded] { attempt ([&] { library.remove (loaded); }); });
    return items;
}

void PresetPicker::resized()
{
    auto row = getLocalBounds();
    naming.setBounds (row);
    previous.setBounds (row.removeFromLeft (26));
    next.setBounds (row.removeFromRight (26));
    current.setBounds (row.reduced (2, 0));
}

void PresetPicker::load (const std::string& name)
{
    attempt ([&] { document.loadPreset (library.find (name)); });
    for (const auto& factory : factoryPresets())
        if (factory.preset.name == name)
            NoticeBoard::post (*this, palette::fromUtf8 (factory.description));
}

void PresetPicker::step (int direction)
{
    std::vector<std::string> names;
    for (const auto& factory : factoryPresets())
        names.push_back (factory.preset.name);
    for (auto& name : library.userPresetNames())
        names.push_back (std::move (name));

    // A sound from no preset counts as the first, which holds the defaults.
    const auto count = std::ssize (names);
    const auto index = (std::find (names.begin(), names.end(), document.presetName()) - names.begin()) % count;
    load (names[static_cast<std::size_t> ((index + direction + count) % count)]);
}

void PresetPicker::startNaming()
{
    const auto names = library.userPresetNames();
    const auto isUsers = std::find (names.begin(), names.end(), document.presetName()) != names.end();
    nameToReplace.clear();
    naming.setText (isUsers ? palette::fromUtf8 (document.presetName()) : "", false);
    naming.selectAll();
    naming.setVisible (true);
    focusNaming();
}

void PresetPicker::focusNaming()
{
    if (naming.isShowing())
        naming.grabKeyboardFocus();
}

void PresetPicker::save()
{
    auto sound = document.session().heardSound();
    sound.name = naming.getText().trim().toStdString();
    const auto quotedName = palette::fromUtf8 (sound.name).quoted();

    attempt (
        [&]
        {
            if (library.hasUserPreset (sound.name) && std::exchange (nameToReplace, sound.name) != sound.name)
                return NoticeBoard::post (*this, quotedName + " exists. Press Return again to replace it.");

            library.save (sound);
            document.setPresetName (sound.name);
            naming.setVisible (false);
            NoticeBoard::post (*this, "Saved. A bounce takes it as --preset " + quotedName + ".");
        });
}

void PresetPicker::attempt (const std::function<void()>& action)
{
    try
    {
        action();
    }
    catch (const StateError& error)
    {
        NoticeBoard::post (*this, palette::fromUtf8 (error.what()));
    }
}
} // namespace sincere
