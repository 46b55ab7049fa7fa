#include "Plugin/HostControls.h"

namespace sincere
{
namespace
{
Control declareVoiceSwitch()
{
    return { .id = voiceSwitchId,
             .name = "Noise auto is voice",
             .get = [] (const Settings& settings) noexcept { return settings.noise == NoiseSource::voice ? 1.0 : 0.0; },
             .set =
                 [] (Settings& settings, double isOn) noexcept
             {
                 if (settings.noise == NoiseSource::automatic && isOn != 0.0)
                     settings.noise = NoiseSource::voice;
             },
             .kind = Control::Kind::toggle,
             .choices = { "off", "on" },
             .release = 2 };
}

std::vector<Control> declareHostControls()
{
    std::vector<Control> controls;
    for (const auto& declared : allControls())
    {
        auto& control = controls.emplace_back (declared);
        if (control.id == "noise")
        {
            control.choices.resize (static_cast<std::size_t> (NoiseSource::voice));
            control.maximum = static_cast<double> (control.choices.size() - 1);
            control.get = [] (const Settings& settings) noexcept {
                return static_cast<double> (settings.noise == NoiseSource::voice ? NoiseSource::automatic
                                                                                 : settings.noise);
            };
            controls.push_back (declareVoiceSwitch());
        }
    }
    return controls;
}
} // namespace

std::span<const Control> hostControls()
{
    static const auto controls = declareHostControls();
    return controls;
}
} // namespace sincere
