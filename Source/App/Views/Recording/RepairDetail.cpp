#include "App/Views/Recording/RepairDetail.h"

#include "App/Views/Layout.h"
#include "App/Views/Recording/RepairTable.h"
#include "Bounce/Findings.h"
#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
constexpr int detailButtonHeight = 28;

/// On each side of a repair: enough of the waveform to judge how it continues.
constexpr double leastContextSeconds = 0.0015, mostShownSeconds = 3.0;
} // namespace

RepairDetail::RepairDetail (Workbench& owner) : bench (owner)
{
    setTitle ("Chosen repair");
    addChildren (*this, { &compare, &refuse });
    compare.onClick = [this] { bench.compareChosenRepair(); };
    refuse.onClick = [this] { bench.toggleChosenRefusal(); };
}

void RepairDetail::refresh()
{
    const auto& chosen = bench.chosenRepair();
    const auto heard = bench.player().tapOfPass();
    compare.setEnabled (chosen && bench.player().canPlay());
    compare.setButtonText (! heard ? "Compare (C)" : heard == Tap::input ? "Before" : "After");
    compare.setColour (juce::TextButton::buttonOnColourId,
                       palette::colourOf (heard == Tap::input ? plot::Ink::input : plot::Ink::output));
    compare.setToggleState (heard.has_value(), juce::dontSendNotification);
    refuse.setEnabled (chosen.has_value());
    refuse.setButtonText (chosen && chosen->state == ListedRepair::State::refused ? "Allow (X)" : "Refuse (X)");

    if (std::exchange (hasRepairs, ! bench.repairs().empty()) == bench.repairs().empty())
        repaint();

    const auto isOutdated = chosen && ! bench.preview().outdatedIn (chosen->range).empty();
    if (chosen == shown && isOutdated == isRendering && (! chosen || shownAudio == bench.audioRevision()))
        return;
    shown = chosen;
    isRendering = isOutdated;
    shownAudio = bench.audioRevision();
    if (shown)
        plotRepair (*shown);
    repaint();
}

void RepairDetail::plotRepair (const ListedRepair& repair)
{
    const auto run = repair.leastSure;
    const auto context = std::max ({ run.length() / 2, bench.frameAt (leastContextSeconds), std::int64_t { 8 } });
    const SampleRange range { run.start - context,
                              std::min (run.end + context, run.start + bench.frameAt (mostShownSeconds)) };
    const auto stepMs = 1000.0 * bench.secondsAt (1);

    panel = {};
    panel.spans.push_back ({ .start = 0.0, .end = stepMs * static_cast<double> (run.length()), .flagOnly = true });
    plot::addWaveform (panel, bench.samples (Tap::result, repair.leastSureChannel, range),
                       { -stepMs * static_cast<double> (context), stepMs }, false);
    for (auto& curve : panel.curves)
    {
        curve.style = plot::Curve::Style::line;
        curve.name = curve.ink == plot::Ink::input ? "Before" : "After";
    }
}

void RepairDetail::paint (juce::Graphics& g)
{
    auto bounds = getLocalBounds().withTrimmedBottom (detailButtonHeight + 8);
    if (! shown)
    {
        g.setColour (palette::well);
        g.fillRoundedRectangle (bounds.toFloat(), Look::cornerRadius);
        g.setColour (palette::dimText);
        g.setFont (palette::font (13.5f));
        g.drawFittedText (! hasRepairs ? "No repairs so far. Each will be listed here, the least sure first."
                                       : "Click a repair, or step through them with the up and down keys, "
                                         "to see it and to hear it before and after.",
                          bounds.reduced (24), juce::Justification::centred, 4, 1.0f);
        return;
    }

    const auto channels = bench.info().channels;
    auto top = bounds.removeFromTop (headingHeight);
    paintHeading (g, kindText (*shown) + " at " + clockText (bench.secondsAt (shown->range.start)), top);
    g.setFont (palette::font (13.0f));
    g.drawText (isRendering ? "Rendering..."
                            : dotted ({ durationText (bench.secondsAt (shown->range.length())),
                                        channels > 1 ? channelText (shown->leastSureChannel, channels) : "" }),
                top, juce::Justification::centredRight);
    plot::paintLegend (g, panel, bounds.removeFromTop (20).toFloat());

    plot::Frame frame { bounds.toFloat().withTrimmedBottom (plot::Frame::labelHeight), plot::horizontalScaleOf (panel),
                        plot::verticalScaleOf (panel) };
    frame.area.removeFromLeft (frame.verticalLabelWidth());
    frame.paintGrid (g);
    frame.paintData (g, panel);
    frame.paintTickLabels (g);
    g.drawText ("ms", bounds.removeFromBottom (juce::roundToInt (plot::Frame::labelHeight)),
                juce::Justification::centredLeft);
}

void RepairDetail::resized()
{
    RowLayout row { getLocalBounds().removeFromBottom (detailButtonHeight) };
    row.fromLeft (compare, getWidth() / 2 - 1);
    refuse.setBounds (row.rest);
}
} // namespace sincere
