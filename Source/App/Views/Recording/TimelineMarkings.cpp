#include "App/Views/Recording/TimelineMarkings.h"

#include "Plots/Palette.h"

namespace sincere
{
namespace
{
const juce::Colour protectionColour { 0xff62d6b4 };

void paintTag (juce::Graphics& g, const juce::String& words, juce::Rectangle<float> box, juce::Colour colour)
{
    const auto font = palette::font (12.0f);
    const auto width = palette::widthOf (words, font) + 10.0f;
    if (box.getWidth() < width)
        return;
    const auto tag = box.withSize (width, 16.0f);
    g.setColour (colour);
    g.fillRect (tag);
    g.setColour (palette::well);
    g.setFont (font);
    g.drawText (words, tag, juce::Justification::centred);
}

void paintBox (juce::Graphics& g, juce::Rectangle<float> box, juce::Colour colour, float opacity)
{
    g.setColour (colour.withAlpha (opacity));
    g.fillRect (box);

    // A dark rim sets the outline off from the brightest colours.
    g.setColour (palette::well.withAlpha (0.6f));
    g.drawRect (box.getSmallestIntegerContainer().expanded (1));
    g.setColour (colour);
    g.drawRect (box.getSmallestIntegerContainer());
}
} // namespace

void TimelineMarkings::paint (juce::Graphics& g, const TimelineGeometry& geometry) const
{
    const auto overview = geometry.overview.toFloat();
    const auto inOverview = [&] (double start, double end)
    { return overview.withLeft (geometry.overviewXOf (start)).withRight (geometry.overviewXOf (end)); };

    g.setColour (palette::colourOf (plot::Ink::noise));
    for (const auto& range : outdated)
        g.fillRect (inOverview (range.startSeconds, range.endSeconds).removeFromBottom (2.0f));
    const auto window = inOverview (geometry.visibleSeconds.getStart(), geometry.visibleSeconds.getEnd());
    paintBox (g, window.withWidth (std::max (window.getWidth(), 3.0f)), palette::accent, 0.16f);

    const juce::Graphics::ScopedSaveState state (g);
    g.reduceClipRegion (geometry.lanes());
    const auto body = geometry.lanes().withTop (geometry.waveform.getY()).toFloat();
    const auto inBody = [&] (const TimeRange& range) { return geometry.boxOf (range).getIntersection (body); };

    std::vector<TimeRange> unprocessed (edits.processed.empty() ? 0 : 1, { 0.0, geometry.totalSeconds });
    for (const auto& range : edits.processed)
        unprocessed = without (unprocessed, range);
    for (const auto& range : unprocessed)
    {
        // The spectrogram keeps its colours, so that its levels can be compared across the edge.
        g.setColour (palette::well.withAlpha (0.5f));
        g.fillRect (inBody (range).getIntersection (geometry.waveform.toFloat()));
        g.setColour (palette::dimText);
        g.drawRect (geometry.boxOf (range).expanded (0.0f, 1.0f).getSmallestIntegerContainer());
        paintTag (g, "Not processed", inBody (range), palette::dimText);
    }
    for (const auto& range : edits.protectedRanges)
    {
        paintBox (g, geometry.boxOf (range).withTop (body.getY()), protectionColour, 0.1f);
        paintTag (g, "Protected", inBody (range), protectionColour);
    }
    for (const auto& range : edits.marked)
        paintBox (g, geometry.boxOf (range), palette::warning.withAlpha (0.8f), 0.0f);
    for (const auto& range : showsInput ? std::vector<TimeRange>() : outdated)
    {
        g.setColour (palette::well.withAlpha (0.35f));
        g.fillRect (inBody (range));
        paintTag (g, hasFailed ? "No result" : "Rendering",
                  inBody (range).withTop (geometry.spectrogram.toFloat().getY()), palette::colourOf (plot::Ink::noise));
    }

    if (chosenRepair)
    {
        const auto box = geometry.boxOf (*chosenRepair);
        g.setColour (palette::warning.withAlpha (box.getWidth() > 40.0f ? 0.08f : 0.2f));
        g.fillRect (box.withBottom (static_cast<float> (geometry.waveform.getBottom())).expanded (1.0f, 0.0f));
        juce::Path pointer;
        pointer.addTriangle (box.getCentreX() - 7.0f, box.getY(), box.getCentreX() + 7.0f, box.getY(), box.getCentreX(),
                             static_cast<float> (geometry.flags.getBottom()));
        g.setColour (palette::text);
        g.fillPath (pointer);
    }
    if (selection && selection->band)
    {
        // All but Repair act on the whole of a box's time.
        const auto column = geometry.boxOf ({ selection->startSeconds, selection->endSeconds });
        constexpr std::array dashes { 3.0f, 3.0f };
        g.setColour (palette::text);
        for (const auto x : { std::floor (column.getX()) + 0.5f, std::ceil (column.getRight()) - 0.5f })
            g.drawDashedLine ({ x, column.getY(), x, column.getBottom() }, dashes.data(), dashes.size());
    }
    if (selection)
        paintBox (g, geometry.boxOf (*selection), palette::text, 0.14f);
}

void paintFlags (juce::Graphics& g, const TimelineGeometry& geometry, std::span<const ListedRepair> repairs,
                 double sampleRateHz)
{
    const auto lane = geometry.flags;
    std::vector<const ListedRepair*> byPixel (lane.getWidth());
    const auto pixelOf = [&] (std::int64_t frame)
    { return static_cast<int> (std::floor (geometry.xOf (static_cast<double> (frame) / sampleRateHz))) - lane.getX(); };
    for (const auto& repair : repairs)
        for (auto x = std::max (pixelOf (repair.range.start), 0);
             x <= std::min (pixelOf (repair.range.end) + 1, lane.getWidth() - 1); ++x)
            if (byPixel[x] == nullptr || repair.isLessSureThan (*byPixel[x]))
                byPixel[x] = &repair;

    for (int x = 0; x < lane.getWidth(); ++x)
    {
        if (const auto* repair = byPixel[x])
        {
            const auto height =
                juce::roundToInt (juce::jmap (repair->doubt(), 3.0f, static_cast<float> (lane.getHeight())));
            g.setColour (repair->changesAudio() ? palette::warning : palette::dimText);
            g.fillRect (lane.getX() + x, lane.getY(), 1, height);
        }
    }
}
} // namespace sincere
