#include "App/Views/Recording/ToolBar.h"

#include "App/Views/Layout.h"
#include "Bounce/Findings.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
ToolBar::ToolBar (Workbench& shown, Timeline& timeline) : bench (shown)
{
    addChildren (*this, { &presets, &play, &loop, &clock, &input, &result, &removed, &channel, &zoomOut, &zoomIn, &fit,
                          &meter, &history });
    for (auto* button : history.getChildren())
        button->setMouseClickGrabsKeyboardFocus (false);
    clock.setTitle (clock.getName());
    channel.setTitle ("Channel");
    channel.setTooltip ("The channel to see and hear. All of them are processed and exported.");
    removed.setColour (juce::TextButton::buttonOnColourId, palette::warning);

    auto& player = bench.player();
    play.onClick = [this] { bench.togglePlaying(); };
    loop.onClick = [this] { bench.setLooping (! bench.isLooping()); };
    for (std::size_t index = 0; index < taps.size(); ++index)
        taps[index]->onClick = [&player, index] {
            player.setListening ({ static_cast<Tap> (index), player.listening().channel });
        };
    channel.onChange = [this, &player] {
        player.setListening ({ player.listening().tap, channel.getSelectedItemIndex() - 1 });
    };

    zoomOut.onClick = [&timeline] { timeline.zoomBy (0.5); };
    zoomIn.onClick = [&timeline] { timeline.zoomBy (2.0); };
    fit.onClick = [&timeline] { timeline.fit(); };
}

void ToolBar::offerChannels()
{
    const auto channels = std::max (bench.info().channels, bench.preview().cache().channels());
    if (channel.getNumItems() == channels + 1)
        return;
    channel.clear (juce::dontSendNotification);
    channel.addItem (channels == 2 ? "Both" : "All", 1);
    for (int index = 0; index < channels; ++index)
        channel.addItem (channelText (index, channels), index + 2);
    channel.setSelectedItemIndex (0);
    channel.setVisible (channels > 1);
    resized();
}

void ToolBar::showPeak()
{
    constexpr float fallPerFrameDb = 0.8f;
    auto& player = bench.player();
    if (const auto isPlaying = player.isPlaying(); ! std::exchange (wasPlaying, isPlaying) && isPlaying)
        heldDb = silentDb;
    const auto peakDb = juce::Decibels::gainToDecibels (player.takePeak(), silentDb);
    heldDb = std::max (heldDb, peakDb);
    meterDb = std::max (meterDb - fallPerFrameDb, peakDb);
    meter.show (heldDb > silentDb ? (heldDb > 0.0f ? "+" : "") + juce::String (heldDb, 1) + " dBFS" : juce::String(),
                1.0f - meterDb / silentDb);
}

void ToolBar::refresh()
{
    const auto& player = bench.player();
    presets.refresh();
    play.setEnabled (player.canPlay());
    play.setButtonText (player.isPlaying() ? "Pause" : "Play");
    setLit (play, player.isPlaying());
    setLit (loop, bench.isLooping());
    clock.setText (clockText (bench.secondsAt (player.position())), juce::dontSendNotification);
    for (std::size_t index = 0; index < taps.size(); ++index)
        setLit (*taps[index], player.listening().tap == static_cast<Tap> (index));
    offerChannels();
    showPeak();

    history.refresh();
}

bool ToolBar::handleKey (const juce::KeyPress& key)
{
    using Key = juce::KeyPress;
    const std::initializer_list<std::pair<Key, juce::Button*>> shortcuts { { Key (' '), &play },
                                                                           { Key ('l'), &loop },
                                                                           { Key ('f'), &fit } };

    // By their characters, as many keyboards need Shift for these.
    const std::initializer_list<std::pair<juce::juce_wchar, juce::Button*>> characters {
        { '1', &input }, { '2', &result }, { '3', &removed }, { '+', &zoomIn }, { '=', &zoomIn }, { '-', &zoomOut }
    };

    juce::Button* pressed = nullptr;
    for (const auto& [shortcut, button] : shortcuts)
        pressed = key == shortcut ? button : pressed;
    for (const auto& [character, button] : characters)
        pressed = key.getTextCharacter() == character ? button : pressed;
    if (pressed != nullptr)
        pressed->onClick();
    return pressed != nullptr || handleUndoKey (document, key);
}

void ToolBar::resized()
{
    constexpr auto apart = RowLayout::apart;
    const auto isRoomy = getWidth() > 1100;
    RowLayout row { getLocalBounds() };
    row.fromLeft (presets, presetWidth, isRoomy ? 10 + TimelineGeometry::gutterWidth : apart);
    row.fromLeft (play, isRoomy ? 68 : 52);
    row.fromLeft (loop, 48, 4);
    row.fromLeft (clock, isRoomy ? 120 : 88, 4);
    row.fromLeft (input, isRoomy ? 76 : 50);
    row.fromLeft (result, isRoomy ? 76 : 54);
    row.fromLeft (removed, isRoomy ? 76 : 70, apart);
    if (channel.isVisible())
        row.fromLeft (channel, isRoomy ? 100 : 68, apart);
    row.fromLeft (zoomOut, 28);
    row.fromLeft (zoomIn, 28);
    row.fromLeft (fit, 36);

    row.fromRight (history, UndoBar::width, apart);
    meter.setVisible (row.rest.getWidth() > 110);
    row.fromRight (meter, std::min (row.rest.getWidth() - apart, 184));
}
} // namespace sincere
