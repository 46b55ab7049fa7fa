#include "Editor/Bars/ControlStrip.h"

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
namespace
{
constexpr int groupTitleHeight = 20, rowGap = 4, groupGap = 12, learnWidth = 48;

std::vector<juce::Component*> visibleOf (std::vector<juce::Component*> row)
{
    std::erase_if (row, [] (const juce::Component* component) { return ! component->isVisible(); });
    return row;
}
} // namespace

ControlStrip::ControlStrip (Processor& owner)
    : processor (owner), groups {
          { { "Noise and model", { { &noise, &learn }, { &prior }, { &maxReduction }, { &link } } },
            { "Repair", { { &clips, &dropouts, &clicks }, { &hum }, { &sensitivity }, { &clipLevel } } },
            { "Radio", { { &scheme }, { &iq, &swapIq }, { &phase }, { &carrierFine } } },
            { "Output", { { &gain }, { &mix }, { &listen }, { &keep } } } }
      }
{
    // Tab follows the groups, not the rows of the screen.
    const auto add = [this] (Component* child)
    {
        addAndMakeVisible (child);
        child->setExplicitFocusOrder (getNumChildComponents());
    };
    for (auto* knob : std::initializer_list<Component*> { &carrier, &tune, &bandwidth, &noiseLevel })
        add (knob);
    for (const auto& group : groups)
        for (const auto& row : group.rows)
            std::for_each (row.begin(), row.end(), add);

    learn.setToggleable (true);
    learn.setColour (juce::TextButton::buttonOnColourId, palette::colourOf (plot::Ink::noise));
    learn.onClick = [this] { toggleLearning(); };
    listen.setColour (juce::TextButton::buttonOnColourId, palette::warning);
}

void ControlStrip::refresh()
{
    const auto rateHz = processor.timing().sampleRateHz;
    carrier.limitTravel (rateHz / 2.0);
    tune.limitTravel (rateHz / 2.0);
    bandwidth.limitTravel (rateHz);

    for (auto* value :
         std::initializer_list<ValueControl*> { &carrier, &tune, &bandwidth, &noiseLevel, &maxReduction, &sensitivity,
                                                &clipLevel, &keep, &phase, &carrierFine, &gain, &mix })
        value->refresh();
    for (auto* field : { &noise, &hum, &link, &prior, &scheme })
        field->refresh();
    for (auto* button : { &clips, &dropouts, &clicks, &iq, &swapIq, &listen })
        button->refresh();

    learn.setToggleState (processor.isLearning(), juce::dontSendNotification);
    learn.setButtonText (processor.isLearning() ? "Stop" : "Learn");
    if (showWhatApplies (parameters.settings()))
        resized();
}

/// Returns whether anything appeared or went. A control that is having an effect is never hidden.
bool ControlStrip::showWhatApplies (const Settings& settings)
{
    auto changed = false;
    const auto show = [&] (Component& component, bool applies)
    {
        changed |= component.isVisible() != applies;
        component.setVisible (applies);
    };

    const auto radio = settings.isRadio(), denoising = settings.noise != NoiseSource::off;
    show (carrier, ! (radio && settings.iq));
    show (tune, radio && settings.iq);
    show (hum, settings.mode != Mode::demodulate);
    show (maxReduction, denoising);
    show (link, denoising && processor.getTotalNumInputChannels() > 1);
    show (sensitivity, settings.repairDropouts || settings.repairClicks);
    show (clipLevel, settings.repairClips || settings.hasClipLevel());
    show (keep, settings.mode == Mode::reconstruct || settings.keepPercent < 100.0);
    show (scheme, radio);
    show (iq, radio);
    show (swapIq, radio && settings.iq);
    show (phase, settings.mode == Mode::modulate || (radio && settings.scheme == Scheme::qam));
    show (carrierFine, radio || settings.carrierFineHz != 0.0);
    show (mix, ! radio);
    show (listen, ! radio);
    return changed;
}

void ControlStrip::toggleLearning()
{
    if (! processor.isLearning())
        processor.startLearning();
    else if (! processor.stopLearning())
        NoticeBoard::post (*this, "Nothing was heard, so nothing was learnt. Play the noise while Learn is lit.");
}

void ControlStrip::resized()
{
    auto bounds = getLocalBounds();
    const auto shownGroups = carrierFine.isVisible() ? 4 : 3;
    const auto knobWidth = std::clamp ((getWidth() - 684) / 3, 84, 104);
    for (auto* knob : std::initializer_list<Component*> { &carrier, &bandwidth, &noiseLevel })
    {
        knob->setBounds (bounds.removeFromLeft (knobWidth));
        bounds.removeFromLeft (6);
    }
    tune.setBounds (carrier.getBounds());

    const auto pitch = bounds.getWidth() / shownGroups;
    bounds = bounds.removeFromRight (pitch * shownGroups);
    for (auto& group : groups)
    {
        const auto isShown = std::any_of (group.rows.begin(), group.rows.end(),
                                          [] (const auto& row) { return ! visibleOf (row).empty(); });
        group.bounds = bounds.removeFromLeft (isShown ? pitch : 0).withTrimmedLeft (groupGap);
        layOut (group);
    }
    repaint();
}

void ControlStrip::layOut (Group& group)
{
    auto column = group.bounds.withTrimmedTop (groupTitleHeight);
    for (const auto& candidates : group.rows)
    {
        const auto row = visibleOf (candidates);
        if (row.empty())
            continue;

        auto cell = column.removeFromTop (Look::fieldHeight);
        column.removeFromTop (rowGap);
        if (row.back() == &learn)
        {
            learn.setBounds (cell.removeFromRight (learnWidth));
            noise.setBounds (cell.withTrimmedRight (2));
        }
        else
        {
            layOutByText (row, cell, 2);
        }
    }
}

void ControlStrip::paint (juce::Graphics& g)
{
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    for (const auto& group : groups)
        if (! group.bounds.isEmpty())
            g.drawText (group.title, group.bounds.withTrimmedLeft (1), juce::Justification::topLeft);
}
} // namespace sincere
