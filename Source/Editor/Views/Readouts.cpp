#include "Editor/Views/Readouts.h"

#include "Editor/Views/PlotView.h"
#include "Editor/Widgets/Look.h"

namespace sincere
{
namespace
{
constexpr plot::Scale meterLevels { -60.0, 6.0 };
constexpr std::array countedKinds { RepairEvent::Kind::clip, RepairEvent::Kind::dropout, RepairEvent::Kind::click };
constexpr std::array countNames { "Clips", "Dropouts", "Clicks" };
constexpr int goniometerPoints = 1024, statusRowHeight = 19;

juce::String heldText (const Monitor::Level& level)
{
    const auto db = juce::Decibels::gainToDecibels (level.held);
    return db <= -99.0f ? palette::fromUtf8 ("-\u221e") : (db >= 0.05f ? "+" : "") + plot::fixedText (db, 1);
}

void paintHeading (juce::Graphics& g, const juce::Component& component, const juce::String& text,
                   juce::Rectangle<int> row)
{
    g.setColour (component.hasKeyboardFocus (false) ? palette::accent : palette::dimText);
    g.setFont (palette::boldFont (13.0f));
    g.drawText (text, row, juce::Justification::centredLeft);
}

void paintNamedValue (juce::Graphics& g, const juce::String& name, const juce::String& value, juce::Rectangle<int> row)
{
    g.setFont (palette::font());
    g.setColour (palette::dimText);
    g.drawText (name, row, juce::Justification::centredLeft);
    g.setColour (palette::text);
    g.drawText (value, row, juce::Justification::centredRight);
}
} // namespace

Meters::Meters (Monitor& source) : Button ("Meters"), monitor (source)
{
    setTooltip ("Peak levels in dBFS. The highest is held, and lit if it reached full scale. Click to reset.");
    setOpaque (true);
    onClick = [&source] { source.resetHeldLevels(); };
}

void Meters::refresh()
{
    if (input == monitor.input() && output == monitor.output())
        return;

    const auto sameText = input.held == monitor.input().held && output.held == monitor.output().held;
    input = monitor.input();
    output = monitor.output();
    setDescription ("Highest peak in " + heldText (input) + " dB, out " + heldText (output) + " dB");
    repaint (sameText ? view::plotAreaOf (*this).withLeft (24) : getLocalBounds());
}

void Meters::paintButton (juce::Graphics& g, bool, bool)
{
    g.fillAll (palette::window);
    auto bars = view::plotAreaOf (*this).withLeft (24).toFloat();
    const plot::Frame frame { bars, {}, meterLevels };
    g.setFont (palette::font (12.5f));
    g.setColour (hasKeyboardFocus (false) ? palette::accent : palette::dimText);
    g.drawText ("dB", 0, 0, 20, view::headingHeight, juce::Justification::centredRight);
    for (const auto db : { 0, -12, -24, -36, -48 })
        g.drawText (juce::String (db), juce::Rectangle (0.0f, frame.yOf (db) - 7.0f, 20.0f, 14.0f),
                    juce::Justification::centredRight, false);

    const auto width = std::floor (bars.getWidth() / 2.0f) - 2.0f;
    paintMeter (g, input, "In", palette::colourOf (plot::Ink::input), bars.removeFromLeft (width));
    paintMeter (g, output, "Out", palette::accent, bars.removeFromRight (width));
}

void Meters::paintMeter (juce::Graphics& g, const Monitor::Level& level, const juce::String& name, juce::Colour colour,
                         juce::Rectangle<float> bars) const
{
    const plot::Frame frame { bars, {}, meterLevels };
    const auto channels = monitor.history().channels();
    g.setColour (palette::well);
    g.fillRect (bars);

    const auto inner = bars.reduced (5.0f, 0.0f);
    const auto pitch = (inner.getWidth() + 1.0f) / static_cast<float> (channels);
    g.setColour (colour.withAlpha (0.85f));
    for (int channel = 0; channel < channels; ++channel)
        g.fillRect (inner.withX (inner.getX() + pitch * static_cast<float> (channel))
                        .withWidth (pitch - 1.0f)
                        .withTop (frame.yOf (juce::Decibels::gainToDecibels (level.peaks[channel])))
                        .getIntersection (bars));
    g.setColour (palette::dimText);
    g.fillRect (bars.withY (std::floor (frame.yOf (0.0))).withHeight (1.0f));

    g.setFont (palette::font (12.5f));
    g.drawText (name, bars.withY (bars.getBottom()).withHeight (plot::Frame::labelHeight),
                juce::Justification::centred);

    const auto lamp = bars.withY (6.0f).withHeight (19.0f);
    g.setColour (level.isOver() ? palette::warning : palette::field);
    g.fillRoundedRectangle (lamp, 3.0f);
    g.setColour (level.isOver() ? palette::well : palette::text);
    g.drawText (heldText (level), lamp, juce::Justification::centred, false);
}

RepairCounts::RepairCounts (Monitor& source) : Button ("Repairs"), monitor (source)
{
    setTooltip ("What has been repaired, on all channels, while the editor was open. Click to reset.");
    onClick = [&source] { source.resetCounts(); };
}

void RepairCounts::refresh (bool removesHum)
{
    const auto before = std::pair (counts, hum);
    const auto humHz = monitor.model().humHz;
    hum = ! removesHum ? "" : humHz > 0.0 ? plot::fixedText (humHz, 1) + " Hz" : "none";
    for (std::size_t row = 0; row < counts.size(); ++row)
    {
        const auto count = static_cast<juce::int64> (monitor.count (countedKinds[row]));
        counts[row] = count < 10000 ? juce::String (count) : juce::String (count / 1000) + "k";
    }
    if (std::pair (counts, hum) != before)
    {
        setDescription (counts[0] + " clips, " + counts[1] + " dropouts, " + counts[2] + " clicks"
                        + (hum.isEmpty() ? "" : ", hum: " + hum));
        repaint();
    }
}

void RepairCounts::paintButton (juce::Graphics& g, bool, bool)
{
    auto rows = view::plotAreaOf (*this).withLeft (0);
    g.setColour (palette::well);
    g.fillRect (rows);
    rows.reduce (6, 4);
    paintHeading (g, *this, "Repaired", rows.removeFromTop (22));
    for (std::size_t row = 0; row < counts.size(); ++row)
        paintNamedValue (g, countNames[row], counts[row], rows.removeFromTop (22));
    if (hum.isNotEmpty())
        paintNamedValue (g, "Hum", hum, rows.removeFromTop (22));
}

Goniometer::Goniometer (const Monitor& source) : monitor (source)
{
    setComponentID ("goniometer");
    setTitle ("Goniometer");
    setTooltip ("The output's stereo image, scaled to fit. Mono is upright, and opposite phase lies flat.");
    setOpaque (true);
}

void Goniometer::refresh (bool newAudio, bool hasReceiver)
{
    juce::StringPairArray found;
    if (const auto radio = monitor.model().radio; hasReceiver)
    {
        found.set ("Carrier", radio.locked ? "locked" : "searching");
        found.set ("Offset", radio.locked
                                 ? (radio.offsetHz >= 0.05 ? "+" : "") + plot::fixedText (radio.offsetHz, 1) + " Hz"
                                 : "none");
        found.set ("Pilot", radio.pilot ? "stereo" : "none: mono");
    }
    if (found != status)
    {
        status = found;
        setDescription (status.getDescription());
        repaint();
    }

    if (newAudio && isVisible())
    {
        left = monitor.outputAnalyser().newest (0, goniometerPoints);
        right = monitor.outputAnalyser().newest (1, goniometerPoints);
        peak *= 0.95f;
        for (std::size_t index = 0; index < left.size(); ++index)
            peak = std::max (peak, left[index] * left[index] + right[index] * right[index]);
        repaint (scopeArea());
    }
}

juce::Rectangle<int> Goniometer::scopeArea() const
{
    const auto area = view::plotAreaOf (*this).withLeft (0);
    return status.size() == 0 ? area : area.withBottom (getHeight() - statusRowHeight * status.size() - 4);
}

void Goniometer::paint (juce::Graphics& g)
{
    g.fillAll (palette::window);
    paintHeading (g, *this, "Stereo image", getLocalBounds().removeFromTop (view::headingHeight).withTrimmedLeft (6));
    paintScope (g);

    auto rows = getLocalBounds().withTop (scopeArea().getBottom() + 4);
    for (const auto& name : status.getAllKeys())
        paintNamedValue (g, name, status[name], rows.removeFromTop (statusRowHeight));
}

void Goniometer::paintScope (juce::Graphics& g) const
{
    const auto area = scopeArea().toFloat();
    const auto centre = area.getCentre();
    const auto radius = std::min (area.getWidth(), area.getHeight()) / 2.0f - 8.0f;
    const auto diagonal = radius * juce::MathConstants<float>::sqrt2 / 2.0f;
    g.setColour (palette::well);
    g.fillRect (area);
    g.setColour (palette::grid);
    g.drawEllipse (juce::Rectangle (centre, centre).expanded (radius), 1.0f);

    g.setFont (palette::font (12.5f));
    for (const auto side : { -1.0f, 1.0f })
    {
        const juce::Point reach (side * diagonal, -diagonal);
        g.setColour (palette::grid);
        g.drawLine ({ centre - reach, centre + reach });
        g.setColour (palette::dimText);
        g.drawText (side < 0.0f ? "L" : "R",
                    juce::Rectangle (14.0f, 14.0f).withCentre (centre + reach + juce::Point (side * 7.0f, -7.0f)),
                    juce::Justification::centred);
    }

    const auto scale = diagonal / std::sqrt (std::max (peak, 1e-8f));
    const auto dot = juce::Rectangle (centre, centre).expanded (0.5f + radius / 250.0f);
    g.setColour (palette::accent.withAlpha (0.55f));
    for (std::size_t index = 0; index < left.size(); ++index)
        g.fillRect (dot + juce::Point (right[index] - left[index], -left[index] - right[index]) * scale);
}
} // namespace sincere
