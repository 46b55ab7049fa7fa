#include "App/Views/Recording/TimelinePicture.h"

#include "App/Views/Recording/TimelineMarkings.h"
#include "Bounce/Findings.h"
#include "Plots/Frame.h"
#include "Plots/Palette.h"

namespace sincere
{
namespace
{
constexpr float scaleFontHeight = 12.0f;

/// New tiles come many times faster than they are worth drawing.
constexpr juce::uint32 tileIntervalMs = 100;

/// Closer than this, the waveform is drawn from its samples, with the 95% band.
constexpr double mostFramesPerSamplePixel = 4.0;

/// From 0 to 1. Its lightness rises throughout, so it reads without colour too.
juce::Colour colourOfLevel (float share)
{
    constexpr std::array<juce::uint32, 9> stops { 0xff07080d, 0xff101433, 0xff26206b, 0xff5c2482, 0xff9c2e7a,
                                                  0xffd84c55, 0xfff7873a, 0xfffcc95c, 0xfffffbe0 };
    const auto place = std::clamp (share, 0.0f, 1.0f) * (stops.size() - 1);
    const auto index = std::min (static_cast<std::size_t> (place), stops.size() - 2);
    return juce::Colour (stops[index])
        .interpolatedWith (juce::Colour (stops[index + 1]), place - static_cast<float> (index));
}

/// The next step of 6 dB that holds a peak, so that the scale seldom moves. Rebuilt peaks get finer steps.
float amplitudeToHold (float peak)
{
    constexpr float faintest = 0x1p-12f;
    return peak > 1.0f ? std::ceil (4.0f * peak) / 4.0f : std::exp2 (std::ceil (std::log2 (std::max (peak, faintest))));
}

float peakOf (const Strip& strip)
{
    auto peak = 0.0f;
    for (const auto& envelope : strip.envelopes())
        peak = std::max ({ peak, -envelope.low, envelope.high });
    return peak;
}

/// `extent` gives the lowest and highest value of each column.
template <typename Extent>
void fillColumns (juce::Graphics& g, const Strip& strip, juce::Rectangle<int> area, float top, Extent extent)
{
    const auto bounds = area.toFloat();
    const auto width = bounds.getWidth() / static_cast<float> (strip.envelopes().size());
    const auto pixelsPerUnit = (bounds.getHeight() / 2.0f - 1.0f) / top;
    auto x = bounds.getX();
    for (const auto& envelope : strip.envelopes())
    {
        const auto [low, high] = extent (envelope);
        g.fillRect (x, bounds.getCentreY() - high * pixelsPerUnit - 0.5f, width, (high - low) * pixelsPerUnit + 1.0f);
        x += width;
    }
}

std::pair<float, float> outlineOf (const Envelope& envelope)
{
    return { envelope.low, envelope.high };
}

std::pair<float, float> bodyOf (const Envelope& envelope)
{
    const auto rms = std::sqrt (envelope.meanSquare);
    return { std::clamp (-rms, envelope.low, envelope.high), std::clamp (rms, envelope.low, envelope.high) };
}

juce::Colour colourOfTap (Tap tap)
{
    constexpr std::array inks { plot::Ink::input, plot::Ink::output, plot::Ink::noise };
    return palette::colourOf (inks[static_cast<std::size_t> (tap)]);
}

/// A step that a clock would count in, and how many lesser ticks it has.
std::pair<double, int> rulerStep (double leastSeconds)
{
    for (auto decade = 1e-6; decade < 2.0; decade *= 10.0)
        for (const auto& [multiple, parts] : { std::pair { 1.0, 5 }, { 2.0, 4 }, { 5.0, 5 } })
            if (multiple * decade >= leastSeconds)
                return { multiple * decade, parts };
    for (const auto& step : { std::pair { 10.0, 5 },
                              { 15.0, 3 },
                              { 30.0, 3 },
                              { 60.0, 4 },
                              { 120.0, 4 },
                              { 300.0, 5 },
                              { 600.0, 5 },
                              { 900.0, 3 },
                              { 1800.0, 3 } })
        if (step.first >= leastSeconds)
            return step;
    return { 3600.0 * std::ceil (leastSeconds / 3600.0), 2 };
}
} // namespace

TimelinePicture::TimelinePicture (Workbench& shown, const TimelineGeometry& shared) : bench (shown), geometry (shared)
{
    setBufferedToImage (true);
    setInterceptsMouseClicks (false, false);
    setAccessible (false);
}

void TimelinePicture::refresh()
{
    const auto nowMs = juce::Time::getMillisecondCounter();
    const auto hasNewTiles = shownTiles != bench.tiles().revision() && nowMs - refreshedAtMs >= tileIntervalMs;
    if (listening == bench.player().listening() && shownRepairs == bench.repairRevision() && ! hasNewTiles)
        return;
    listening = bench.player().listening();
    shownRepairs = bench.repairRevision();
    refreshedAtMs = nowMs;
    repaint();
}

void TimelinePicture::brighten (double db)
{
    constexpr auto highestDb = Tile::lowestDb + 255 * Tile::stepDb;
    levelsDb = juce::Range (Tile::lowestDb, highestDb).constrainRange (levelsDb - static_cast<float> (db));
    repaint();
}

StripView TimelinePicture::viewOf (juce::Range<double> seconds, FilePlayer::Listening wanted, int pixels) const
{
    const auto rateHz = bench.info().sampleRateHz;
    return { wanted.tap, wanted.channel, seconds.getStart() * rateHz, seconds.getLength() * rateHz / pixels, pixels };
}

void TimelinePicture::paint (juce::Graphics& g)
{
    if (geometry.spectrogram.isEmpty())
        return;

    const auto scale = g.getInternalContext().getPhysicalPixelScaleFactor();
    const auto pixels = juce::roundToInt (static_cast<float> (geometry.spectrogram.getWidth()) * scale);
    const FilePlayer::Listening input { Tap::input, listening.channel };
    const std::array views { viewOf (geometry.visibleSeconds, listening, pixels),
                             viewOf (geometry.visibleSeconds, input, pixels),
                             viewOf ({ 0.0, geometry.totalSeconds }, input, pixels) };
    auto& tiles = bench.tiles();
    tiles.show (views);
    shownTiles = tiles.revision();

    g.setColour (palette::well);
    g.fillRect (geometry.overview);
    g.fillRect (geometry.flags.getUnion (geometry.waveform));
    g.setFont (palette::font (scaleFontHeight));

    const auto shown = tiles.strip (views[0]), whole = tiles.strip (views[2]);
    g.setColour (colourOfTap (Tap::input).withMultipliedBrightness (0.7f));
    fillColumns (g, whole, geometry.overview, amplitudeToHold (peakOf (whole)), outlineOf);
    paintSpectrogram (g, shown, scale);
    if (views[0].framesPerPixel * scale < mostFramesPerSamplePixel)
        paintSamples (g);
    else
        paintEnvelopes (g, shown, tiles.strip (views[1]));
    paintFrequencyScale (g);
    paintRuler (g);
    paintKey (g);
    paintFlags (g, geometry, bench.repairs(), bench.info().sampleRateHz);
}

void TimelinePicture::paintSpectrogram (juce::Graphics& g, const Strip& strip, float scale)
{
    const auto width = static_cast<int> (strip.envelopes().size());
    const auto height = juce::roundToInt (static_cast<float> (geometry.spectrogram.getHeight()) * scale);
    if (image.getBounds() != juce::Rectangle (width, height))
        image = juce::Image (juce::Image::ARGB, width, height, false, juce::SoftwareImageType());

    Strip::Colours colours;
    for (std::size_t level = 0; level < colours.size(); ++level)
    {
        const auto db = Tile::lowestDb + static_cast<float> (level) * Tile::stepDb;
        colours[level] =
            colourOfLevel ((db - levelsDb.getStart()) / levelsDb.getLength()).getPixelARGB().getNativeARGB();
    }
    {
        const juce::Image::BitmapData bitmap (image, juce::Image::BitmapData::writeOnly);
        for (int y = 0; y < height; ++y)
            strip.paintRow (geometry.visibleHeights.getEnd() - geometry.visibleHeights.getLength() * (y + 0.5) / height,
                            colours, reinterpret_cast<std::uint32_t*> (bitmap.getLinePointer (y)));
    }
    g.setOpacity (1.0f);
    g.setImageResamplingQuality (juce::Graphics::lowResamplingQuality);
    g.drawImage (image, geometry.spectrogram.toFloat());
}

void TimelinePicture::paintEnvelopes (juce::Graphics& g, const Strip& shown, const Strip& input) const
{
    // The input shows behind the result, wherever something was taken off.
    const auto isResult = listening.tap == Tap::result;
    const auto top = amplitudeToHold (std::max (peakOf (shown), isResult ? peakOf (input) : 0.0f));
    paintAmplitudeScale (g, top);
    g.setColour (colourOfTap (Tap::input).withMultipliedBrightness (0.55f));
    if (isResult)
        fillColumns (g, input, geometry.waveform, top, outlineOf);

    const auto colour = colourOfTap (listening.tap);
    g.setColour (colour.withMultipliedBrightness (0.8f));
    fillColumns (g, shown, geometry.waveform, top, outlineOf);
    if (isResult)
        paintRebuiltPeaks (g, shown, input, top);
    g.setColour (colour.brighter (0.3f));
    fillColumns (g, shown, geometry.waveform, top, bodyOf);
}

void TimelinePicture::paintRebuiltPeaks (juce::Graphics& g, const Strip& result, const Strip& input, float top) const
{
    // Less growth than this may come of taking off noise or of a filter's phase.
    constexpr float leastGrowth = 1.1f, leastRail = 0.5f;
    const auto settings = bench.document().controls().parameters().settings();
    if (! settings.repairClips || settings.isRadio())
        return;

    const auto gain = static_cast<float> (juce::Decibels::decibelsToGain (settings.gainDb));
    const auto area = geometry.waveform.toFloat();
    const auto width = area.getWidth() / static_cast<float> (input.envelopes().size());
    const auto yOf = [&] (float value) { return area.getCentreY() - value / top * (area.getHeight() / 2.0f - 1.0f); };
    const auto least = leastRail * gain * peakOf (input);
    g.setColour (palette::warning);
    for (std::size_t column = 0; column < input.envelopes().size(); ++column)
    {
        for (const auto side : { &Envelope::low, &Envelope::high })
        {
            const auto before = gain * (input.envelopes()[column].*side), after = result.envelopes()[column].*side;
            if (std::abs (before) > least && after / before > leastGrowth)
                g.fillRect (area.getX() + width * static_cast<float> (column),
                            std::min (yOf (before), yOf (after)) - 0.5f, width,
                            std::abs (yOf (after) - yOf (before)) + 1.0f);
        }
    }
}

void TimelinePicture::paintSamples (juce::Graphics& g) const
{
    const auto seconds = geometry.visibleSeconds;
    const SampleRange range { bench.frameAt (seconds.getStart()) - 1, bench.frameAt (seconds.getEnd()) + 2 };
    const auto showsAll = listening.channel == TileKey::allChannels;
    const auto withPoints = 6 * range.length() < geometry.waveform.getWidth();

    plot::Panel panel;
    auto peak = 0.0f;
    for (int index = 0; index < (showsAll ? std::min (bench.preview().cache().channels(), 2) : 1); ++index)
    {
        auto samples = bench.samples (listening.tap, showsAll ? index : listening.channel, range);
        for (auto& sample : samples)
        {
            sample.input = listening.tap == Tap::result ? sample.input : sample.output;
            peak = std::max ({ peak, std::abs (sample.input), std::abs (sample.output) + sample.margin() });
        }
        plot::addWaveform (panel, samples, { bench.secondsAt (range.start), bench.secondsAt (1) }, withPoints);
    }
    if (listening.tap != Tap::result)
        for (auto& curve : panel.curves)
            curve.ink = listening.tap == Tap::input ? plot::Ink::input : plot::Ink::noise;

    const auto top = amplitudeToHold (peak);
    paintAmplitudeScale (g, top);
    plot::Frame { geometry.waveform.toFloat(), { seconds.getStart(), seconds.getEnd() }, { -top, top } }.paintData (
        g, panel);
}

void TimelinePicture::paintAmplitudeScale (juce::Graphics& g, float top) const
{
    const auto area = geometry.waveform;
    const auto upper = std::min (top, 1.0f);
    for (const auto amplitude : { upper, upper / 2.0f, -upper / 2.0f, -upper })
    {
        const auto y = juce::roundToInt (area.toFloat().getCentreY()
                                         - amplitude / top * (static_cast<float> (area.getHeight()) / 2.0f - 1.0f));
        g.setColour (palette::grid);
        g.fillRect (area.withY (y).withHeight (1));
        g.setColour (palette::dimText);
        if (amplitude > 0.0f)
            g.drawText (juce::String (juce::roundToInt (juce::Decibels::gainToDecibels (amplitude))), 0, y - 7,
                        area.getX() - 6, 14, juce::Justification::centredRight);
    }
    g.drawText ("dB", 0, area.getCentreY() - 7, area.getX() - 6, 14, juce::Justification::centredRight);
}

void TimelinePicture::paintFrequencyScale (juce::Graphics& g) const
{
    const auto area = geometry.spectrogram;
    const auto label = [&] (const juce::String& text, int y)
    { g.drawText (text, 0, y - 7, area.getX() - 6, 14, juce::Justification::centredRight, false); };

    g.setColour (palette::dimText);
    label ("Hz", area.getBottom() - 5);
    auto lastY = area.getBottom() - 5;
    const auto [axis, heights] = std::pair { geometry.axis, geometry.visibleHeights };

    // Across a few octaves, ticks at 1, 2 and 5 would be too few.
    const auto highHz = axis.hzAt (heights.getEnd());
    const plot::Scale scale { std::max (axis.hzAt (heights.getStart()), axis.nyquistHz / 1000.0), highHz,
                              heights.getLength() > 0.6 };
    for (const auto& tick : scale.ticks (12))
    {
        const auto y = juce::roundToInt (geometry.yOf (tick.value));
        if (tick.label.empty() || y > lastY - 13 || y < area.getY() + 4)
            continue;
        label (tick.label, y);
        g.fillRect (area.getX() - 3, y, 3, 1);
        lastY = y;
    }
}

void TimelinePicture::paintRuler (juce::Graphics& g) const
{
    constexpr double leastLabelWidth = 90.0;
    const auto area = geometry.ruler;
    const auto seconds = geometry.visibleSeconds;
    const auto [step, parts] = rulerStep (seconds.getLength() * leastLabelWidth / area.getWidth());
    const auto decimals = std::max (0, static_cast<int> (std::ceil (-std::log10 (step) - 1e-6)));

    for (auto tick = static_cast<std::int64_t> (std::ceil (seconds.getStart() / step * parts));; ++tick)
    {
        const auto time = static_cast<double> (tick) * step / parts;
        if (time > seconds.getEnd())
            break;
        const auto x = static_cast<int> (geometry.xOf (time));
        const auto isMajor = tick % parts == 0;
        g.setColour (palette::outline);
        g.fillRect (area.withX (x).withWidth (1).withTop (isMajor ? area.getY() + 4 : area.getBottom() - 4));
        g.setColour (palette::dimText);
        if (isMajor && x < area.getRight() - 20)
            g.drawText (clockText (time, decimals), area.withX (x + 5).withTrimmedBottom (3),
                        juce::Justification::centredLeft);
    }
}

void TimelinePicture::paintKey (juce::Graphics& g) const
{
    auto area = geometry.key.withTrimmedLeft (6);
    const auto bar = area.removeFromLeft (7);
    for (int y = 0; y < bar.getHeight(); ++y)
    {
        g.setColour (colourOfLevel (1.0f - static_cast<float> (y) / static_cast<float> (bar.getHeight())));
        g.fillRect (bar.withY (bar.getY() + y).withHeight (1));
    }

    g.setColour (palette::dimText);
    const plot::Scale scale { levelsDb.getStart(), levelsDb.getEnd() };
    for (const auto& tick : scale.ticks (bar.getHeight() > 150 ? 6 : 3))
    {
        const auto y = bar.getBottom() - juce::roundToInt (bar.getHeight() * scale.proportionOf (tick.value));
        g.drawText (tick.label, area.withTrimmedLeft (3).withY (y - 7).withHeight (14).constrainedWithin (area),
                    juce::Justification::centredLeft, false);
    }
}
} // namespace sincere
