// These are meant to run under ThreadSanitizer as well.

#include "Handoff/LiveEngine.h"
#include "Support/AllocationCounter.h"
#include "Support/Catch.h"
#include "Support/Signals.h"

#include <cmath>
#include <thread>

namespace sincere
{
TEST_CASE ("A queue keeps its order across threads and drops what does not fit")
{
    Queue<int> queue (4);
    for (int item = 0; item < 6; ++item)
        queue.push (item);
    std::vector<int> kept;
    queue.drain ([&] (int item) { kept.push_back (item); });
    CHECK (kept == std::vector { 0, 1, 2, 3 });

    constexpr int items = 2000;
    std::thread writer (
        [&]
        {
            for (int item = 0; item < items; ++item)
            {
                while (queue.nextSlot() == nullptr)
                    std::this_thread::sleep_for (std::chrono::microseconds (10));
                queue.push (item);
            }
        });
    int received = 0, misplaced = 0;
    for (; received < items; std::this_thread::sleep_for (std::chrono::microseconds (10)))
        queue.drain ([&] (int item) { misplaced += item != received++ ? 1 : 0; });
    writer.join();
    CHECK (misplaced == 0);
}

TEST_CASE ("A hand-off gives whole objects, never an older one, and always the last")
{
    constexpr int offers = 20000;
    Handoff<std::vector<int>> handoff;
    std::thread control (
        [&]
        {
            for (int offer = 1; offer <= offers; ++offer)
            {
                handoff.offer (std::make_unique<std::vector<int>> (16, offer));
                handoff.collect();
            }
        });

    int latest = 0, faults = 0;
    while (latest < offers)
    {
        if (! handoff.take())
            continue;
        const auto& object = *handoff.current();
        faults += object.front() <= latest || object.front() != object.back() ? 1 : 0;
        latest = object.front();
    }
    control.join();
    CHECK (faults == 0);
}

TEST_CASE ("Audio stays finite and unallocated while a control thread and a display do everything at once")
{
    LiveEngine engine;
    const Settings settings { .carrierHz = 2000.0, .bandwidthHz = 3000.0, .noise = NoiseSource::learnt };
    engine.prepare ({ 16000.0, 2, 2 }, settings);

    std::atomic<bool> running { true };
    std::atomic<int> blocks { 0 }, chunksShown { 0 };
    const auto waitForBlocks = [&] (int count)
    {
        for (const auto target = blocks + count; running && blocks < target;)
            std::this_thread::sleep_for (std::chrono::microseconds (100));
    };

    float lastSeen = 0.0f;
    long allocations = 0, notFinite = 0;
    std::thread audio (
        [&]
        {
            const auto noise = test::seededNoise (128);
            test::Signal left (noise), right (noise);
            const std::array channels { left.data(), right.data() };
            const test::AllocationCounter counter;
            for (; running; ++blocks, std::this_thread::sleep_for (std::chrono::microseconds (100)))
            {
                left = right = noise;
                engine.process (channels, 128, settings, { .position = blocks % 20 * 128, .isPlaying = true });
                notFinite += std::count_if (left.begin(), left.end(), [] (float x) { return ! std::isfinite (x); });
            }
            allocations = counter.count();
        });

    std::thread display (
        [&]
        {
            for (int frame = 1; running; ++frame, waitForBlocks (3))
            {
                engine.feed().setOpen (frame % 8 != 0);
                if (auto* queues = engine.feed().queues())
                {
                    queues->audio.drain ([&] (const DisplayAudio& chunk) { chunksShown += chunk.samples > 0 ? 1 : 0; });
                    queues->repairs.drain ([&] (const RepairEvent& event) { lastSeen = event.standardDeviation; });
                    queues->models.drain ([&] (const DisplayModel& model) { lastSeen = model.frequenciesHz[0]; });
                }
            }
        });

    int profilesLearnt = 0;
    for (int round = 0; round < 24; ++round)
    {
        engine.startLearning();
        engine.follow ({ .window = round % 2 == 0 ? Window::live : Window::mix });
        engine.setMarkedRanges ({ { 100 * round, 100 * round + 20 } });
        // Long enough for a new engine to fade in and fill.
        waitForBlocks (48);
        const auto profile = engine.stopLearning();
        profilesLearnt += profile.size() == 2 ? 1 : 0;
        engine.setNoiseProfile (profile);
        if (round % 5 == 0)
            engine.prepare ({ round % 10 == 0 ? 8000.0 : 16000.0, 2, 2 }, settings);
    }
    running = false;
    audio.join();
    display.join();

    CHECK (allocations == 0);
    CHECK (notFinite == 0);
    CHECK (profilesLearnt == 24);
    CHECK (chunksShown > 0);
    CHECK (std::isfinite (lastSeen));
}

TEST_CASE ("Sixteen engines made, prepared and destroyed on eight threads all sound the same")
{
    std::array<test::Signal, 16> outputs;
    std::vector<std::thread> threads;
    for (std::size_t first = 0; first < 8; ++first)
        threads.emplace_back (
            [&outputs, first]
            {
                for (const auto index : { first, first + 8 })
                {
                    const Settings settings { .bandwidthHz = 4000.0, .window = Window::live };
                    LiveEngine engine;
                    engine.prepare ({ 16000.0, 1, 1 }, settings);
                    outputs[index] = test::seededNoise (1000);
                    engine.process (std::array { outputs[index].data() }, 1000, settings, {});
                }
            });
    for (auto& thread : threads)
        thread.join();

    CHECK (test::rmsOf (outputs[0]) > 0.01);
    CHECK (std::count (outputs.begin(), outputs.end(), outputs[0]) == 16);
}
} // namespace sincere
