#include "Editor/Views/SpectrumView.h"

#include "Editor/Widgets/Look.h"
#include "Editor/Widgets/Words.h"
#include "Plots/Spectrum.h"

namespace sincere
{
namespace
{
constexpr float pixelsPerSpectrumPoint = 3.0f;
constexpr int mostSpectrumPoints = 400, priorButtonWidth = 46;
} // namespace

SpectrumView::SpectrumView (Processor& owner, const Monitor& source)
    : processor (owner), monitor (source), gesture (owner.parameters()), timing (owner.timing()),
      geometry (settings, timing)
{
    setComponentID ("spectrum");
    setTitle ("Spectrum");
    setOpaque (true);
    curves.y.label = plot::spectrumLevelName;

    addChildComponent (showPrior);
    showPrior.setClickingTogglesState (true);
    showPrior.setColour (juce::TextButton::buttonOnColourId, palette::colourOf (plot::Ink::prior));
    showPrior.onClick = [this] { followSettings(); };
}

void SpectrumView::refresh (bool newAudio)
{
    if (processor.heardSettings() != settings || processor.timing() != timing)
    {
        followSettings();
    }
    else if (newAudio)
    {
        const auto names = plot::legendNames (curves);
        collectCurves();
        repaint (plot::legendNames (curves) == names ? view::plotAreaOf (*this) : getLocalBounds());
    }
}

void SpectrumView::resized()
{
    followSettings();
}

void SpectrumView::followSettings()
{
    const auto previousFrame = plotFrame;
    const auto previousPlan = geometry.plan();
    const auto previousBand = geometry.band();

    settings = processor.heardSettings();
    timing = processor.timing();
    geometry = { settings, timing };
    plotFrame = { view::plotAreaOf (*this).toFloat(), geometry.frequencies(), plot::spectrumLevels };

    if (plotFrame != previousFrame || geometry.band() != previousBand
        || geometry.plan().filtered != previousPlan.filtered
        || geometry.plan().transitionHz != previousPlan.transitionHz)
    {
        const auto points = juce::roundToInt (plotFrame.area.getWidth() / pixelsPerSpectrumPoint);
        frequenciesHz = plotFrame.x.grid (std::clamp (points, 2, mostSpectrumPoints));

        // An edge falls 100 dB within a pixel or two, so this needs a finer grid.
        response.x = plotFrame.x.grid (std::max (2, static_cast<int> (plotFrame.area.getWidth())));
        response.y = geometry.responseDb (response.x);
    }

    // The model is of the real channels, so it does not belong on the two-sided axis of I and Q.
    showPrior.setVisible (settings.noise != NoiseSource::off && plotFrame.x.logarithmic);
    showPrior.setBounds (getWidth() - priorButtonWidth, 2, priorButtonWidth, Look::fieldHeight);
    setDescription (bandText());
    collectCurves();
    repaint();
}

void SpectrumView::collectCurves()
{
    using Style = plot::Curve::Style;
    const auto levelsOf = [this] (const Analyser& analyser)
    { return analyser.levelsDb (frequenciesHz, geometry.plan().carrierHz); };
    curves.curves = { { "Input", plot::Ink::input, Style::filled, frequenciesHz, levelsOf (monitor.inputAnalyser()) },
                      { "Output", plot::Ink::output, Style::line, frequenciesHz,
                        levelsOf (monitor.outputAnalyser()) } };
    addModelCurves();
    curves.curves.push_back (response);
}

void SpectrumView::addModelCurves()
{
    const auto& model = monitor.model();
    const auto modelCurve = [&] (const char* name, plot::Ink ink, const auto& levels)
    {
        plot::Curve curve {
            name, ink, plot::Curve::Style::thin, { model.frequenciesHz.begin(), model.frequenciesHz.end() }
        };
        for (const auto level : levels)
            curve.y.push_back (plot::decibelsOf (level));
        return curve;
    };

    const auto hasModel = model.hasSpectra && showPrior.isVisible();
    if (hasModel && showPrior.getToggleState())
        curves.curves.insert (curves.curves.begin() + 1, modelCurve ("Prior", plot::Ink::prior, model.signal));

    if (settings.noise == NoiseSource::level)
        curves.curves.push_back ({ "Noise",
                                   plot::Ink::noise,
                                   plot::Curve::Style::line,
                                   { plotFrame.x.minimum, plotFrame.x.maximum },
                                   { settings.noiseLevelDb, settings.noiseLevelDb } });
    else if (settings.noise != NoiseSource::off && hasModel)
        curves.curves.push_back (modelCurve ("Noise", plot::Ink::noise, model.noise));
}

float SpectrumView::edgeX (Part edge) const
{
    const auto x = plotFrame.xOf (edge == Part::lowEdge ? geometry.band().lowHz : geometry.band().highHz);
    return std::max (plotFrame.area.getX(), std::min (x, plotFrame.area.getRight()));
}

float SpectrumView::noiseY (float x) const
{
    auto levelDb = settings.noiseLevelDb;
    for (const auto& curve : curves.curves)
        if (curve.ink == plot::Ink::noise)
            levelDb =
                curve
                    .y[std::lower_bound (curve.x.begin(), curve.x.end() - 1, plotFrame.valueAtX (x)) - curve.x.begin()];
    return std::min (plotFrame.yOf (levelDb), plotFrame.area.getBottom() - 1.0f);
}

juce::String SpectrumView::bandText() const
{
    const auto band = geometry.band();
    const auto& plan = geometry.plan();
    if (geometry.isFull())
        return "Full band";
    if (band.widthHz() <= 0.0)
        return "No band";
    return "Band " + hertzText (band.lowHz) + " to " + hertzText (band.highHz)
           + (plan.widenedToTransition    ? " (widened)"
              : plan.narrowedToFitCarrier ? " (narrowed)"
                                          : ", transition " + hertzText (plan.transitionHz));
}

void SpectrumView::paint (juce::Graphics& g)
{
    const juce::ScopedTimeMeasurement stopwatch (lastPaintSeconds);
    if (view::isPaintingMargins (g, *this))
        paintMargins (g);

    g.reduceClipRegion (view::plotAreaOf (*this));
    plotFrame.paintGrid (g);
    paintBand (g);
    plotFrame.paintData (g, curves);
    paintNoiseLine (g);
    paintHandles (g);

    if (pointer)
        view::paintTag (g,
                        hertzText (roundedAsTyped (controlWithId ("tune"), plotFrame.valueAtX (pointer->x), false))
                            + "   " + juce::String (juce::roundToInt (plotFrame.valueAtY (pointer->y))) + " dB",
                        palette::dimText, plotFrame.area.reduced (14.0f, 4.0f), juce::Justification::bottomRight);
}

void SpectrumView::paintMargins (juce::Graphics& g) const
{
    g.fillAll (palette::window);
    const auto heading = plotFrame.area.withY (0.0f)
                             .withHeight (view::headingHeight)
                             .withTrimmedRight (showPrior.isVisible() ? priorButtonWidth + Look::fieldPadding : 0);
    const auto& plan = geometry.plan();
    g.setColour (plan.widenedToTransition || plan.narrowedToFitCarrier ? palette::warning : palette::text);
    g.setFont (palette::font());
    g.drawText (bandText(), heading.withTrimmedRight (plot::legendWidth (curves)), juce::Justification::centredLeft);

    plot::paintLegend (g, curves, heading);
    plotFrame.paintTickLabels (g);
    plotFrame.paintAxisNames (g, curves, view::axisNameX);
    view::paintUnit (g, *this, "Hz");
}

void SpectrumView::paintBand (juce::Graphics& g) const
{
    if (geometry.isFull())
        return;

    const auto& area = plotFrame.area;
    g.setColour (palette::accent.withAlpha (hovered == Part::band ? 0.11f : 0.06f));
    g.fillRect (area.withLeft (edgeX (Part::lowEdge)).withRight (edgeX (Part::highEdge)).toNearestInt());

    if (const auto x = plotFrame.xOf (geometry.plan().carrierHz); x > area.getX() && ! geometry.isHighPass())
    {
        juce::Path marker;
        marker.addTriangle (x - 5.0f, area.getY(), x + 5.0f, area.getY(), x, area.getY() + 7.0f);
        g.setColour (palette::text);
        g.fillPath (marker);

        const auto onLeft = x > area.getCentreX();
        g.setColour (palette::dimText);
        g.setFont (palette::font (12.5f));
        g.drawText ("Carrier", juce::Rectangle (onLeft ? x - 58.0f : x + 8.0f, area.getY(), 50.0f, 14.0f),
                    onLeft ? juce::Justification::centredRight : juce::Justification::centredLeft);
    }
}

void SpectrumView::paintHandles (juce::Graphics& g) const
{
    for (const auto edge : { Part::lowEdge, Part::highEdge })
    {
        const auto grip = juce::Rectangle (7.0f, 26.0f)
                              .withCentre ({ edgeX (edge), plotFrame.yOf (0.0) })
                              .constrainedWithin (plotFrame.area);
        g.setColour (palette::text.withAlpha (hovered == edge ? 0.6f : 0.14f));
        g.fillRect (plotFrame.area.withX (std::floor (edgeX (edge))).withWidth (1.0f));
        g.setColour (hovered == edge ? palette::accent : palette::text);
        g.fillRoundedRectangle (grip, 3.0f);
    }
}

void SpectrumView::paintNoiseLine (juce::Graphics& g) const
{
    const auto isOff = settings.noise == NoiseSource::off;
    if (! isOff && settings.noise != NoiseSource::level)
        return;

    const auto ink = palette::colourOf (plot::Ink::noise);
    const auto line = plotFrame.area.withY (std::floor (noiseY (plotFrame.area.getX()))).withHeight (1.0f);
    g.setColour (ink.withAlpha (hovered == Part::noise ? 1.0f : 0.45f));
    if (isOff)
        for (int x = 0; x < static_cast<int> (line.getWidth()); x += 8)
            g.fillRect (line.withX (line.getX() + static_cast<float> (x)).withWidth (3.0f));
    else if (hovered == Part::noise)
        g.fillRect (line.expanded (0.0f, 1.0f));

    const auto text =
        isOff ? "Noise off: drag to set" : "Noise " + controlWithId ("noise-level").toText (settings.noiseLevelDb);
    view::paintTag (g, text, ink, line.expanded (-14.0f, 9.0f).constrainedWithin (plotFrame.area),
                    juce::Justification::centredLeft);
}
} // namespace sincere
