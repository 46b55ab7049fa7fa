#include "Plots/Frame.h"
#include "Plots/Palette.h"

#include <set>

namespace sincere::plot
{
namespace
{
using Polyline = std::vector<juce::Point<float>>;

/// Calls `use (begin, end)` for each longest run of indices at which `isPresent` holds.
template <typename Predicate, typename Use>
void forEachRun (std::size_t count, Predicate isPresent, Use use)
{
    for (std::size_t begin = 0, end = 0; begin < count; begin = ++end)
    {
        while (end < count && isPresent (end))
            ++end;
        if (end > begin)
            use (begin, end);
    }
}

/// Of neighbours that share half a pixel's column, only the highest and the lowest are kept.
Polyline thinnedPoints (const Frame& frame, const Curve& curve, std::size_t begin, std::size_t end)
{
    Polyline points;
    const auto pointAt = [&] (std::size_t index)
    { return juce::Point (frame.xOf (curve.x[index]), frame.yOf (curve.y[index])); };

    for (auto index = begin; index < end;)
    {
        const auto column = frame.xOf (curve.x[index]);
        auto lowest = index, highest = index;
        for (++index; index < end && std::abs (frame.xOf (curve.x[index]) - column) < 0.5f; ++index)
        {
            lowest = curve.y[index] < curve.y[lowest] ? index : lowest;
            highest = curve.y[index] > curve.y[highest] ? index : highest;
        }
        points.push_back (pointAt (std::min (lowest, highest)));
        if (lowest != highest)
            points.push_back (pointAt (std::max (lowest, highest)));
    }
    return points;
}

juce::Path pathThrough (const Polyline& points)
{
    juce::Path path;
    path.preallocateSpace (3 * static_cast<int> (points.size()) + 12);
    path.startNewSubPath (points.front());
    for (std::size_t index = 1; index < points.size(); ++index)
        path.lineTo (points[index]);
    return path;
}

void paintPolyline (juce::Graphics& g, const Frame& frame, const Curve& curve, const Polyline& points)
{
    const auto colour = palette::colourOf (curve.ink);
    auto path = pathThrough (points);
    const juce::PathStrokeType stroke (curve.style == Curve::Style::thin ? 1.0f : 1.5f, juce::PathStrokeType::beveled);
    g.setColour (colour);

    if (curve.style == Curve::Style::filled)
    {
        path.lineTo (points.back().x, frame.area.getBottom());
        path.lineTo (points.front().x, frame.area.getBottom());
        path.closeSubPath();
        g.setColour (colour.withAlpha (0.27f));
        g.fillPath (path);
    }
    else if (curve.style == Curve::Style::dashed)
    {
        constexpr float dashes[] { 5.0f, 4.0f };
        juce::Path dashed;
        stroke.createDashedStroke (dashed, path, dashes, 2);
        g.fillPath (dashed);
    }
    else
    {
        g.strokePath (path, stroke);
    }
}

void paintPoints (juce::Graphics& g, const Frame& frame, const Curve& curve, std::size_t count)
{
    const auto size = static_cast<float> (count) > frame.area.getWidth() / 2.0f ? 2.2f : 4.0f;
    std::set<std::pair<int, int>> taken;
    g.setColour (palette::colourOf (curve.ink));
    for (std::size_t index = 0; index < count; ++index)
    {
        const juce::Point point (frame.xOf (curve.x[index]), frame.yOf (curve.y[index]));
        if (frame.area.expanded (size).contains (point) && taken.emplace (point.x, point.y).second)
            g.fillEllipse (juce::Rectangle (size, size).withCentre (point));
    }
}

void paintCurve (juce::Graphics& g, const Frame& frame, const Curve& curve)
{
    const auto count = std::min (curve.x.size(), curve.y.size());
    if (curve.style == Curve::Style::points)
        return paintPoints (g, frame, curve, count);

    forEachRun (
        count, [&] (std::size_t index) { return std::isfinite (curve.x[index]) && std::isfinite (curve.y[index]); },
        [&] (std::size_t begin, std::size_t end)
        { paintPolyline (g, frame, curve, thinnedPoints (frame, curve, begin, end)); });
}

/// Along the top and back along the bottom, never thinner than a pixel, so that silence is still a line.
Polyline ribbonOutline (const Frame& frame, const Ribbon& ribbon, std::size_t begin, std::size_t end)
{
    Polyline top, bottom;
    for (auto index = begin; index < end;)
    {
        const auto column = frame.xOf (ribbon.x[index]);
        auto low = ribbon.low[index], high = ribbon.high[index];
        for (++index; index < end && frame.xOf (ribbon.x[index]) - column < 0.5f; ++index)
        {
            low = std::min (low, ribbon.low[index]);
            high = std::max (high, ribbon.high[index]);
        }
        const auto upper = frame.yOf (high), lower = frame.yOf (low);
        const auto growth = std::max (0.0f, 1.0f - (lower - upper)) / 2.0f;
        top.emplace_back (column, upper - growth);
        bottom.emplace_back (column, lower + growth);
    }
    top.insert (top.end(), bottom.rbegin(), bottom.rend());
    return top;
}

void paintRibbon (juce::Graphics& g, const Frame& frame, const Ribbon& ribbon)
{
    g.setColour (palette::colourOf (ribbon.ink).withAlpha (ribbon.opacity));
    forEachRun (
        std::min ({ ribbon.x.size(), ribbon.low.size(), ribbon.high.size() }),
        [&] (std::size_t index) { return std::isfinite (ribbon.x[index] + ribbon.low[index] + ribbon.high[index]); },
        [&] (std::size_t begin, std::size_t end)
        {
            auto path = pathThrough (ribbonOutline (frame, ribbon, begin, end));
            path.closeSubPath();
            g.fillPath (path);
        });
}

void paintSpan (juce::Graphics& g, const Frame& frame, const Span& span)
{
    const auto left = frame.xOf (span.start), right = frame.xOf (span.end);
    const auto column = frame.area.withX (left).withWidth (std::max (right - left, 1.5f));
    const auto colour = palette::colourOf (span.ink);
    if (! span.flagOnly)
    {
        g.setColour (colour.withAlpha (0.1f));
        g.fillRect (column);
    }
    g.setColour (colour);
    g.fillRect (column.withHeight (span.flagOnly ? 6.0f : 3.0f));
}
} // namespace

void Frame::paintData (juce::Graphics& g, const Panel& panel) const
{
    const juce::Graphics::ScopedSaveState state (g);
    g.reduceClipRegion (area.toNearestInt());
    for (const auto& span : panel.spans)
        paintSpan (g, *this, span);
    for (const auto& ribbon : panel.ribbons)
        paintRibbon (g, *this, ribbon);
    for (const auto& curve : panel.curves)
        paintCurve (g, *this, curve);
}
} // namespace sincere::plot
