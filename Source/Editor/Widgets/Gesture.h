#pragma once

#include "Plugin/Parameters.h"

namespace sincere
{
/// One edit of one or more parameters, which the host records as a gesture and undo takes as one step.
class Gesture final : private juce::Timer
{
public:
    explicit Gesture (const Parameters& hostParameters) : parameters (hostParameters) {}
    ~Gesture() override { end(); }

    /// Tells the host that the user holds this parameter, even if it has not moved yet.
    void touch (std::string_view id);

    /// Touches and sets whatever `edit` changes.
    void change (const std::function<void (Settings&)>& edit);

    void end();

    /// For the wheel, whose turns have no end of their own.
    void endSoon() { startTimer (300); }

private:
    void timerCallback() override { end(); }

    const Parameters& parameters;
    std::vector<ControlParameter*> touched;
};

/// A dragged value, rounded to what a person would type: three significant digits of a frequency, or five if `fine`.
double roundedAsTyped (const Control&, double value, bool fine);

/// How far the wheel turned, about 1 for each notch. Some systems turn it sideways while Shift is held.
double notchesOf (const juce::MouseWheelDetails&);

/// Adds what the host offers for a parameter, such as automation and MIDI learn, and shows the menu.
void showWithHostMenu (juce::PopupMenu, juce::Component& clicked, const ControlParameter&);

/// The same, with one item that resets the parameter.
void showResetMenu (juce::Component& clicked, ControlParameter&);
} // namespace sincere
