#include "Benchmarks/Features.h"
#include "Benchmarks/Processor/Peers.h"
#include "Engine/Band/BandKernel.h"
#include "Plugin/HostControls.h"
#include "Plugin/Processor.h"

#include <cstdio>
#include <malloc.h>
#include <numeric>

namespace sincere::benchmark
{
namespace
{
struct Setup
{
    Settings settings;
    double sampleRateHz = 48000.0;
    int channels = 2, blockSamples = 64;
};

struct BlockTimes
{
    double nanosecondsPerSample, coreShare, meanUs, nearlySlowestUs, slowestUs;
};

std::unique_ptr<Processor> preparedProcessor (const Setup& setup)
{
    auto processor = std::make_unique<Processor>();
    for (const auto& control : hostControls())
        processor->parameters()[control.id].set (control.get (setup.settings));
    processor->setPlayConfigDetails (setup.channels, setup.channels, setup.sampleRateHz, setup.blockSamples);
    processor->prepareToPlay (setup.sampleRateHz, setup.blockSamples);
    return processor;
}

/// The mean comes from a pass of its own, since reading the thread's clock costs as much as a small block.
BlockTimes timeProcessor (const Setup& setup, std::span<const float> input)
{
    const auto processor = preparedProcessor (setup);
    juce::AudioBuffer<float> buffer (setup.channels, setup.blockSamples);
    juce::MidiBuffer midi;
    const auto processBlock = [&] (std::size_t block)
    {
        for (int channel = 0; channel < setup.channels; ++channel)
            buffer.copyFrom (channel, 0, input.data() + block * setup.blockSamples, setup.blockSamples);
        processor->processBlock (buffer, midi);
    };

    std::vector<double> blockUs (input.size() / setup.blockSamples);
    for (std::size_t block = 0; block < blockUs.size(); ++block)
    {
        const auto start = secondsOn (CLOCK_THREAD_CPUTIME_ID);
        processBlock (block);
        blockUs[block] = 1e6 * (secondsOn (CLOCK_THREAD_CPUTIME_ID) - start);
    }
    std::sort (blockUs.begin(), blockUs.end());

    const auto start = secondsOn (CLOCK_THREAD_CPUTIME_ID);
    for (std::size_t block = 0; block < blockUs.size(); ++block)
        processBlock (block);
    const auto secondsEach = (secondsOn (CLOCK_THREAD_CPUTIME_ID) - start) / static_cast<double> (blockUs.size());

    return { 1e9 * secondsEach / (setup.blockSamples * setup.channels),
             secondsEach * setup.sampleRateHz / setup.blockSamples, 1e6 * secondsEach,
             blockUs[blockUs.size() * 999 / 1000], blockUs.back() };
}

/// The peers too are given their best of at least three runs.
BlockTimes bestOfThree (const Setup& setup, std::span<const float> input)
{
    return std::min ({ timeProcessor (setup, input), timeProcessor (setup, input), timeProcessor (setup, input) },
                     [] (const BlockTimes& a, const BlockTimes& b) { return a.meanUs < b.meanUs; });
}

Settings everythingOn (Window window)
{
    return { .carrierHz = 8050.0,
             .bandwidthHz = 15900.0,
             .noise = NoiseSource::automatic,
             .hum = Hum::automatic,
             .window = window,
             .repairClips = true,
             .repairDropouts = true,
             .repairClicks = true };
}

Recording badlyDamaged (const Recording& clean)
{
    return trials::punctured (trials::withClicks (trials::clipped (clean, 5.0), 1), 30.0, 1).damaged;
}

void compareFilters (const Recording& recording)
{
    std::puts ("\nBand filter, stereo at 48 kHz. Nanoseconds per sample, and our blocks in microseconds");
    std::puts ("window block   taps plug-in filter  zita  zita+latency  overlap-save    mean  99.9%  slowest");
    const auto input = repeated (recording, 30.0).channels[0];
    for (const auto window : { Window::live, Window::mix, Window::master })
    {
        const Timing timing (window, 48000.0);
        const BandKernel kernel (timing);
        std::vector<float> taps (kernel.taps());
        kernel.design ({ 300.0, 3400.0 }, taps);
        const auto overlapSave = overlapSaveNanoseconds (input, taps);
        const auto filterAlone = bandFilterNanoseconds (input, taps, timing);

        for (const auto block : { 64, 512 })
        {
            const auto ours = bestOfThree ({ .settings = telephoneBand (window), .blockSamples = block }, input);
            const auto excerpt = std::span (input).first (input.size() / 4);
            std::printf ("%-6s %5d %6d %7.2f %6.2f %5.2f %13.2f %13.2f %7.2f %6.1f %8.1f\n", nameOf (window), block,
                         kernel.taps(), ours.nanosecondsPerSample, filterAlone,
                         zitaNanoseconds (excerpt, taps, block, block),
                         zitaNanoseconds (excerpt, taps, block, 16 * block), overlapSave, ours.meanUs,
                         ours.nearlySlowestUs, ours.slowestUs);
        }
    }
}

std::vector<std::pair<const char*, Recording>> hardInputs (const Recording& clean)
{
    const auto synthetic = [&] (auto sampleAt)
    {
        auto result = clean;
        int n = 0;
        for (auto& sample : result.channels[0])
            sample = sampleAt (n++, sample);
        return result;
    };
    juce::Random random (1);
    const auto missing = std::numeric_limits<float>::quiet_NaN();
    return {
        { "clean", clean },
        { "clipped, clicks, gaps", badlyDamaged (clean) },
        { "square wave", synthetic ([] (int n, float) { return n % 218 < 109 ? 1.0f : -1.0f; }) },
        { "full-scale noise",
          synthetic ([&] (int, float) { return std::clamp (3.0f * random.nextFloat() - 1.5f, -1.0f, 1.0f); }) },
        { "clipped, half NaN",
          synthetic ([&] (int, float x) { return random.nextBool() ? missing : std::clamp (x, -0.05f, 0.05f); }) },
        { "all NaN", synthetic ([&] (int, float) { return missing; }) },
        { "denormals", synthetic ([] (int n, float x) { return n < 48000 ? x : 1e-40f; }) },
    };
}

void timeWorstInputs (const Recording& recording)
{
    const auto inputs = hardInputs (repeated (recording, 10.0));
    std::puts ("\nEverything on, stereo at 48 kHz, in microseconds for a block of 64, which lasts 1333");
    std::puts ("window input                     mean   99.9%  slowest");
    for (const auto window : { Window::live, Window::mix, Window::master })
        for (const auto& [name, input] : inputs)
        {
            const auto times = timeProcessor ({ everythingOn (window) }, input.channels[0]);
            std::printf ("%-6s %-22s %7.1f %7.1f %8.1f\n", nameOf (window), name, times.meanUs, times.nearlySlowestUs,
                         times.slowestUs);
        }
}

void timeFeatures (const Recording& recording)
{
    std::puts ("\nEach feature, stereo at 48 kHz in blocks of 64, in percent of a core");
    std::puts ("feature                  live     mix  master");
    for (auto [name, settings, input] : featuresOf (recording))
    {
        std::printf ("%-21s", name);
        for (const auto window : { Window::live, Window::mix, Window::master })
        {
            settings.window = window;
            std::printf (" %7.3f", 100.0 * timeProcessor ({ settings }, input.channels[0]).coreShare);
        }
        std::puts ("");
    }
}

void timeFormats (const Recording& recording)
{
    std::puts (
        "\nEverything on, with the worst of those inputs: percent of a core, and the 99.9% block over its length");
    std::puts ("window    rate channels block    core   99.9%  input");
    const auto mix = everythingOn (Window::mix), master = everythingOn (Window::master);
    const auto forDialogue = [] (Window window)
    {
        auto settings = everythingOn (window);
        settings.noise = NoiseSource::voice;
        settings.edges = Edges::minimum;
        return settings;
    };
    for (const auto& setup : std::vector<Setup> { { everythingOn (Window::live), 48000.0, 2, 64 },
                                                  { mix, 48000.0, 2, 64 },
                                                  { forDialogue (Window::live), 48000.0, 2, 64 },
                                                  { forDialogue (Window::mix), 48000.0, 2, 64 },
                                                  { master, 48000.0, 2, 256 },
                                                  { mix, 48000.0, 8, 256 },
                                                  { mix, 96000.0, 2, 256 },
                                                  { mix, 192000.0, 2, 256 } })
    {
        std::pair<BlockTimes, const char*> worst {};
        for (const auto& [name, input] : hardInputs (repeated (recording, 6.0, setup.sampleRateHz)))
            if (const auto times = timeProcessor (setup, input.channels[0]);
                times.nearlySlowestUs > worst.first.nearlySlowestUs)
                worst = { times, name };
        std::printf ("%-6s %7.0f %8d %5d %7.1f %7.2f  %s%s\n", nameOf (setup.settings.window), setup.sampleRateHz,
                     setup.channels, setup.blockSamples, 100.0 * worst.first.coreShare,
                     1e-6 * worst.first.nearlySlowestUs * setup.sampleRateHz / setup.blockSamples, worst.second,
                     setup.settings.noise == NoiseSource::voice ? " (voice, minimum edges)" : "");
    }
}

/// Run it first, while the transforms are still to be planned.
void timePreparation (const Recording&)
{
    std::puts ("\nMaking and preparing a stereo instance at 48 kHz\nwindow      ms      MB");
    const auto heapBytes = [] { return static_cast<double> (mallinfo2().uordblks + mallinfo2().hblkhd); };
    for (const auto window : { Window::mix, Window::live, Window::master })
    {
        const auto bytesBefore = heapBytes(), start = secondsOn (CLOCK_THREAD_CPUTIME_ID);
        const auto processor = preparedProcessor ({ everythingOn (window) });
        std::printf ("%-6s %7.1f %7.1f\n", nameOf (window), 1e3 * (secondsOn (CLOCK_THREAD_CPUTIME_ID) - start),
                     1e-6 * (heapBytes() - bytesBefore));
    }
}
} // namespace
} // namespace sincere::benchmark

int main (int argc, char** argv)
try
{
    using namespace sincere::benchmark;
    if (argc < 2)
        throw std::invalid_argument ("Usage: ProcessorBenchmark RECORDING [prepare|filter|worst|features|formats]");

    const juce::ScopedJuceInitialiser_GUI juce;
    const auto recording = sincere::trials::loadRecording (argv[1]);
    for (const auto& [name, run] : { std::pair ("prepare", &timePreparation),
                                     { "filter", &compareFilters },
                                     { "worst", &timeWorstInputs },
                                     { "features", &timeFeatures },
                                     { "formats", &timeFormats } })
        if (argc == 2 || std::string_view (argv[2]) == name)
            run (recording);
    return 0;
}
catch (const std::exception& error)
{
    std::fprintf (stderr, "%s\n", error.what());
    return 1;
}
