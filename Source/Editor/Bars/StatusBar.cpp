#include "Editor/Bars/StatusBar.h"

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/Words.h"
#include "Engine/Band/BandPlan.h"
#include "Plots/Scale.h"

namespace sincere
{
namespace
{
constexpr juce::uint32 noticeDurationMs = 6000;

juce::String timingText (const Timing& timing)
{
    const auto latencyMs = 1000.0 * timing.latencySamples() / timing.sampleRateHz;
    return "Latency " + plot::fixedText (latencyMs, latencyMs < 100.0 ? 1 : 0) + " ms";
}

juce::String bandWarning (const Settings& settings, const Timing& timing)
{
    const BandPlan plan (settings, timing);
    const auto nyquistHz = timing.sampleRateHz / 2.0;
    if (plan.narrowedToFitCarrier && plan.widenedToTransition)
        return "No band fits around this carrier. Set it between 0 Hz and " + hertzText (nyquistHz) + ".";
    if (plan.input.widthHz() <= 0.0)
        return "The band lies above " + hertzText (nyquistHz) + ", so nothing passes.";
    if (plan.widenedToTransition)
        return "Bandwidth widened to the edges' transition, " + hertzText (plan.bandwidthHz) + ".";
    if (plan.narrowedToFitCarrier)
        return "Bandwidth narrowed to " + hertzText (plan.bandwidthHz) + " to fit around the carrier.";
    if (! settings.isRadio() && settings.carrierHz > 0.0 && settings.bandwidthHz >= fullBandwidthHz)
        return "The carrier does nothing while the bandwidth is full.";
    if (! settings.isRadio() && plan.input.lowHz > 0.0 && plan.input.lowHz < plan.transitionHz / 2.0
        && plan.transitionHz > timing.ofKernel (Edges::minimum).transitionHz)
        return "Linear edges are too gentle in this window for so low a cut. Set Edges to minimum.";
    return {};
}
} // namespace

StatusBar::StatusBar (Processor& owner)
    : processor (owner), window (owner.parameters(), "window"), lowest (owner.parameters(), "latency", "Lowest")
{
    for (auto* child :
         std::initializer_list<Component*> { &windowCaption, &window, &timingLabel, &lowest, &message, &clock })
        addAndMakeVisible (child);
    for (auto* label : { &windowCaption, &timingLabel, &message })
    {
        label->setColour (juce::Label::textColourId, palette::dimText);
        label->setBorderSize ({});
        label->setMinimumHorizontalScale (0.9f);
    }
    message.setJustificationType (juce::Justification::centredRight);
    timingLabel.setTooltip ("The delay reported to the host.");

    clock.setTitle (clock.getName());
    clock.setTooltip ("Whether the host's position follows the input or the delayed output. Auto goes by the host's "
                      "name. Change it if left and right come out mixed, or marks land in the wrong place. If neither "
                      "is right, put Sincere before any plug-in that has latency.");
    clock.addItemList (
        { processor.automaticClock().clock == HostClock::output ? "auto (output)" : "auto (input)", "input", "output" },
        1);
    clock.onChange = [this]
    { processor.document().setHostClock (static_cast<HostClock> (clock.getSelectedItemIndex())); };
}

void StatusBar::refresh (const RadioStatus& radio)
{
    const auto settings = processor.parameters().settings();
    const auto timing = processor.timing();
    window.refresh();
    lowest.refresh();
    timingLabel.setText (timingText (timing), juce::dontSendNotification);
    refreshClock (settings);

    if (juce::Time::getMillisecondCounter() - noticeTimeMs > noticeDurationMs)
        notice.clear();
    const auto text = notice.isNotEmpty() ? notice : warning (settings, timing, radio);
    message.setColour (juce::Label::textColourId, notice.isNotEmpty() ? palette::text : palette::warning);
    message.setText (text, juce::dontSendNotification);
    message.setTooltip (text);
}

void StatusBar::showNotice (const juce::String& text)
{
    notice = text;
    noticeTimeMs = juce::Time::getMillisecondCounter();
    if (isShowing())
        juce::AccessibilityHandler::postAnnouncement (text, juce::AccessibilityHandler::AnnouncementPriority::medium);
}

juce::String StatusBar::warning (const Settings& settings, const Timing& timing, const RadioStatus& radio) const
{
    if (auto problem = processor.problem(); problem.isNotEmpty())
        return problem;
    if (processor.isLearning())
        return "Learning: play only noise, then click Stop.";
    if (settings.bypass)
        return "Bypassed.";
    if (settings.noise == NoiseSource::learnt && ! processor.document().hasNoiseProfile())
        return "No noise has been learnt yet. Click Learn while only noise plays.";
    if (auto text = bandWarning (settings, timing); text.isNotEmpty())
        return text;
    if (settings.mode == Mode::modulate && radio.limiterGain < 1.0)
        return "Limiting, so as not to overmodulate. Turn the input down.";
    if (dependsOnClock (settings) && processor.document().hostClock() == HostClock::automatic
        && ! processor.automaticClock().isMeasured)
        return "This host's clock is a guess. If channels mix or marks miss, change it, or put Sincere first.";
    return {};
}

/// A C-QUAM receiver finds the carrier's phase for itself, and the app's clock is known.
bool StatusBar::dependsOnClock (const Settings& settings) const
{
    return ((settings.isRadio() && settings.scheme == Scheme::qam) || ! processor.document().markedRanges().empty())
           && ! juce::JUCEApplicationBase::isStandaloneApp();
}

void StatusBar::refreshClock (const Settings& settings)
{
    const auto chosen = processor.document().hostClock();
    if (std::exchange (shownClock, chosen) != chosen)
        clock.setSelectedItemIndex (static_cast<int> (chosen), juce::dontSendNotification);

    const auto applies = chosen != HostClock::automatic || dependsOnClock (settings);
    if (clock.isVisible() != applies)
    {
        clock.setVisible (applies);
        resized();
    }
}

void StatusBar::resized()
{
    auto row = getLocalBounds().withSizeKeepingCentre (getWidth(), Look::fieldHeight);
    windowCaption.setBounds (row.removeFromLeft (54));
    window.setBounds (row.removeFromLeft (150));
    timingLabel.setBounds (row.removeFromLeft (118).withTrimmedLeft (12));
    lowest.setBounds (row.removeFromLeft (62));
    if (clock.isVisible())
        clock.setBounds (row.removeFromLeft (192).withTrimmedLeft (12));

    // Tall enough for two lines.
    message.setBounds (row.reduced (8, 0).withY (0).withHeight (getHeight()));
}
} // namespace sincere
