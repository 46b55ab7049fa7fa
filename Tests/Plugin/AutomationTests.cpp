#include "Plugin/TestHost.h"
#include "Support/Catch.h"

namespace sincere::test
{
TEST_CASE ("The first release's parameters keep their identifiers, places and steps")
{
    // The number of choices, or 0 for a number.
    // clang-format off
    const std::vector<std::pair<std::string, int>> released {
        { "mode", 4 }, { "carrier", 0 }, { "carrier-fine", 0 }, { "bandwidth", 0 }, { "noise", 4 },
        { "noise-level", 0 }, { "max-reduction", 0 }, { "prior", 3 }, { "link", 3 }, { "window", 3 },
        { "repair-clips", 2 }, { "repair-dropouts", 2 }, { "repair-clicks", 2 }, { "sensitivity", 0 },
        { "clip-level", 0 }, { "keep", 0 }, { "scheme", 2 }, { "phase", 0 }, { "iq", 2 }, { "swap-iq", 2 },
        { "tune", 0 }, { "listen", 2 }, { "mix", 0 }, { "gain", 0 }, { "bypass", 2 }
    };
    // clang-format on

    const TestHost host;
    std::vector<std::pair<std::string, int>> listed;
    for (const auto* parameter : host.processor.getParameters())
    {
        // An Audio Unit orders its parameters by this hint.
        CHECK ((parameter->getVersionHint() == 1) == (listed.size() < released.size()));
        listed.emplace_back (dynamic_cast<const ControlParameter&> (*parameter).paramID.toStdString(),
                             parameter->isDiscrete() ? parameter->getNumSteps() : 0);
    }
    listed.resize (released.size());
    CHECK (listed == released);
}

TEST_CASE ("Automation of noise means what it did, as a share or as an index")
{
    TestHost host;
    const auto& parameters = host.processor.parameters();
    const std::array released { NoiseSource::off, NoiseSource::automatic, NoiseSource::learnt, NoiseSource::level };
    for (int percent = 0; percent <= 100; percent += 3)
    {
        parameters["noise"].setValue (0.01f * static_cast<float> (percent));
        CHECK (parameters.settings().noise == released.at (std::lround (0.03 * percent)));
    }
    for (std::size_t index = 0; index < released.size(); ++index)
    {
        parameters["noise"].setValue (parameters["noise"].convertTo0to1 (static_cast<float> (index)));
        CHECK (parameters.settings().noise == released[index]);
    }
}

TEST_CASE ("A host reaches voice by a switch, which a session keeps even while noise is off")
{
    TestHost first, second;
    auto& noise = first.processor.parameters()["noise"];
    const auto reopened = [&]
    {
        juce::MemoryBlock state;
        first.processor.getStateInformation (state);
        second.processor.setStateInformation (state.getData(), static_cast<int> (state.getSize()));
        for (auto* parameter : first.processor.parameters().all())
            CHECK (second.processor.parameters()[parameter->control.id].getValue() == parameter->getValue());
        return second.processor.parameters().settings().noise;
    };

    first.processor.parameters()["noise-voice"].setValue (1.0f);
    CHECK (reopened() == NoiseSource::off);
    noise.setValue (1.0f / 3.0f);
    CHECK (reopened() == NoiseSource::voice);
    first.processor.parameters()["noise-voice"].setValue (0.0f);
    CHECK (reopened() == NoiseSource::automatic);
}

TEST_CASE ("Presets and undo reach voice and auto, however the host left its switch")
{
    TestHost host;
    const auto& parameters = host.processor.parameters();
    auto& document = host.processor.document();
    parameters["noise-voice"].setValue (1.0f);

    document.loadPreset ({ "Auto", { .noise = NoiseSource::automatic } });
    CHECK (parameters.settings().noise == NoiseSource::automatic);
    document.loadPreset ({ "Voice", { .noise = NoiseSource::voice } });
    CHECK (parameters.settings().noise == NoiseSource::voice);
    parameters["noise"].setAsGesture (0.0);
    document.undo();
    CHECK (parameters.settings().noise == NoiseSource::voice);
    document.undo();
    CHECK (parameters.settings().noise == NoiseSource::automatic);
}
} // namespace sincere::test
