#include "App/Export.h"
#include "App/Paths.h"
#include "App/Views/Recording/Timeline.h"

#include <cstdio>
#include <sys/resource.h>

// Opens a recording as the app does, with its inspection and preview running, and draws its timeline into an image.
namespace sincere
{
namespace
{
double secondsOf (clockid_t clock)
{
    timespec now {};
    clock_gettime (clock, &now);
    return static_cast<double> (now.tv_sec) + 1e-9 * static_cast<double> (now.tv_nsec);
}

class Stopwatch
{
public:
    void report (const char* what) const
    {
        rusage usage {};
        getrusage (RUSAGE_SELF, &usage);
        std::printf ("%-46s %6.2f s by the clock %6.2f s of CPU %5ld MB at most\n", what,
                     secondsOf (CLOCK_MONOTONIC) - wall, secondsOf (CLOCK_PROCESS_CPUTIME_ID) - cpu,
                     usage.ru_maxrss / 1024);
    }

private:
    double wall = secondsOf (CLOCK_MONOTONIC), cpu = secondsOf (CLOCK_PROCESS_CPUTIME_ID);
};

class Screen
{
public:
    explicit Screen (Workbench& shown) : bench (shown)
    {
        timeline.setBounds (image.getBounds());
        draw();
    }

    void draw()
    {
        bench.update();
        timeline.refresh();
        juce::Graphics g (image);
        timeline.paintEntireComponent (g, true);
    }

    template <typename Condition>
    void waitUntil (Condition isDone)
    {
        for (bench.update(); ! isDone(); bench.update())
        {
            if (const auto failure = bench.previewFailure())
                throw std::runtime_error (failure->text.toStdString());
            juce::Thread::sleep (5);
        }
        draw();
    }

    /// Across a fiftieth of the view in each frame, at 30 frames a second.
    void scroll (double seconds)
    {
        constexpr int frames = 100;
        const auto processBefore = secondsOf (CLOCK_PROCESS_CPUTIME_ID);
        double total = 0.0, slowest = 0.0;
        for (int frame = 0; frame < frames; ++frame)
        {
            const auto before = secondsOf (CLOCK_THREAD_CPUTIME_ID);
            timeline.show (juce::Range<double>::withStartAndLength (seconds * frame / 50.0, seconds));
            draw();
            const auto spent = secondsOf (CLOCK_THREAD_CPUTIME_ID) - before;
            total += spent;
            slowest = std::max (slowest, spent);
            juce::Thread::sleep (33);
        }
        std::printf ("Scrolling a view of %5.0f s: %4.1f ms a frame to draw, %4.1f at most; %4.1f with the analysis\n",
                     seconds, 1000.0 * total / frames, 1000.0 * slowest,
                     1000.0 * (secondsOf (CLOCK_PROCESS_CPUTIME_ID) - processBefore) / frames);
    }

private:
    Workbench& bench;
    juce::Image image { juce::Image::ARGB, 1200, 700, true };
    Timeline timeline { bench };
};

void measure (const std::filesystem::path& recording, const std::filesystem::path& folder)
{
    const Stopwatch opening;
    Workbench bench (OpenedFile (recording), { folder, folder },
                     [] (const Message& said) { std::puts (said.text.toRawUTF8()); });
    Screen screen (bench);
    const auto isRendered = [&] (SampleRange range) { return bench.preview().outdatedIn (range).empty(); };
    const SampleRange all { 0, bench.info().frames };

    screen.waitUntil ([&] { return bench.tiles().isSketched(); });
    opening.report ("First picture");
    screen.waitUntil ([&] { return bench.tiles().isSettled(); });
    opening.report ("Exact picture");
    screen.waitUntil ([&] { return bench.inspection().hasEnded() && isRendered (all); });
    opening.report ("Inspected");

    for (const auto seconds : { 10.0, 600.0 })
        screen.scroll (seconds);

    const auto middle = all.end / 2;
    const auto& controls = bench.document().controls().parameters();
    const auto waitForPlayhead = [&] { screen.waitUntil ([&] { return isRendered ({ middle, middle + 1 }); }); };
    bench.player().seek (middle);

    std::puts ("As with sincere bounce --repair all --noise auto:");
    const Stopwatch previewing;
    controls.set (
        { .noise = NoiseSource::automatic, .repairClips = true, .repairDropouts = true, .repairClicks = true });
    waitForPlayhead();
    previewing.report ("Preview heard at the playhead");
    screen.waitUntil ([&] { return isRendered (all); });
    previewing.report ("Preview complete");

    const Stopwatch exporting;
    const auto outcome = exportRecording (bench.document().job(), { folder / "export.wav" }, {});
    exporting.report ("Exported");
    if (outcome.isWarning)
        throw std::runtime_error (outcome.text.toStdString());

    const Stopwatch changing;
    controls["max-reduction"].setAsGesture (12.0);
    waitForPlayhead();
    changing.report ("A change heard");
}
} // namespace
} // namespace sincere

int main (int count, char** words)
{
    if (count != 2)
    {
        std::puts ("Usage: AppBenchmark RECORDING");
        return 2;
    }
    const juce::ScopedJuceInitialiser_GUI library;
    const auto folder = juce::File::createTempFile ("benchmark");
    auto status = 0;
    try
    {
        std::filesystem::create_directory (sincere::pathOf (folder));
        sincere::measure (std::filesystem::absolute (words[1]), sincere::pathOf (folder));
    }
    catch (const std::exception& error)
    {
        std::puts (error.what());
        status = 1;
    }
    folder.deleteRecursively();
    return status;
}
