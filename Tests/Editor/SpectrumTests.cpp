#include "Editor/Rig.h"
#include "Editor/Views/SpectrumView.h"
#include "Engine/Band/BandKernel.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
struct Spectrum
{
    juce::Point<float> at (double frequencyHz, double levelDb = -20.0) const
    {
        return { view.frame().xOf (frequencyHz), view.frame().yOf (levelDb) };
    }

    const plot::Curve& curve (const std::string& name) const
    {
        const auto& curves = view.panel().curves;
        return curves.at (
            std::find_if (curves.begin(), curves.end(), [&] (const auto& each) { return each.name == name; })
            - curves.begin());
    }

    double meanDb (const std::string& name, double fromHz, double toHz) const
    {
        const auto& points = curve (name);
        const auto from = std::lower_bound (points.x.begin(), points.x.end(), fromHz) - points.x.begin();
        const auto to = std::upper_bound (points.x.begin(), points.x.end(), toHz) - points.x.begin();
        return std::accumulate (points.y.begin() + from, points.y.begin() + to, 0.0) / static_cast<double> (to - from);
    }

    const Rig& rig;
    SpectrumView& view = rig.find<SpectrumView> ("spectrum");
};

const Settings telephone { .carrierHz = 1850.0, .bandwidthHz = 3100.0 };
} // namespace

TEST_CASE ("Dragging the band moves the carrier, and the wheel changes its width")
{
    const Rig rig (telephone);
    const Spectrum spectrum { rig };
    rig.drag (spectrum.view, spectrum.at (1000.0), spectrum.at (3000.0));
    CHECK (rig.settings() == Settings { .carrierHz = 3850.0, .bandwidthHz = 3100.0 });

    rig.turnWheel (spectrum.view, spectrum.at (3000.0), 1.0f);
    CHECK (rig.settings() == Settings { .carrierHz = 3850.0, .bandwidthHz = 3470.0 });
}

TEST_CASE ("Dragging an edge leaves the other alone, in one step of undo")
{
    const Rig rig (telephone);
    const Spectrum spectrum { rig };
    rig.drag (spectrum.view, spectrum.at (3400.0), spectrum.at (8000.0));
    CHECK (rig.settings() == Settings { .carrierHz = 4150.0, .bandwidthHz = 7700.0 });

    rig.drag (spectrum.view, spectrum.at (300.0), spectrum.at (10.0));
    CHECK (rig.settings() == Settings { .carrierHz = 0.0, .bandwidthHz = 16000.0 });
    rig.drag (spectrum.view, spectrum.at (8000.0), spectrum.at (30000.0));
    CHECK (rig.settings() == Settings());

    for (int step = 0; step < 3; ++step)
        rig.click ("Undo");
    CHECK (rig.settings() == telephone);
}

TEST_CASE ("A low cut is open above at every sample rate, however it was made or moved")
{
    const auto rateHz = GENERATE (44100.0, 48000.0);
    const Rig rig ({}, rateHz);
    const Spectrum spectrum { rig };
    const auto checkLowCutAt = [&] (double lowHz)
    {
        for (const auto otherRateHz : { rateHz, 96000.0, 192000.0 })
        {
            const auto band = BandPlan (rig.settings(), Timing (Window::mix, otherRateHz)).input;
            CHECK (band.lowHz == Approx (lowHz).margin (0.1));
            CHECK (band.highHz == otherRateHz / 2.0);
        }
    };

    rig.drag (spectrum.view, spectrum.at (500.0), spectrum.at (30000.0));
    checkLowCutAt (500.0);
    rig.drag (spectrum.view, spectrum.at (500.0), spectrum.at (80.0));
    checkLowCutAt (80.0);
    rig.drag (spectrum.view, spectrum.at (80.0), spectrum.at (124.0), juce::ModifierKeys::altModifier);
    checkLowCutAt (124.0);
    rig.drag (spectrum.view, spectrum.at (1000.0), spectrum.at (1100.0));
    checkLowCutAt (224.0);
    rig.turnWheel (spectrum.view, spectrum.at (1000.0), 1.0f);
    checkLowCutAt (200.0);

    rig.drag (spectrum.view, spectrum.at (rateHz / 2.0), spectrum.at (8000.0));
    CHECK (rig.settings() == Settings { .carrierHz = 4100.0, .bandwidthHz = 7800.0 });
    rig.drag (spectrum.view, spectrum.at (8000.0), spectrum.at (30000.0));
    checkLowCutAt (200.0);
    rig.drag (spectrum.view, spectrum.at (200.0), spectrum.at (10.0));
    CHECK (rig.settings() == Settings());
}

TEST_CASE ("An edge moves around the carrier with Alt, and in the radio modes")
{
    const auto mode = GENERATE (Mode::filter, Mode::demodulate);
    const Rig rig ({ .mode = mode, .carrierHz = 5000.0, .bandwidthHz = 4000.0 });
    const Spectrum spectrum { rig };
    rig.drag (spectrum.view, spectrum.at (3000.0), spectrum.at (2000.0),
              mode == Mode::filter ? juce::ModifierKeys::altModifier : 0);
    CHECK (rig.settings() == Settings { .mode = mode, .carrierHz = 5000.0, .bandwidthHz = 6000.0 });
}

TEST_CASE ("Dragging across a full band draws one, and even the narrowest can be moved")
{
    const Rig rig;
    const Spectrum spectrum { rig };
    rig.drag (spectrum.view, spectrum.at (10000.0), spectrum.at (10200.0));
    CHECK (rig.settings() == Settings { .carrierHz = 10100.0, .bandwidthHz = 200.0 });
    rig.drag (spectrum.view, spectrum.at (10100.0), spectrum.at (500.0));
    CHECK (rig.settings() == Settings { .carrierHz = 500.0, .bandwidthHz = 200.0 });
}

TEST_CASE ("Dragging the noise line sets its level")
{
    const Rig rig;
    const Spectrum spectrum { rig };
    rig.drag (spectrum.view, spectrum.at (1000.0, -60.0), spectrum.at (1000.0, -42.0));
    CHECK (rig.settings() == Settings { .noise = NoiseSource::level, .noiseLevelDb = -42.0 });
    rig.click ("Undo");
    CHECK (rig.settings() == Settings());
}

TEST_CASE ("White noise and the floor found in it read the noise's level")
{
    Rig rig ({ .noise = NoiseSource::automatic }, GENERATE (22050.0, 96000.0));
    const auto length = static_cast<int> (2.0 * rig.sampleRateHz);
    rig.play ({ seededNoise (length, 1, 0.01), seededNoise (length, 2, 0.01) });

    const Spectrum spectrum { rig };
    CHECK (spectrum.meanDb ("Input", 1000.0, 10000.0) == Approx (-40.0).margin (1.0));
    CHECK (spectrum.meanDb ("Noise", 1000.0, 10000.0) == Approx (-40.0).margin (3.0));
    CHECK (spectrum.meanDb ("Output", 1000.0, 10000.0) < -50.0);

    CHECK_THROWS (spectrum.curve ("Prior"));
    rig.click ("Prior");
    CHECK (spectrum.meanDb ("Prior", 1000.0, 10000.0) < -45.0);
}

TEST_CASE ("The drawn response is the filter's own")
{
    auto settings = telephone;
    settings.window = Window::live;
    settings.edges = GENERATE (Edges::linear, Edges::minimum);
    const Rig rig (settings);
    const auto& drawn = Spectrum { rig }.curve ("Filter gain");
    const auto gains = BandKernel (Timing (settings.edges == Edges::linear ? Window::live : Window::mix, 48000.0))
                           .response ({ 300.0, 3400.0 }, drawn.x);

    // Each point stands for the highest gain between its neighbours.
    for (std::size_t index = 1; index + 1 < gains.size(); ++index)
    {
        const auto gain = std::pow (10.0, drawn.y[index] / 20.0);
        CHECK (gain > gains[index] - 0.01);
        CHECK (gain < std::max ({ gains[index - 1], gains[index], gains[index + 1] }) + 0.01);
    }
    CHECK (Spectrum { rig }.meanDb ("Filter gain", 5000.0, 20000.0) < -100.0);
}

TEST_CASE ("I and Q show a station on its own side of zero, where it can be tuned by dragging")
{
    const auto swapped = GENERATE (false, true);
    Rig rig ({ .mode = Mode::demodulate, .bandwidthHz = 8000.0, .iq = true, .swapIq = swapped });
    rig.play (
        { tone (24000, 9000.0, 48000.0, 0.5, juce::MathConstants<double>::halfPi), tone (24000, 9000.0, 48000.0) });

    const Spectrum spectrum { rig };
    const auto& input = spectrum.curve ("Input");
    const auto stationHz = swapped ? -9000.0 : 9000.0;
    CHECK (input.x[std::max_element (input.y.begin(), input.y.end()) - input.y.begin()]
           == Approx (stationHz).margin (200.0));

    rig.drag (spectrum.view, spectrum.at (0.0), spectrum.at (stationHz));
    CHECK (rig.settings().tuneHz == stationHz);
}
} // namespace sincere::test
