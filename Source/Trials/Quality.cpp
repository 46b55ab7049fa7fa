#include "Trials/Quality.h"

#include "Engine/Dsp/Decibels.h"
#include "Files/FileError.h"
#include "Files/Text.h"
#include "Trials/Trial.h"

#include <cmath>
#include <cstdio>
#include <random>
#include <set>

namespace sincere::trials
{
namespace
{
std::vector<Recording> loadCleanRecordings (const std::filesystem::path& folder, double longestSeconds)
{
    const std::set<std::filesystem::path> paths (std::filesystem::directory_iterator (folder), {});
    std::vector<Recording> recordings;
    for (const auto& path : paths)
        try
        {
            auto recording = loadRecording (path, longestSeconds);
            recording.channels.resize (1);
            checkFitForTrials (recording, path);
            recordings.push_back (std::move (recording));
        }
        catch (const FileError& error)
        {
            std::fprintf (stderr, "Passed over %s\n", error.what());
        }

    if (recordings.empty())
        throw FileError (folder, "holds no recording to measure");
    return recordings;
}

class ScratchFolder
{
public:
    ScratchFolder() { std::filesystem::create_directory (path); }
    ScratchFolder (const ScratchFolder&) = delete;
    ScratchFolder& operator= (const ScratchFolder&) = delete;

    ~ScratchFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all (path, ignored);
    }

    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("sincere-trials-" + std::to_string (std::random_device()()));
};

struct Figures
{
    double db = 0.0, cpuSecondsPerSecond = 0.0, coverage = std::nan ("");
};

class QualityRun
{
public:
    QualityRun (const std::filesystem::path& folder, const QualityPlan& chosenPlan)
        : plan (chosenPlan), recordings (loadCleanRecordings (folder, plan.longestSeconds))
    {
        std::printf ("%-52s%8s%10s%10s\n", counted (std::ssize (recordings), "recording").c_str(), "dB", "covered",
                     "core");
    }

    void measure (const std::string& job)
    {
        if (job == "clips")
            for (const auto db : plan.clippedToDb)
                printMean (textOf ("clipped to ", db, " dB: gain"),
                           [&] (const Recording& clean) { return clipping (clean, db); });
        else if (job == "dropouts")
            for (const auto ms : plan.gapsMs)
                printMean (textOf (ms, " ms dropouts: SNR inside them"),
                           [&] (const Recording& clean) { return dropouts (clean, ms); });
        else if (job == "clicks")
            printMean ("clicks: SNR", [&] (const Recording& clean)
                       { return restore (clean, withClicks (clean, plan.seed), { .repairClicks = true }); });
        else if (job == "noise")
            for (const auto source : { NoiseSource::level, NoiseSource::automatic })
                printMean (std::string ("white noise 10 dB down, ")
                               + (source == NoiseSource::level ? "level given" : "auto") + ": SNR",
                           [&] (const Recording& clean) { return denoising (clean, source); });
        else
            printMean ("no damage, all repairs on: SNR, 200 if exact",
                       [&] (const Recording& clean) {
                           return restore (clean, clean,
                                           { .repairClips = true, .repairDropouts = true, .repairClicks = true });
                       });
    }

private:
    template <typename Measure>
    void printMean (const std::string& name, Measure measureOne) const
    {
        Figures sum { 0.0, 0.0, 0.0 };
        double count = 0.0;
        for (const auto& recording : recordings)
            if (const auto one = measureOne (recording); ! std::isnan (one.db))
            {
                sum = { sum.db + one.db, sum.cpuSecondsPerSecond + one.cpuSecondsPerSecond,
                        sum.coverage + one.coverage };
                ++count;
            }

        if (const auto unfit = recordings.size() - static_cast<std::size_t> (count); unfit > 0)
            std::fprintf (stderr, "Passed over %zu with too little sound for %s\n", unfit, name.c_str());
        if (count == 0.0)
            return;

        std::printf ("%-52s%8.2f", name.c_str(), sum.db / count);
        std::isnan (sum.coverage) ? std::printf ("%10s", "") : std::printf ("%9.1f%%", 100.0 * sum.coverage / count);
        std::printf ("%10.4f\n", sum.cpuSecondsPerSecond / count);
        std::fflush (stdout);
    }

    Bounced run (const Recording& damaged, Settings settings, bool withDeviation) const
    {
        settings.window = plan.settings.window;
        return bounceThroughFiles (damaged, settings, scratch.path / "trial", withDeviation);
    }

    Figures restore (const Recording& clean, const Recording& damaged, const Settings& settings) const
    {
        const auto bounced = run (damaged, settings, false);
        return { snrDb (clean, bounced.output, clean.whole()), bounced.cpuSecondsPerSecond };
    }

    /// Other samples do not change, so this is also the gain on the clipped samples alone.
    Figures clipping (const Recording& clean, double clippedToDb) const
    {
        auto figures = restore (clean, clipped (clean, clippedToDb), { .repairClips = true });
        figures.db -= clippedToDb;
        return figures;
    }

    Figures dropouts (const Recording& clean, double gapMs) const
    {
        const auto holed = punctured (clean, gapMs, plan.seed);
        const auto bounced = run (holed.damaged, { .repairDropouts = true }, true);
        const auto score = scoreGaps (clean, holed.gaps, bounced);
        return { score.snrDb, bounced.cpuSecondsPerSecond, score.coverage };
    }

    Figures denoising (const Recording& clean, NoiseSource source) const
    {
        const auto noiseRms = clean.rms() / std::sqrt (10.0);
        return restore (clean, withNoise (clean, noiseRms, plan.seed),
                        { .noise = source, .noiseLevelDb = dbFromAmplitude (noiseRms) });
    }

    const QualityPlan& plan;
    std::vector<Recording> recordings;
    ScratchFolder scratch;
};
} // namespace

void measureQuality (const std::filesystem::path& folder, const QualityPlan& plan)
{
    QualityRun run (folder, plan);
    for (const auto& job : plan.jobs)
        run.measure (job);
}
} // namespace sincere::trials
