#include "Plots/Frame.h"

#include "Plots/Palette.h"

namespace sincere::plot
{
namespace
{
constexpr float tickFontHeight = 12.5f, tickGap = 6.0f;

float withinReach (double proportion)
{
    return static_cast<float> (std::clamp (proportion, -20.0, 21.0));
}

std::vector<Tick> verticalTicks (const Frame& frame)
{
    return frame.y.ticks (std::max (4, static_cast<int> (frame.area.getHeight() / 22.0f)));
}

float widestLabel (const std::vector<Tick>& ticks)
{
    float widest = 0.0f;
    for (const auto& tick : ticks)
        widest = std::max (widest, palette::widthOf (tick.label, palette::font (tickFontHeight)));
    return widest;
}

std::vector<Tick> horizontalTicks (const Frame& frame)
{
    const auto widthPerLabel = frame.x.logarithmic ? 44.0f : 70.0f;
    auto ticks = frame.x.ticks (static_cast<int> (frame.area.getWidth() / widthPerLabel));
    if (const auto needed = widestLabel (ticks) + 16.0f; needed > widthPerLabel)
        return frame.x.ticks (static_cast<int> (frame.area.getWidth() / needed));
    return ticks;
}
} // namespace

float Frame::xOf (double value) const noexcept
{
    return area.getX() + area.getWidth() * withinReach (x.proportionOf (value));
}

float Frame::yOf (double value) const noexcept
{
    return area.getBottom() - area.getHeight() * withinReach (y.proportionOf (value));
}

double Frame::valueAtX (float position) const noexcept
{
    return x.valueAt ((position - area.getX()) / area.getWidth());
}

double Frame::valueAtY (float position) const noexcept
{
    return y.valueAt ((area.getBottom() - position) / area.getHeight());
}

float Frame::verticalLabelWidth() const
{
    return widestLabel (verticalTicks (*this)) + tickGap;
}

void Frame::paintGrid (juce::Graphics& g) const
{
    g.setColour (palette::well);
    g.fillRect (area);
    for (const auto& tick : horizontalTicks (*this))
    {
        g.setColour (tick.label.empty() ? palette::faintGrid : palette::grid);
        g.fillRect (area.withX (std::min (std::floor (xOf (tick.value)), area.getRight() - 1.0f)).withWidth (1.0f));
    }
    for (const auto& tick : verticalTicks (*this))
    {
        g.setColour (tick.label.empty() ? palette::faintGrid : palette::grid);
        g.fillRect (area.withY (std::min (std::floor (yOf (tick.value)), area.getBottom() - 1.0f)).withHeight (1.0f));
    }
}

void Frame::paintTickLabels (juce::Graphics& g) const
{
    g.setColour (palette::dimText);
    g.setFont (palette::font (tickFontHeight));
    for (const auto& tick : horizontalTicks (*this))
    {
        const auto width = palette::widthOf (tick.label, g.getCurrentFont()) + 2.0f;
        const auto left = std::clamp (xOf (tick.value) - width / 2.0f, area.getX() - 4.0f,
                                      std::max (area.getX(), area.getRight() - width));
        g.drawText (tick.label, juce::Rectangle (left, area.getBottom(), width, labelHeight),
                    juce::Justification::centred, false);
    }
    for (const auto& tick : verticalTicks (*this))
    {
        const auto top = std::max (area.getY() - 4.0f, std::min (yOf (tick.value) - 7.0f, area.getBottom() - 12.0f));
        g.drawText (tick.label, juce::Rectangle (area.getX() - tickGap - 200.0f, top, 200.0f, 14.0f),
                    juce::Justification::centredRight, false);
    }
}

void Frame::paintAxisNames (juce::Graphics& g, const Panel& panel, float left) const
{
    g.setColour (palette::dimText);
    g.setFont (palette::font (tickFontHeight));
    g.drawText (palette::fromUtf8 (panel.x.label), area.withY (area.getBottom() + labelHeight).withHeight (14.0f),
                juce::Justification::centred);

    const juce::Graphics::ScopedSaveState state (g);
    const juce::Point centre { left, area.getCentreY() };
    g.addTransform (juce::AffineTransform::rotation (-juce::MathConstants<float>::halfPi, centre.x, centre.y));
    g.drawText (palette::fromUtf8 (panel.y.label), juce::Rectangle (area.getHeight(), labelHeight).withCentre (centre),
                juce::Justification::centred);
}
} // namespace sincere::plot
