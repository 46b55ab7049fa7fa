#include "Editor/Bars/ControlStrip.h"

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/NoticeBoard.h"

namespace sincere
{
namespace
{
constexpr int groupTitleHeight = 20, rowGap = 4, groupGap = 12, knobWidth = 96;
constexpr std::size_t bandGroup = 2, outputGroup = 4;

constexpr float emptyMeterDb = -100.0f, fullMeterDb = -20.0f;

std::vector<juce::Component*> visibleOf (std::vector<juce::Component*> row)
{
    std::erase_if (row, [] (const juce::Component* component) { return ! component->isVisible(); });
    return row;
}
} // namespace

ControlStrip::ControlStrip (Processor& owner)
    : processor (owner), groups {
          { { "Noise and hum", 206, { { &noise }, { &learn, &link }, { &noiseTaken }, { &hum, &humTaken } } },
            { "Repair", 160, { { &clips, &dropouts, &clicks }, { &sensitivity }, { &clipLevel }, { &keep } } },
            { "",
              136,
              { { &lowCut }, { &highCut }, { &edges }, { &scheme }, { &emphasis }, { &phase }, { &carrierFine } } },
            { "Model", 156, { { &carrier }, { &tune }, { &bandwidth }, { &noiseLevel }, { &prior } } },
            { "", 122, { { &gain }, { &mix }, { &listen }, { &iq }, { &swapIq } } } }
      }
{
    // Tab follows the groups, not the rows of the screen.
    const auto add = [this] (Component* child)
    {
        addAndMakeVisible (child);
        child->setExplicitFocusOrder (getNumChildComponents());
    };
    add (&maxReduction);
    for (const auto& group : groups)
        for (const auto& row : group.rows)
            std::for_each (row.begin(), row.end(), add);

    learn.setColour (juce::TextButton::buttonOnColourId, palette::colourOf (plot::Ink::noise));
    learn.onClick = [this] { toggleLearning(); };
    listen.setColour (juce::TextButton::buttonOnColourId, palette::warning);
}

void ControlStrip::refresh (DisplayModel::TakenOff taken)
{
    showReduction (taken);

    const auto rateHz = processor.timing().sampleRateHz;
    carrier.limitTravel (0.0, rateHz / 2.0);
    tune.limitTravel (-rateHz / 2.0, rateHz / 2.0);
    bandwidth.limitTravel (0.0, rateHz);
    lowCut.followSampleRate();
    highCut.followSampleRate();

    for (auto* value : std::initializer_list<ValueControl*> { &carrier, &tune, &bandwidth, &noiseLevel, &maxReduction,
                                                              &sensitivity, &clipLevel, &keep, &phase, &carrierFine,
                                                              &gain, &mix, &lowCut, &highCut })
        value->refresh();
    noise.refresh();
    for (auto* field : { &hum, &link, &prior, &edges, &scheme, &emphasis })
        field->refresh();
    for (auto* button : { &clips, &dropouts, &clicks, &iq, &swapIq, &listen })
        button->refresh();

    setLit (learn, processor.isLearning());
    learn.setButtonText (processor.isLearning() ? "Stop" : "Learn");
    if (showWhatApplies (parameters.settings()))
        resized();
}

void ControlStrip::showReduction (DisplayModel::TakenOff taken)
{
    const auto show = [] (LevelBar& bar, float rms, const juce::String& prefix)
    {
        const auto levelDb = juce::Decibels::gainToDecibels (rms, emptyMeterDb);
        bar.show (levelDb > emptyMeterDb ? prefix + juce::String (plot::fixedText (levelDb, 0)) + " dBFS" : "none",
                  (levelDb - emptyMeterDb) / (fullMeterDb - emptyMeterDb));
    };
    show (noiseTaken, taken.noiseRms,
          taken.reductionDb < 1.0f ? "" : plot::fixedText (taken.reductionDb, 0) + " dB down, ");
    show (humTaken, taken.humRms, "");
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
    show (humTaken, hum.isVisible() && settings.hum != Hum::off);
    show (link, denoising && processor.getTotalNumInputChannels() > 1);
    show (sensitivity, settings.repairDropouts || settings.repairClicks);
    show (clipLevel, settings.repairClips || settings.hasClipLevel());
    show (keep, settings.mode == Mode::reconstruct || settings.keepPercent < 100.0);
    show (lowCut, ! radio);
    show (highCut, ! radio);
    show (edges, ! radio);
    show (scheme, radio);
    show (emphasis, radio && settings.scheme == Scheme::cquam);
    show (iq, radio);
    show (swapIq, radio && settings.iq);
    show (phase, settings.mode == Mode::modulate || (radio && settings.scheme == Scheme::qam));
    show (carrierFine, radio || settings.carrierFineHz != 0.0);
    show (mix, ! radio);
    show (listen, ! radio);
    groups[bandGroup].title = radio ? "Radio" : "Band";
    groups[outputGroup].title = radio ? "In and out" : "Output";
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
    maxReduction.setBounds (bounds.removeFromLeft (knobWidth));

    auto leastLeft = 0;
    for (const auto& group : groups)
        leastLeft += group.leastWidth + groupGap;
    for (auto& group : groups)
    {
        const auto least = group.leastWidth + groupGap;
        group.bounds = bounds.removeFromLeft (bounds.getWidth() * least / leastLeft).withTrimmedLeft (groupGap);
        leastLeft -= least;
        layOut (group);
    }
    repaint();
}

void ControlStrip::layOut (const Group& group)
{
    auto column = group.bounds.withTrimmedTop (groupTitleHeight);
    for (const auto& candidates : group.rows)
    {
        const auto row = visibleOf (candidates);
        if (row.empty())
            continue;

        layOutByText (row, column.removeFromTop (Look::fieldHeight), 2);
        column.removeFromTop (rowGap);
    }
}

void ControlStrip::paint (juce::Graphics& g)
{
    g.setColour (palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    for (const auto& group : groups)
        g.drawText (group.title, group.bounds.withTrimmedLeft (1), juce::Justification::topLeft);
}
} // namespace sincere
