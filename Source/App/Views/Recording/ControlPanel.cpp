#include "App/Views/Recording/ControlPanel.h"

#include "App/Views/Layout.h"
#include "Editor/Widgets/ChoiceControls.h"
#include "Editor/Widgets/CutField.h"

namespace sincere
{
namespace
{
constexpr int controlRowGap = 4;
}

ControlPanel::ControlPanel (const Processor& shown) : parameters (shown.parameters())
{
    // A file is always seen whole, and the bar above chooses what is heard.
    placedIds = { "window", "latency", "bypass", "listen" };

    addHeading ("Noise and hum");
    addRow ({ "noise" });
    addRow ({ "noise-level" }, [] (const Settings& now) { return now.noise == NoiseSource::level; });
    addRow ({ "max-reduction" }, [] (const Settings& now) { return now.noise != NoiseSource::off; });
    addRow ({ "hum" });

    addHeading ("Repair");
    addRow ({ "repair-clips", "repair-dropouts", "repair-clicks" });
    addRow ({ "sensitivity" }, [] (const Settings& now) { return now.repairDropouts || now.repairClicks; });
    addRow ({ "clip-level" }, [] (const Settings& now) { return now.repairClips; });

    addHeading ("Band and output");
    for (const auto side : { CutField::Side::low, CutField::Side::high })
    {
        auto* cut = addWidget<CutField> (shown, side);
        cut->followSampleRate();
        rows.push_back ({ .controls = { cut }, .applies = [] (const Settings& now) { return ! now.isRadio(); } });
    }
    addRow ({ "edges" }, [] (const Settings& now) { return ! now.isRadio() && now.bandwidthHz < fullBandwidthHz; });
    addRow ({ "gain" });
    addRow ({ "mix" });

    addHeading ({});
    addChildren (*this, { &more });
    more.onClick = [this]
    {
        showsAll = ! showsAll;
        more.setButtonText (showsAll ? "Fewer controls" : "More controls");
    };
    rows.push_back ({ .controls = { &more } });
    for (const auto& control : allControls())
        if (std::ranges::find (placedIds, control.id) == placedIds.end())
            addRow ({ control.id }, [this] (const Settings&) { return showsAll; });
}

template <typename Widget, typename... Arguments>
Widget* ControlPanel::addWidget (Arguments&&... arguments)
{
    auto widget = std::make_unique<Widget> (std::forward<Arguments> (arguments)...);
    refreshers.push_back ([own = widget.get()] { own->refresh(); });
    addChildren (*this, { widget.get() });
    return static_cast<Widget*> (widgets.add (widget.release()));
}

void ControlPanel::addHeading (const juce::String& heading)
{
    rows.push_back ({ .heading = heading });
}

void ControlPanel::addRow (std::initializer_list<std::string_view> ids, const Condition& applies)
{
    auto& row = rows.emplace_back();
    for (const auto id : ids)
    {
        const auto kind = controlWithId (id).kind;
        placedIds.push_back (id);
        if (kind == Control::Kind::number)
            row.controls.push_back (addWidget<ValueControl> (parameters, id, ValueControl::Shape::field));
        else if (kind == Control::Kind::choice)
            row.controls.push_back (addWidget<ChoiceField> (parameters, id));
        else
            row.controls.push_back (addWidget<ChoiceButton> (parameters, id));
    }
    if (applies)
        row.applies = [applies, &control = controlWithId (*ids.begin())] (const Settings& now)
        { return applies (now) || control.get (now) != control.defaultValue(); };
}

void ControlPanel::refresh()
{
    for (const auto& refreshOne : refreshers)
        refreshOne();

    const auto settings = parameters.settings();
    auto hasChanged = height == 0;
    for (const auto& row : rows)
    {
        for (auto* control : row.controls)
        {
            const auto applies = ! row.applies || row.applies (settings);
            hasChanged = hasChanged || control->isVisible() != applies;
            control->setVisible (applies);
        }
    }
    if (hasChanged)
        resized();
}

void ControlPanel::resized()
{
    height = 0;
    for (auto& row : rows)
    {
        if (row.controls.empty())
            row.bounds = { 0, height + controlRowGap, getWidth(), row.heading.isEmpty() ? 0 : headingHeight };
        else if (row.controls.front()->isVisible())
            row.bounds = { 0, height, getWidth(), Look::fieldHeight + controlRowGap };
        else
            continue;
        layOutByText (row.controls, row.bounds.withHeight (Look::fieldHeight), RowLayout::close);
        height = row.bounds.getBottom();
    }
    repaint();
}

void ControlPanel::paint (juce::Graphics& g)
{
    for (const auto& row : rows)
        paintHeading (g, row.heading, row.bounds);
}
} // namespace sincere
