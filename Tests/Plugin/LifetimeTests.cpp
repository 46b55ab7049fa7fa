#include "Plugin/TestHost.h"

#include <future>

namespace sincere::test
{
namespace
{
void dispatchUntilReady (const std::future<void>& work)
{
    while (work.wait_for (std::chrono::seconds (0)) != std::future_status::ready)
        juce::MessageManager::getInstance()->runDispatchLoopUntil (5);
}
} // namespace

TEST_CASE ("A ticker destroyed on another thread waits for its call, and makes no more")
{
    const juce::ScopedJuceInitialiser_GUI library;
    std::atomic<int> begun { 0 }, ended { 0 };
    int endedAtDestruction = 0;
    const auto slowAction = [&]
    {
        ++begun;
        juce::Thread::sleep (30);
        ++ended;
    };

    dispatchUntilReady (std::async (std::launch::async,
                                    [&]
                                    {
                                        {
                                            const Ticker ticker (10, slowAction);
                                            while (begun == 0)
                                                juce::Thread::sleep (1);
                                        }
                                        endedAtDestruction = ended;
                                    }));
    juce::MessageManager::getInstance()->runDispatchLoopUntil (50);
    CHECK (endedAtDestruction > 0);
    CHECK (begun == endedAtDestruction);
}

TEST_CASE ("Sixteen processors are made, prepared and destroyed on eight threads while the message thread runs")
{
    const juce::ScopedJuceInitialiser_GUI library;
    const Settings settings { .bandwidthHz = 4000.0, .window = Window::live };
    std::array<Signal, 16> outputs;
    const auto useOne = [&] (Signal& output)
    {
        Processor processor;
        processor.parameters().set (settings);
        processor.setPlayConfigDetails (1, 1, 16000.0, 1000);
        processor.prepareToPlay (16000.0, 1000);

        output = seededNoise (1000);
        juce::AudioBuffer<float> buffer (std::array { output.data() }.data(), 1, 1000);
        juce::MidiBuffer midi;
        processor.processBlock (buffer, midi);

        // This gives the message thread an engine to build at about the time that the processor goes.
        processor.parameters()["window"].set (static_cast<double> (Window::mix));
        juce::Thread::sleep (50);
    };

    std::vector<std::future<void>> threads;
    for (std::size_t first = 0; first < 8; ++first)
        threads.push_back (std::async (std::launch::async,
                                       [&, first]
                                       {
                                           useOne (outputs[first]);
                                           useOne (outputs[first + 8]);
                                       }));
    for (const auto& thread : threads)
        dispatchUntilReady (thread);

    CHECK (rmsOf (outputs[0]) > 0.01);
    CHECK (std::count (outputs.begin(), outputs.end(), outputs[0]) == 16);
}
} // namespace sincere::test
