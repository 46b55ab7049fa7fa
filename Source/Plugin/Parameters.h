#pragma once

#include "Plugin/HostControls.h"

#include <juce_audio_processors/juce_audio_processors.h>

namespace sincere
{
/// A control as a host parameter. It holds the control's exact value, which a host's 0 to 1 is snapped to.
/// It works with JUCE's parameter attachments.
class ControlParameter final : public juce::RangedAudioParameter
{
public:
    /// Every change of value is counted in `changeCount`.
    ControlParameter (const Control&, std::atomic<unsigned>& changeCount);

    const Control& control;

    /// In the control's unit. Any thread.
    double value() const noexcept { return exactValue.load (std::memory_order_relaxed); }

    /// Snaps the value and tells the host and listeners. A user's change belongs inside a change gesture.
    void set (double);

    /// A whole gesture: begin, set, end.
    void setAsGesture (double);

    /// Between a value and its place on a slider, from 0 to 1.
    double toProportion (double plain) const noexcept;
    double fromProportion (double proportion) const noexcept;

    const juce::NormalisableRange<float>& getNormalisableRange() const override { return range; }
    float getValue() const override;
    void setValue (float) override;
    float getDefaultValue() const override;
    int getNumSteps() const override;
    bool isDiscrete() const override { return control.kind != Control::Kind::number; }
    bool isBoolean() const override { return control.kind == Control::Kind::toggle; }
    juce::String getText (float proportion, int maximumLength) const override;
    float getValueForText (const juce::String&) const override;

private:
    /// False if the value was that already.
    bool store (double snapped) noexcept;

    std::atomic<unsigned>& changes;
    double skew;
    juce::NormalisableRange<float> range;
    std::atomic<double> exactValue;
};

/// One parameter for each of hostControls(). The processor that they are added to owns them.
class Parameters
{
public:
    explicit Parameters (juce::AudioProcessor&);

    /// Throws std::invalid_argument for an unknown identifier.
    ControlParameter& operator[] (std::string_view id) const;

    /// In the order of hostControls(), which is not the host's.
    std::span<ControlParameter* const> all() const noexcept { return parameters; }

    /// The control that the parameter with this index in the host belongs to.
    const Control& controlAt (int hostIndex) const;

    /// Whether going from the one settings to the other means setting this parameter.
    static bool isMoved (const ControlParameter&, const Settings& from, const Settings& to) noexcept;

    /// Any thread.
    Settings settings() const noexcept;

    /// The same for the audio thread alone, read again only after a change.
    const Settings& settingsForBlock() noexcept;

    /// Without gestures, as when a session is restored.
    void set (const Settings&) const;

private:
    std::vector<ControlParameter*> parameters;
    std::atomic<unsigned> changeCount { 0 };
    unsigned changesRead = 0;
    Settings blockSettings;
};
} // namespace sincere
