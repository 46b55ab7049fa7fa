#pragma once

#include "Editor/Widgets/Gesture.h"

namespace sincere
{
/// A number, as a knob or as a field. Drag it, turn the wheel or use the arrow keys, with Shift for fine steps;
/// double-click or type to enter a value; Alt-click or Delete resets it.
class ValueControl : public juce::Component, public juce::SettableTooltipClient
{
public:
    // clang-format off
    enum class Shape { knob, field };
    // clang-format on

    ValueControl (const Parameters&, std::string_view id, Shape);

    /// Catches up with the parameter.
    void refresh();

    /// Spends the whole travel on the values between these. Others can still be typed.
    void limitTravel (double smallest, double largest);

    /// Takes text as the command line does, and tells the user if it is refused.
    bool enter (const juce::String&);

    void paint (juce::Graphics&) override;
    void resized() override;
    void mouseDown (const juce::MouseEvent&) override;
    void mouseDrag (const juce::MouseEvent&) override;
    void mouseUp (const juce::MouseEvent&) override { gesture.end(); }
    void mouseDoubleClick (const juce::MouseEvent&) override { startTyping(); }
    void mouseWheelMove (const juce::MouseEvent&, const juce::MouseWheelDetails&) override;
    bool keyPressed (const juce::KeyPress&) override;
    void focusGained (FocusChangeType) override;
    void focusLost (FocusChangeType) override { repaint(); }
    std::unique_ptr<juce::AccessibilityHandler> createAccessibilityHandler() override;

protected:
    virtual double currentValue() const { return parameter.value(); }
    virtual juce::String valueText() const;
    virtual bool isInEffect() const { return true; }
    virtual void assign (Settings&, double value) const;
    virtual void assignText (Settings&, std::string_view) const;
    virtual void assignDefault (Settings&) const;

    const Parameters& parameters;
    ControlParameter& parameter;

private:
    class SpokenValue;

    double travelOf (double value) const;
    double valueAtTravel (double travel, bool fine) const;
    void setValue (double);
    void nudge (double steps, bool fine);
    void reset();
    void showMenu();
    void startTyping (const juce::String& firstLetters = {});
    void stopTyping (bool keep);
    void paintKnob (juce::Graphics&) const;
    void paintField (juce::Graphics&) const;

    Shape shape;
    Gesture gesture;
    juce::TextEditor typing;
    juce::String shownText;
    bool wasInEffect = true;
    juce::Range<double> travelRange { 0.0, 1.0 };
    std::optional<double> draggedTravel;
    juce::Point<float> lastPointer;
};

/// The most that denoising takes off. It is dim while noise is off.
class ReductionKnob final : public ValueControl
{
public:
    explicit ReductionKnob (const Parameters& hostParameters)
        : ValueControl (hostParameters, "max-reduction", Shape::knob)
    {
    }

private:
    bool isInEffect() const override { return parameters.settings().noise != NoiseSource::off; }
};

/// The noise level, which also shows and sets where the noise comes from: moving it selects `level`.
class NoiseLevelField final : public ValueControl
{
public:
    explicit NoiseLevelField (const Parameters& hostParameters)
        : ValueControl (hostParameters, "noise-level", Shape::field)
    {
    }

private:
    juce::String valueText() const override;
    bool isInEffect() const override { return parameters.settings().noise == NoiseSource::level; }
    void assign (Settings&, double value) const override;
    void assignText (Settings& settings, std::string_view text) const override
    {
        applyControlText (settings, "noise", text);
    }
    void assignDefault (Settings&) const override;
};
} // namespace sincere
