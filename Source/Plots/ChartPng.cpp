#include "Plots/Frame.h"
#include "Plots/Palette.h"

#include <fstream>
#include <mutex>
#include <span>

namespace sincere::plot
{
namespace
{
constexpr int chartWidth = 1100, rowHeight = 290, titleHeight = 34, chartMargin = 14;
constexpr float pixelsPerPoint = 1.5f;

std::vector<std::span<const Panel>> rowsOf (std::span<const Panel> panels)
{
    std::vector<std::span<const Panel>> rows;
    for (std::size_t begin = 0, end = 1; begin < panels.size(); begin = end++)
    {
        while (end < panels.size() && panels[end].besidePrevious)
            ++end;
        rows.push_back (panels.subspan (begin, end - begin));
    }
    return rows;
}

void paintPanel (juce::Graphics& g, const Panel& panel, juce::Rectangle<float> bounds)
{
    constexpr float headingHeight = 22.0f, axisNameWidth = 20.0f, leastLabelWidth = 36.0f;
    const auto title = palette::fromUtf8 (panel.title);
    const auto titleFont = palette::boldFont (14.0f);

    auto titleRow = bounds.removeFromTop (headingHeight), legendRow = titleRow;
    const auto needed = axisNameWidth + leastLabelWidth + palette::widthOf (title, titleFont) + legendWidth (panel);
    if (needed > bounds.getWidth())
        legendRow = bounds.removeFromTop (headingHeight);

    Frame frame { bounds.withTrimmedBottom (2.0f * Frame::labelHeight + 6.0f), horizontalScaleOf (panel),
                  verticalScaleOf (panel) };
    frame.area.removeFromLeft (axisNameWidth + std::max (leastLabelWidth, std::ceil (frame.verticalLabelWidth())));

    g.setColour (palette::text);
    g.setFont (titleFont);
    g.drawText (title, titleRow.withLeft (frame.area.getX()), juce::Justification::centredLeft);
    paintLegend (g, panel, legendRow);
    frame.paintGrid (g);
    frame.paintTickLabels (g);
    frame.paintAxisNames (g, panel, bounds.getX() + axisNameWidth / 2.0f);
    frame.paintData (g, panel);
}

juce::Image imageOf (const Chart& chart)
{
    const auto rows = rowsOf (chart.panels);
    const auto height =
        chartMargin + (chart.title.empty() ? 0 : titleHeight) + rowHeight * static_cast<int> (rows.size());
    juce::Image image (juce::Image::RGB, juce::roundToInt (chartWidth * pixelsPerPoint),
                       juce::roundToInt (static_cast<float> (height) * pixelsPerPoint), false,
                       juce::SoftwareImageType());
    juce::Graphics g (image);
    g.fillAll (palette::window);
    g.addTransform (juce::AffineTransform::scale (pixelsPerPoint));

    auto bounds = juce::Rectangle (chartWidth, height).withTrimmedTop (chartMargin).withTrimmedRight (chartMargin);
    if (! chart.title.empty())
    {
        g.setColour (palette::text);
        g.setFont (palette::boldFont (19.0f));
        g.drawText (palette::fromUtf8 (chart.title), bounds.removeFromTop (titleHeight).withTrimmedLeft (chartMargin),
                    juce::Justification::topLeft);
    }

    for (const auto& row : rows)
    {
        auto strip = bounds.removeFromTop (rowHeight);
        const auto width = strip.getWidth() / static_cast<int> (row.size());
        for (const auto& panel : row)
            paintPanel (g, panel, strip.removeFromLeft (width).withTrimmedLeft (chartMargin / 2).toFloat());
    }
    return image;
}
} // namespace

void writeChartPng (const Chart& chart, const std::filesystem::path& path)
{
    // Starting and stopping JUCE is not safe from two threads at once, and a batch plots from several.
    static std::mutex mutex;
    const std::scoped_lock lock (mutex);
    const juce::ScopedJuceInitialiser_GUI library;

    juce::MemoryOutputStream png;
    const auto encoded = juce::PNGImageFormat().writeImageToStream (imageOf (chart), png);

    std::ofstream file (path, std::ios::binary);
    file.write (static_cast<const char*> (png.getData()), static_cast<std::streamsize> (png.getDataSize()));
    file.close();
    if (! encoded || ! file)
        throw std::runtime_error ("cannot write the plot '" + path.string() + "'");
}
} // namespace sincere::plot
