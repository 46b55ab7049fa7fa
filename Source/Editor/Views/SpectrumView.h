#pragma once

#include "Editor/Display/BandGeometry.h"
#include "Editor/Display/Monitor.h"
#include "Editor/Views/PlotView.h"
#include "Editor/Widgets/Gesture.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// The spectra, the model and the filter's response, with the band and the noise level to be dragged.
class SpectrumView final : public juce::Component, public juce::TooltipClient
{
public:
    SpectrumView (Processor&, const Monitor&);

    void refresh (bool newAudio);
    const plot::Frame& frame() const noexcept { return plotFrame; }
    const plot::Panel& panel() const noexcept { return curves; }

    double paintSeconds() const noexcept { return lastPaintSeconds; }

    void paint (juce::Graphics&) override;
    void resized() override;
    void mouseMove (const juce::MouseEvent&) override;
    void mouseExit (const juce::MouseEvent&) override;
    void mouseDown (const juce::MouseEvent&) override;
    void mouseDrag (const juce::MouseEvent&) override;
    void mouseUp (const juce::MouseEvent&) override;
    void mouseWheelMove (const juce::MouseEvent&, const juce::MouseWheelDetails&) override;
    juce::String getTooltip() override;

private:
    // clang-format off
    enum class Part { none, band, lowEdge, highEdge, noise };
    // clang-format on

    struct Drag
    {
        BandGeometry start;
        juce::Point<float> origin, pointer;

        /// Where the part would be under a pointer that Shift slows down.
        juce::Point<float> target;
    };

    void followSettings();
    void collectCurves();
    void addModelCurves();
    float edgeX (Part) const;
    float noiseY (float x) const;
    Part partAt (juce::Point<float>) const;
    void hover (Part);
    void applyDrag (Settings&, const Drag&, juce::ModifierKeys) const;
    juce::String bandText() const;
    void paintBand (juce::Graphics&) const;
    void paintHandles (juce::Graphics&) const;
    void paintNoiseLine (juce::Graphics&) const;
    void paintMargins (juce::Graphics&) const;

    Processor& processor;
    const Monitor& monitor;
    Gesture gesture;
    juce::TextButton showPrior { "Prior", "Shows the spectrum that the denoiser expects of the signal." };

    Settings settings;
    Timing timing;
    BandGeometry geometry;
    plot::Frame plotFrame;
    plot::Panel curves;
    std::vector<double> frequenciesHz;
    plot::Curve response { "Filter gain", plot::Ink::response, plot::Curve::Style::thin };
    double lastPaintSeconds = 0.0;

    Part hovered = Part::none;
    std::optional<juce::Point<float>> pointer;
    std::optional<Drag> drag;
};
} // namespace sincere
