// The engine alone, which needs no JUCE: for comparing compilers and systems.

#include "Benchmarks/Features.h"
#include "Benchmarks/Processor/Peers.h"
#include "Engine/Engine.h"

#include <array>
#include <cstdio>
#include <stdexcept>

namespace sincere::benchmark
{
namespace
{
constexpr int blockSamples = 64;

/// Windows counts CPU time in steps of 10 ms or more.
constexpr double leastCpuSeconds = 0.25;

double coreShareOf (Settings settings, Window window, const Recording& input)
{
    settings.window = window;
    Engine engine ({ .sampleRateHz = input.sampleRateHz }, settings);
    std::array<float, blockSamples> left {}, right {};
    const std::array outputs { left.data(), right.data() };

    const auto start = secondsOn (CLOCK_THREAD_CPUTIME_ID);
    auto cpuSeconds = 0.0, audioSeconds = 0.0;
    while (cpuSeconds < leastCpuSeconds)
    {
        for (int frame = 0; frame + blockSamples <= input.frames(); frame += blockSamples)
        {
            const std::array inputs { &input.channels[0][frame], &input.channels[0][frame] };
            engine.process ({ inputs.data(), outputs.data(), blockSamples });
        }
        audioSeconds += input.frames() / input.sampleRateHz;
        cpuSeconds = secondsOn (CLOCK_THREAD_CPUTIME_ID) - start;
    }
    return cpuSeconds / audioSeconds;
}
} // namespace
} // namespace sincere::benchmark

int main (int argc, char** argv)
try
{
    using namespace sincere;
    if (argc < 2)
        throw std::invalid_argument ("Usage: EngineBenchmark RECORDING [FEATURE]. Without a feature it lists them.");

    for (const auto& [name, settings, input] : benchmark::featuresOf (trials::loadRecording (argv[1])))
    {
        if (argc == 2)
            std::puts (name);
        else if (std::string_view (name) == argv[2])
            std::printf ("%.4f %.4f percent of a core in live and mix\n",
                         100.0 * benchmark::coreShareOf (settings, Window::live, input),
                         100.0 * benchmark::coreShareOf (settings, Window::mix, input));
    }
    return 0;
}
catch (const std::exception& error)
{
    std::fprintf (stderr, "%s\n", error.what());
    return 1;
}
