#include "Engine/Controls/Controls.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <type_traits>

namespace sincere
{
namespace
{
struct Wording
{
    std::string_view id, name, help;
};

struct Scale
{
    std::string_view unit;
    double minimum, maximum, step;
    std::optional<double> centre;
    std::string_view maximumWord;
};

template <auto member>
Control boundTo (Wording wording)
{
    using Value = std::remove_cvref_t<decltype (Settings {}.*member)>;
    Control control { .id = wording.id, .name = wording.name, .help = wording.help };
    control.get = [] (const Settings& settings) noexcept { return static_cast<double> (settings.*member); };
    control.set = [] (Settings& settings, double value) noexcept
    {
        if constexpr (std::is_same_v<Value, double>)
            settings.*member = value;
        else
            settings.*member = static_cast<Value> (std::lround (value));
    };
    return control;
}

template <auto member>
Control numberControl (Wording wording, Scale scale)
{
    auto control = boundTo<member> (wording);
    control.unit = scale.unit;
    control.minimum = scale.minimum;
    control.maximum = scale.maximum;
    control.step = scale.step;
    control.centre = scale.centre;
    control.maximumWord = scale.maximumWord;
    return control;
}

template <auto member>
Control choiceControl (Wording wording, std::initializer_list<std::string_view> choices)
{
    auto control = boundTo<member> (wording);
    control.kind = Control::Kind::choice;
    control.choices = choices;
    control.maximum = static_cast<double> (choices.size() - 1);
    return control;
}

template <auto member>
Control toggleControl (Wording wording)
{
    auto control = choiceControl<member> (wording, { "off", "on" });
    control.kind = Control::Kind::toggle;
    return control;
}

Control outsidePresets (Control control)
{
    control.inPresets = false;
    return control;
}

Control withChoiceForFiles (std::string_view choice, Control control)
{
    control.choiceForFiles = choice;
    return control;
}

Control notAutomatable (Control control)
{
    control.automatable = false;
    return control;
}

Control sinceRelease (int release, Control control)
{
    control.release = release;
    return control;
}

std::vector<Control> declareControls()
{
    using S = Settings;
    // clang-format off
    return {
        choiceControl<&S::mode> ({ "mode", "Mode",
            "Restore and filter, rebuild a band-limited signal from few samples, or receive or send stereo AM." },
            { "filter", "reconstruct", "demodulate", "modulate" }),
        numberControl<&S::carrierHz> ({ "carrier", "Carrier",
            "The centre of the band. At 0 Hz the band is a low-pass at half the bandwidth." },
            { "Hz", 0.0, 192000.0, 0.1, 3000.0 }),
        numberControl<&S::carrierFineHz> ({ "carrier-fine", "Carrier fine",
            "Added to the carrier, to tune a transmission more exactly than a host parameter allows." },
            { "Hz", -1.0, 1.0, 0.001 }),
        numberControl<&S::bandwidthHz> ({ "bandwidth", "Bandwidth",
            "The width of the band, from edge to edge. It is never narrower than the window's transition." },
            { "Hz", 1.0, fullBandwidthHz, 0.1, 4000.0, "full" }),
        sinceRelease (2, choiceControl<&S::edges> ({ "edges", "Edges",
            "The band's phase. Minimum is always as steep as the mix window, with no latency or pre-ringing. Not for radio." },
            { "linear", "minimum" })),
        choiceControl<&S::noise> ({ "noise", "Noise",
            "What to treat as noise: nothing, a tracked noise floor, a learnt profile, hiss of a set level, or all but a voice." },
            { "off", "auto", "learnt", "level", "voice" }),
        numberControl<&S::noiseLevelDb> ({ "noise-level", "Noise level",
            "The RMS level of the hiss to remove, when noise is set to a level." },
            { "dBFS", -140.0, 0.0, 0.01 }),
        numberControl<&S::maxReductionDb> ({ "max-reduction", "Max reduction",
            "The most that denoising takes from any frequency inside the band." },
            { "dB", 0.0, 80.0, 0.1 }),
        sinceRelease (2, choiceControl<&S::hum> ({ "hum", "Hum",
            "Removes mains hum and its harmonics, and follows its drift. Auto looks near both 50 and 60 Hz." },
            { "off", "auto", "50", "60" })),
        choiceControl<&S::prior> ({ "prior", "Prior",
            "The spectrum that the sound is expected to have: learnt as it plays, flat, or smooth and bass-heavy." },
            { "adaptive", "flat", "smooth" }),
        choiceControl<&S::link> ({ "link", "Link",
            "Denoise all channels with the same gains, so that the image holds still. Auto links two channels while they are one image. Off also repairs each channel alone." },
            { "auto", "on", "off" }),
        withChoiceForFiles ("whole", notAutomatable (outsidePresets (choiceControl<&S::window> ({ "window", "Window",
            "Trades latency for sharper edges and better repairs: live for monitoring, mix for playback, master for exports. A bounce can see the whole file." },
            { "live", "mix", "master" })))),
        sinceRelease (2, notAutomatable (outsidePresets (choiceControl<&S::latency> ({ "latency", "Latency",
            "Lowest waits only for the stages that are on, so switching one changes the latency." },
            { "fixed", "lowest" })))),
        toggleControl<&S::repairClips> ({ "repair-clips", "Clips",
            "Find flattened peaks and rebuild them." }),
        toggleControl<&S::repairDropouts> ({ "repair-dropouts", "Dropouts",
            "Find silent, held or repeated buffers of up to 100 ms and fill them." }),
        toggleControl<&S::repairClicks> ({ "repair-clicks", "Clicks",
            "Find clicks, crackle and thumps, and take them out." }),
        numberControl<&S::sensitivity> ({ "sensitivity", "Sensitivity",
            "Higher finds fainter clicks and shorter dropouts; lower leaves more alone." },
            { "", 0.0, 100.0, 1.0 }),
        numberControl<&S::clipLevelDb> ({ "clip-level", "Clip level",
            "Everything at or beyond this level counts as clipped. Auto finds the level by itself." },
            { "dBFS", -80.0, automaticClipLevelDb, 0.01, -12.0, "auto" }),
        numberControl<&S::keepPercent> ({ "keep", "Keep",
            "Throws samples away at random, so that you can hear how few are enough." },
            { "%", 1.0, 100.0, 0.1 }),
        choiceControl<&S::scheme> ({ "scheme", "Scheme",
            "Left and right on a cosine and a sine with no carrier (qam), or broadcast AM stereo (cquam)." },
            { "qam", "cquam" }),
        sinceRelease (2, choiceControl<&S::emphasis> ({ "emphasis", "Emphasis",
            "For cquam: the treble lift of NRSC-1, which stations apply and receivers undo." },
            { "nrsc", "none" })),
        numberControl<&S::phaseDegrees> ({ "phase", "Phase",
            "The carrier's phase at the start of the file or timeline. With qam, a wrong phase mixes left and right." },
            { "deg", -180.0, 180.0, 0.01 }),
        toggleControl<&S::iq> ({ "iq", "I/Q",
            "The radio signal is two channels, I and Q, as a software radio records them." }),
        toggleControl<&S::swapIq> ({ "swap-iq", "Swap I/Q",
            "For recorders that put Q on the left." }),
        numberControl<&S::tuneHz> ({ "tune", "Tune",
            "Where the station lies, above or below the centre of an I/Q recording." },
            { "Hz", -192000.0, 192000.0, 0.1 }),
        choiceControl<&S::listen> ({ "listen", "Listen",
            "Hear the result, or only what was taken away: the rejected band, the noise and the damage." },
            { "output", "removed" }),
        numberControl<&S::mixPercent> ({ "mix", "Mix",
            "Blends the result with the input, in time with it." },
            { "%", 0.0, 100.0, 0.1 }),
        numberControl<&S::gainDb> ({ "gain", "Gain",
            "Output level. Turn it down to make room for rebuilt peaks." },
            { "dB", -60.0, 24.0, 0.01, -6.0 }),
        outsidePresets (toggleControl<&S::bypass> ({ "bypass", "Bypass",
            "Passes the input unchanged, with the same latency." })),
    };
    // clang-format on
}
} // namespace

double Control::snap (double value) const noexcept
{
    if (std::isnan (value))
        return defaultValue();

    // Dividing by a whole number, unlike multiplying by 0.1, gives the correctly rounded decimal.
    const auto stepsPerUnit = std::round (1.0 / step);
    return std::round (std::clamp (value, minimum, maximum) * stepsPerUnit) / stepsPerUnit;
}

std::span<const Control> allControls()
{
    static const auto controls = declareControls();
    return controls;
}

const Control& controlWithId (std::string_view id)
{
    for (const auto& control : allControls())
        if (control.id == id)
            return control;
    throw std::invalid_argument ("there is no control named '" + std::string (id) + "'");
}
} // namespace sincere
