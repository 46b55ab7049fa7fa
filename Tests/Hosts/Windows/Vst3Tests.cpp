#include "Support/Catch.h"
#include "Support/Signals.h"

#include <array>
#include <pluginterfaces/vst/ivstaudioprocessor.h>
#include <pluginterfaces/vst/ivstcomponent.h>
#include <windows.h>

namespace sincere::test
{
namespace
{
using namespace Steinberg;

template <typename Result>
Result callExport (HMODULE library, const char* name)
{
    const auto address = GetProcAddress (library, name);
    REQUIRE (address != nullptr);
    return reinterpret_cast<Result (*)()> (reinterpret_cast<void*> (address))();
}

/// In place, in blocks.
void processAll (Vst::IAudioProcessor& processor, std::array<Signal, 2>& audio, int blockSamples)
{
    for (int start = 0; start < std::ssize (audio[0]); start += blockSamples)
    {
        std::array channels { &audio[0][start], &audio[1][start] };
        Vst::AudioBusBuffers bus;
        bus.numChannels = 2;
        bus.channelBuffers32 = channels.data();

        Vst::ProcessData data;
        data.numSamples = blockSamples;
        data.numInputs = data.numOutputs = 1;
        data.inputs = data.outputs = &bus;
        REQUIRE (processor.process (data) == kResultOk);
    }
}
} // namespace

TEST_CASE ("The VST3 loads, passes audio with the latency that it reports, and unloads")
{
    const auto library = LoadLibraryA (SINCERE_VST3_LIBRARY);
    REQUIRE (library != nullptr);
    REQUIRE (callExport<bool> (library, "InitDll"));
    auto* factory = callExport<IPluginFactory*> (library, "GetPluginFactory");

    PClassInfo info;
    REQUIRE (factory->getClassInfo (0, &info) == kResultOk);
    CHECK (std::string (info.name) == "Sincere");

    Vst::IComponent* component = nullptr;
    Vst::IAudioProcessor* processor = nullptr;
    REQUIRE (factory->createInstance (info.cid, Vst::IComponent_iid, reinterpret_cast<void**> (&component))
             == kResultOk);
    REQUIRE (component->initialize (nullptr) == kResultOk);
    REQUIRE (component->queryInterface (Vst::IAudioProcessor_iid, reinterpret_cast<void**> (&processor)) == kResultOk);

    for (const auto direction : { Vst::kInput, Vst::kOutput })
        REQUIRE (component->activateBus (Vst::kAudio, direction, 0, true) == kResultOk);

    constexpr int blockSamples = 480;
    Vst::ProcessSetup setup { Vst::kRealtime, Vst::kSample32, blockSamples, 48000.0 };
    REQUIRE (processor->setupProcessing (setup) == kResultOk);
    REQUIRE (component->setActive (true) == kResultOk);
    processor->setProcessing (true);

    const std::array input { seededNoise (100 * blockSamples, 1, 0.1), seededNoise (100 * blockSamples, 2, 0.1) };
    auto output = input;
    processAll (*processor, output, blockSamples);
    const auto latency = processor->getLatencySamples();
    REQUIRE (latency < input[0].size() / 2);
    for (const auto channel : { 0, 1 })
        CHECK (std::equal (output[channel].begin() + latency, output[channel].end(), input[channel].begin()));

    processor->setProcessing (false);
    component->setActive (false);
    component->terminate();
    processor->release();
    component->release();
    factory->release();
    CHECK (callExport<bool> (library, "ExitDll"));
    CHECK (FreeLibrary (library) != 0);
}
} // namespace sincere::test
