#include "App/Views/TransportBar.h"

#include "Editor/Widgets/Look.h"
#include "Files/FileError.h"

namespace sincere
{
TransportBar::TransportBar (Studio& shown) : studio (shown)
{
    setOpaque (true);
    for (auto* child : std::initializer_list<Component*> { &live, &file, &open, &mute, &play, &loop, &position, &bounce,
                                                           &record, &audio, &message, &progress, &cancel })
        addAndMakeVisible (child);
    for (auto* button : { &mute, &record })
        button->setColour (juce::TextButton::buttonOnColourId, palette::warning);

    message.setBorderSize ({});
    message.setMinimumHorizontalScale (1.0f);
    progress.setEnabled (false);
    connectButtons();
    TransportBar::timerCallback();
    startTimerHz (15);
}

void TransportBar::connectButtons()
{
    const auto withPlayer = [this] (auto action)
    {
        return [this, action]
        {
            if (auto* player = studio.player())
                action (*player);
        };
    };

    live.onClick = [this] { studio.setLive (true); };
    file.onClick = [this] { studio.player() != nullptr ? studio.setLive (false) : open.triggerClick(); };
    mute.onClick = [this] { studio.setMuted (! studio.isMuted()); };
    record.onClick = [this] { studio.setRecording (! studio.recorder().isRecording()); };
    play.onClick = withPlayer ([] (FilePlayer& player) { player.setPlaying (! player.isPlaying()); });
    loop.onClick = withPlayer ([] (FilePlayer& player) { player.setLooping (! player.isLooping()); });
    position.onValueChange =
        withPlayer ([this] (FilePlayer& player) { player.seek (position.getValue() * player.info().seconds()); });
    cancel.onClick = [this]
    {
        if (auto* task = studio.bounceTask())
            task->cancel();
    };
}

bool TransportBar::keyPressed (const juce::KeyPress& key)
{
    for (const auto& [letter, button] : { std::pair { ' ', &play }, { 'l', &loop }, { 'm', &mute }, { 'r', &record } })
    {
        if (key == juce::KeyPress (letter) && button->isVisible() && button->isEnabled())
        {
            button->onClick();
            return true;
        }
    }
    return false;
}

void TransportBar::timerCallback()
{
    showSource();
    showMessage();

    const auto& recorder = studio.recorder();
    record.setEnabled (studio.isDeviceRunning());
    record.setToggleState (recorder.isRecording(), juce::dontSendNotification);
    record.setButtonText (recorder.isRecording() ? "Stop " + clockText (recorder.seconds()) : "Record");
}

void TransportBar::showSource()
{
    live.setToggleState (studio.isLive(), juce::dontSendNotification);
    file.setToggleState (! studio.isLive(), juce::dontSendNotification);
    mute.setVisible (studio.isLive());
    mute.setToggleState (studio.isMuted(), juce::dontSendNotification);
    mute.setButtonText (studio.isMuted() ? "Unmute" : "Mute");
    for (auto* child : std::initializer_list<Component*> { &play, &loop, &position, &bounce })
        child->setVisible (! studio.isLive());

    const auto* player = studio.player();
    if (player == nullptr)
        return;

    const auto seconds = player->positionSeconds(), length = player->info().seconds();
    play.setEnabled (player->canPlay() && studio.isDeviceRunning());
    play.setButtonText (player->isPlaying() ? "Pause" : "Play");
    loop.setToggleState (player->isLooping(), juce::dontSendNotification);
    bounce.setEnabled (studio.bounceTask() == nullptr);
    position.show (palette::fromUtf8 (pathText (player->path().filename())),
                   clockText (seconds) + " of " + clockText (length), length > 0.0 ? seconds / length : 0.0);
}

void TransportBar::showMessage()
{
    const auto* task = studio.bounceTask();
    progress.setVisible (task != nullptr);
    cancel.setVisible (task != nullptr);
    message.setVisible (task == nullptr);
    if (task != nullptr)
        progress.show ("Bouncing", juce::String (juce::roundToInt (100.0 * task->progress())) + " %", task->progress());

    const auto [text, isWarning] = studio.message();
    if (text == message.getText())
        return;
    message.setText (text, juce::dontSendNotification);
    message.setTooltip (text);
    message.setColour (juce::Label::textColourId, isWarning ? palette::warning : palette::dimText);
    if (isWarning)
        juce::AccessibilityHandler::postAnnouncement (text, juce::AccessibilityHandler::AnnouncementPriority::medium);
}

void TransportBar::paint (juce::Graphics& g)
{
    g.fillAll (palette::well);
}

void TransportBar::resized()
{
    constexpr int close = 4, apart = 16;
    auto bounds = getLocalBounds().reduced (12, 0).withTrimmedTop (8);
    auto row = bounds.removeFromTop (28);
    const auto fromLeft = [&] (Component& child, int width, int gapAfter)
    { child.setBounds (row.removeFromLeft (width + gapAfter).withTrimmedRight (gapAfter)); };
    const auto fromRight = [&] (Component& child, int width, int gapBefore)
    { child.setBounds (row.removeFromRight (width + gapBefore).withTrimmedLeft (gapBefore)); };

    fromLeft (live, 84, close);
    fromLeft (file, 84, close);
    fromLeft (open, 68, apart);
    mute.setBounds (row.withWidth (120));
    fromLeft (play, 62, close);
    fromLeft (loop, 54, close);
    fromRight (audio, 62, close);
    fromRight (record, 96, apart);
    fromRight (bounce, 80, close);
    position.setBounds (row);

    row = bounds.reduced (0, 4);
    message.setBounds (row);
    fromRight (cancel, 62, close);
    progress.setBounds (row);
}
} // namespace sincere
