#include "Plugin/Parameters.h"

namespace sincere
{
namespace
{
juce::String juceText (std::string_view text)
{
    return juce::String::fromUTF8 (text.data(), static_cast<int> (text.size()));
}

double skewOf (const Control& control)
{
    if (! control.centre)
        return 1.0;
    return std::log (0.5) / std::log ((*control.centre - control.minimum) / (control.maximum - control.minimum));
}
} // namespace

ControlParameter::ControlParameter (const Control& declaration, std::atomic<unsigned>& changeCount)
    : RangedAudioParameter ({ juceText (declaration.id), declaration.release }, juceText (declaration.name),
                            juce::AudioProcessorParameterWithIDAttributes().withAutomatable (declaration.automatable)),
      control (declaration), changes (changeCount), skew (skewOf (control)),
      range (
          static_cast<float> (control.minimum), static_cast<float> (control.maximum),
          [this] (float, float, float proportion) { return static_cast<float> (fromProportion (proportion)); },
          [this] (float, float, float plain) { return static_cast<float> (toProportion (plain)); },
          [this] (float, float, float plain) { return static_cast<float> (control.snap (plain)); }),
      exactValue (control.defaultValue())
{
    range.interval = static_cast<float> (control.step);
}

double ControlParameter::toProportion (double plain) const noexcept
{
    return std::pow ((control.snap (plain) - control.minimum) / (control.maximum - control.minimum), skew);
}

double ControlParameter::fromProportion (double proportion) const noexcept
{
    const auto linear = std::pow (std::clamp (proportion, 0.0, 1.0), 1.0 / skew);
    return control.snap (control.minimum + linear * (control.maximum - control.minimum));
}

bool ControlParameter::store (double snapped) noexcept
{
    if (exactValue.exchange (snapped, std::memory_order_relaxed) == snapped)
        return false;
    changes.fetch_add (1, std::memory_order_release);
    return true;
}

void ControlParameter::set (double plain)
{
    if (store (control.snap (plain)))
        sendValueChangedMessageToListeners (getValue());
}

void ControlParameter::setAsGesture (double plain)
{
    beginChangeGesture();
    set (plain);
    endChangeGesture();
}

float ControlParameter::getValue() const
{
    return static_cast<float> (toProportion (value()));
}

void ControlParameter::setValue (float proportion)
{
    // A host that echoes a value must not move it: at the top of a wide range, neighbours share one float.
    if (proportion != getValue())
        store (fromProportion (proportion));
}

float ControlParameter::getDefaultValue() const
{
    return static_cast<float> (toProportion (control.defaultValue()));
}

int ControlParameter::getNumSteps() const
{
    return isDiscrete() ? static_cast<int> (control.choices.size())
                        : juce::AudioProcessor::getDefaultNumParameterSteps();
}

juce::String ControlParameter::getText (float proportion, int maximumLength) const
{
    const auto text = juceText (control.toText (proportion == getValue() ? value() : fromProportion (proportion)));
    return maximumLength > 0 ? text.substring (0, maximumLength) : text;
}

float ControlParameter::getValueForText (const juce::String& text) const
{
    return static_cast<float> (toProportion (control.fromText (text.toStdString()).value_or (value())));
}

Parameters::Parameters (juce::AudioProcessor& processor)
{
    for (const auto& control : hostControls())
        parameters.push_back (new ControlParameter (control, changeCount));

    auto inHostOrder = parameters;
    std::stable_sort (inHostOrder.begin(), inHostOrder.end(),
                      [] (const auto* first, const auto* second)
                      { return first->control.release < second->control.release; });
    for (auto* parameter : inHostOrder)
        processor.addParameter (parameter);
    blockSettings = settings();
}

ControlParameter& Parameters::operator[] (std::string_view id) const
{
    for (auto* parameter : parameters)
        if (parameter->control.id == id)
            return *parameter;
    throw std::invalid_argument ("there is no parameter named '" + std::string (id) + "'");
}

const Control& Parameters::controlAt (int hostIndex) const
{
    const auto isThere = [hostIndex] (const auto* parameter) { return parameter->getParameterIndex() == hostIndex; };
    const auto id = (*std::find_if (parameters.begin(), parameters.end(), isThere))->control.id;
    return controlWithId (id == voiceSwitchId ? "noise" : id);
}

bool Parameters::isMoved (const ControlParameter& parameter, const Settings& from, const Settings& to) noexcept
{
    // A host may have left the voice switch on while noise was not auto, which the settings do not show.
    const auto& control = parameter.control;
    const auto isSwitchInQuestion = control.id == voiceSwitchId && from.noise != to.noise;
    return control.get (to) != (isSwitchInQuestion ? parameter.value() : control.get (from));
}

Settings Parameters::settings() const noexcept
{
    Settings result;
    for (const auto* parameter : parameters)
        parameter->control.set (result, parameter->value());
    return result;
}

const Settings& Parameters::settingsForBlock() noexcept
{
    if (const auto changes = changeCount.load (std::memory_order_acquire); changes != changesRead)
    {
        changesRead = changes;
        blockSettings = settings();
    }
    return blockSettings;
}

void Parameters::set (const Settings& newSettings) const
{
    for (auto* parameter : parameters)
        parameter->set (parameter->control.get (newSettings));
}
} // namespace sincere
