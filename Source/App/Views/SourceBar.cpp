#include "App/Views/SourceBar.h"

#include "App/Paths.h"
#include "App/Views/Layout.h"
#include "Bounce/Findings.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
juce::String formatText (const AudioInfo& info)
{
    return dotted ({ juce::String (info.sampleRateHz / 1000.0) + " kHz",
                     info.channels == 1   ? "mono"
                     : info.channels == 2 ? "stereo"
                                          : juce::String (info.channels) + " channels",
                     clockText (info.seconds(), 1) });
}
} // namespace

SourceBar::SourceBar (Studio& shown) : studio (shown)
{
    setOpaque (true);
    addChildren (*this, { &live, &file, &open, &mute, &record, &exportFile, &audio });
    for (auto* button : { &mute, &record })
        button->setColour (juce::TextButton::buttonOnColourId, palette::warning);

    live.onClick = [this] { studio.setLive (true); };
    file.onClick = [this] { studio.workbench() != nullptr ? studio.setLive (false) : open.triggerClick(); };
    mute.onClick = [this] { studio.setMuted (! studio.isMuted()); };
    record.onClick = [this] { studio.setRecording (! studio.recorder().isRecording()); };
}

bool SourceBar::keyPressed (const juce::KeyPress& key)
{
    for (const auto& [letter, button] : { std::pair { 'm', &mute }, { 'r', &record } })
    {
        if (key == juce::KeyPress (letter) && studio.isLive() && button->isEnabled())
        {
            button->onClick();
            return true;
        }
    }
    return false;
}

void SourceBar::refresh()
{
    setLit (live, studio.isLive());
    setLit (file, ! studio.isLive());
    mute.setVisible (studio.isLive());
    setLit (mute, studio.isMuted());
    mute.setButtonText (studio.isMuted() ? "Unmute" : "Mute");
    exportFile.setVisible (! studio.isLive());
    exportFile.setEnabled (studio.exportTask() == nullptr);

    const auto& recorder = studio.recorder();
    record.setVisible (studio.isLive());
    record.setEnabled (studio.isDeviceRunning());
    setLit (record, recorder.isRecording());
    record.setButtonText (recorder.isRecording() ? "Stop " + clockText (std::floor (recorder.seconds()), 0) : "Record");
}

void SourceBar::paint (juce::Graphics& g)
{
    g.fillAll (palette::well);
    if (studio.isLive())
        return;

    auto& recording = studio.workbench()->document();
    const auto name = fileAt (recording.path()).getFileName();
    const auto font = palette::boldFont (16.0f);
    auto area = nameArea.toFloat();
    g.setColour (palette::text);
    g.setFont (font);
    g.drawText (name, area.removeFromLeft (palette::widthOf (name, font) + 16.0f), juce::Justification::centredLeft);
    g.setColour (palette::dimText);
    g.setFont (palette::font());
    g.drawText (formatText (recording.info()), area, juce::Justification::centredLeft);
}

void SourceBar::resized()
{
    RowLayout row { getLocalBounds().reduced (RowLayout::apart, 8) };
    row.fromLeft (live, 84);
    row.fromLeft (file, 52, RowLayout::apart);
    row.fromLeft (open, 68, 20);
    row.fromRight (audio, 62, RowLayout::apart);
    row.fromRight (record, 96, RowLayout::apart);
    exportFile.setBounds (record.getBounds());
    mute.setBounds (row.rest.withWidth (120));
    nameArea = row.rest;
}
} // namespace sincere
