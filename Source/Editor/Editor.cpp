#include "Editor/Editor.h"

#include "Editor/Bars/ControlStrip.h"
#include "Editor/Bars/HeaderBar.h"
#include "Editor/Bars/StatusBar.h"
#include "Editor/Display/FramePacer.h"
#include "Editor/Views/Readouts.h"
#include "Editor/Views/SpectrumView.h"
#include "Editor/Views/WaveformView.h"
#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
class Editor::Content final : public juce::Component, public NoticeBoard
{
public:
    Content (Processor& shown, PresetLibrary library) : processor (shown), header (shown, std::move (library))
    {
        setOpaque (true);
        for (auto* child : std::initializer_list<Component*> { &header, &spectrum, &goniometer, &meters, &waveform,
                                                               &counts, &controls, &status })
            addAndMakeVisible (child);
    }

    void refresh (DisplayFeed::Queues* queues)
    {
        const auto settings = processor.parameters().settings();
        hasUndrawnAudio |= queues != nullptr && monitor.update (*queues, settings);
        const auto isDue = pacer.isDue (spectrum.paintSeconds() + waveform.paintSeconds());
        const auto newAudio = isDue && std::exchange (hasUndrawnAudio, false);

        if (const auto receiving = settings.mode == Mode::demodulate; goniometer.isVisible() != receiving)
        {
            goniometer.setVisible (receiving);
            resized();
        }

        header.refresh();
        spectrum.refresh (newAudio);
        goniometer.refresh (newAudio, settings.scheme == Scheme::cquam);
        if (isDue)
            meters.refresh();
        if (isDue || monitor.isFrozen())
            waveform.refresh();
        counts.refresh (settings.hum != Hum::off);
        controls.refresh (monitor.model().takenOff);
        status.refresh (monitor.model().radio);
    }

    void showNotice (const juce::String& notice) override { status.showNotice (notice); }

    void paint (juce::Graphics& g) override
    {
        g.fillAll (palette::window);
        g.setColour (palette::field);
        for (const auto y : { header.getBottom() + gap, controls.getY() - gap, status.getY() - 1 })
            g.fillRect (0, y, getWidth(), 1);
    }

    void resized() override
    {
        auto bounds = getLocalBounds().reduced (margin, 0).withTrimmedTop (gap);
        header.setBounds (bounds.removeFromTop (28));
        status.setBounds (bounds.removeFromBottom (38));
        bounds.removeFromBottom (gap + 1);
        controls.setBounds (bounds.removeFromBottom (ControlStrip::height)
                                .withSizeKeepingCentre (std::min (bounds.getWidth(), ControlStrip::greatestWidth),
                                                        ControlStrip::height));
        bounds = bounds.withTrimmedTop (gap + 1).withTrimmedBottom (gap + 4).withLeft (gap / 2);

        auto lower = bounds.removeFromBottom (bounds.proportionOfHeight (0.42f));
        counts.setBounds (lower.removeFromRight (sideWidth));
        waveform.setBounds (lower.withTrimmedRight (margin));

        bounds.removeFromBottom (gap / 2);
        meters.setBounds (bounds.removeFromRight (sideWidth));
        bounds.removeFromRight (margin);
        if (goniometer.isVisible())
        {
            goniometer.setBounds (
                bounds.removeFromRight (std::min (bounds.proportionOfWidth (0.2f), bounds.getHeight())));
            bounds.removeFromRight (margin);
        }
        spectrum.setBounds (bounds);
    }

private:
    static constexpr int margin = 12, gap = 8, sideWidth = 104;

    Processor& processor;
    Monitor monitor;
    FramePacer pacer { framesPerSecond };
    bool hasUndrawnAudio = false;

    HeaderBar header;
    SpectrumView spectrum { processor, monitor };
    Goniometer goniometer { monitor };
    Meters meters { monitor };
    WaveformView waveform { processor, monitor };
    RepairCounts counts { monitor };
    ControlStrip controls { processor };
    StatusBar status { processor };
};

Editor::Editor (Processor& shown, PresetLibrary library)
    : AudioProcessorEditor (shown), owner (shown), look (std::make_unique<Look>()),
      content (std::make_unique<Content> (shown, std::move (library)))
{
    setTitle ("Sincere");
    setOpaque (true);
    addAndMakeVisible (*content);
    setLookAndFeel (look.get());

    const auto remembered = owner.document().editorSize();
    const auto size = remembered == EditorSize() ? usualSize : remembered;
    setSize (std::clamp (size.width, smallestSize.width, largestSize.width),
             std::clamp (size.height, smallestSize.height, largestSize.height));
    setResizable (true, true);
    setResizeLimits (smallestSize.width, smallestSize.height, largestSize.width, largestSize.height);
    content->refresh (nullptr);
}

Editor::~Editor()
{
    // With no button left to stop it, Learn would go on to take the music for noise.
    if (owner.isLearning())
        owner.stopLearning();

    juce::PopupMenu::dismissAllActiveMenus();
    owner.feed().setOpen (false);
    setLookAndFeel (nullptr);
}

void Editor::refresh()
{
    owner.feed().setOpen (true);
    content->refresh (owner.feed().queues());
}

void Editor::resized()
{
    content->setBounds (getLocalBounds());
    owner.document().setEditorSize ({ getWidth(), getHeight() });
}

bool Editor::keyPressed (const juce::KeyPress& key)
{
    return handleUndoKey (owner.document(), key);
}

void Editor::timerCallback()
{
    followVisibility();
    if (tooltips)
        refresh();
}

void Editor::followVisibility()
{
    const auto showing = isShowing();
    if (showing && ! tooltips)
        tooltips.emplace (this);
    if (! showing)
    {
        tooltips.reset();
        owner.feed().setOpen (false);
    }

    // Nothing says when a host's window stops being minimised, so inside a hidden window it has to ask now and then.
    const auto intervalMs = showing ? 1000 / framesPerSecond : isVisible() && getPeer() != nullptr ? 250 : 0;
    if (intervalMs == 0)
        stopTimer();
    else if (intervalMs != getTimerInterval())
        startTimer (intervalMs);
}
} // namespace sincere
