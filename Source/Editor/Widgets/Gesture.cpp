#include "Editor/Widgets/Gesture.h"

namespace sincere
{
void Gesture::touch (std::string_view id)
{
    stopTimer();
    if (auto* parameter = &parameters[id]; std::find (touched.begin(), touched.end(), parameter) == touched.end())
    {
        touched.push_back (parameter);
        parameter->beginChangeGesture();
    }
}

void Gesture::change (const std::function<void (Settings&)>& edit)
{
    const auto before = parameters.settings();
    auto after = before;
    edit (after);

    for (auto* parameter : parameters.all())
    {
        if (Parameters::isMoved (*parameter, before, after))
        {
            touch (parameter->control.id);
            parameter->set (parameter->control.get (after));
        }
    }
}

void Gesture::end()
{
    stopTimer();
    for (auto* parameter : std::exchange (touched, {}))
        parameter->endChangeGesture();
}

double roundedAsTyped (const Control& control, double value, bool fine)
{
    const auto step =
        control.unit == "Hz" ? std::pow (10.0, std::floor (std::log10 (std::abs (value) + 1e-9)) - 2.0) : 0.1;
    const auto grid = fine ? step / 100.0 : step;
    return control.snap (std::round (value / grid) * grid);
}

double notchesOf (const juce::MouseWheelDetails& wheel)
{
    return 5.0 * (std::abs (wheel.deltaX) > std::abs (wheel.deltaY) ? wheel.deltaX : wheel.deltaY)
           * (wheel.isReversed ? -1.0 : 1.0);
}

void showWithHostMenu (juce::PopupMenu menu, juce::Component& clicked, const ControlParameter& parameter)
{
    const auto* editor = clicked.findParentComponentOfClass<juce::AudioProcessorEditor>();
    const auto* host = editor != nullptr ? editor->getHostContext() : nullptr;
    const std::shared_ptr hostMenu = host != nullptr ? host->getContextMenuForParameter (&parameter) : nullptr;
    if (hostMenu != nullptr)
    {
        menu.addSeparator();
        const auto items = hostMenu->getEquivalentPopupMenu();
        for (juce::PopupMenu::MenuItemIterator item (items); item.next();)
            menu.addItem (item.getItem());
    }
    menu.setLookAndFeel (&clicked.getLookAndFeel());

    const auto options = juce::PopupMenu::Options().withTargetComponent (clicked).withDeletionCheck (clicked);

    // The callback only keeps the host's menu alive while its items are on show.
    menu.showMenuAsync (clicked.isMouseOver (true) ? options.withMousePosition() : options, [hostMenu] (int) {});
}

void showResetMenu (juce::Component& clicked, ControlParameter& parameter)
{
    juce::PopupMenu menu;
    menu.addItem ("Reset " + parameter.getName (100),
                  [&parameter] { parameter.setAsGesture (parameter.control.defaultValue()); });
    showWithHostMenu (menu, clicked, parameter);
}
} // namespace sincere
