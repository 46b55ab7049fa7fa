#include "Trials/Trial.h"

#include "Bounce/Bounce.h"

#include <cmath>
#include <ctime>

namespace sincere::trials
{
Bounced bounceThroughFiles (const Recording& input, const Settings& settings, const std::filesystem::path& stem,
                            bool withDeviation)
{
    const auto named = [&] (const char* ending) { return std::filesystem::path (stem).concat (ending); };
    BounceJob job {
        .input = named ("-before.wav"), .output = named ("-after.wav"), .settings = settings, .replace = true
    };
    if (withDeviation)
        job.deviationFile = named ("-std.wav");
    saveRecording (input, job.input);

    const auto start = std::clock();
    bounce (job);
    const auto cpuSeconds = static_cast<double> (std::clock() - start) / CLOCKS_PER_SEC;

    const auto seconds = input.frames() / input.sampleRateHz;
    return { loadRecording (job.output, seconds),
             withDeviation ? loadRecording (job.deviationFile, seconds) : Recording {}, cpuSeconds / seconds };
}

GapScore scoreGaps (const Recording& clean, const std::vector<SampleRange>& gaps, const Bounced& bounced)
{
    double snrSumDb = 0.0, covered = 0.0, samples = 0.0;
    for (const auto gap : gaps)
    {
        snrSumDb += snrDb (clean, bounced.output, gap);
        for (std::size_t channel = 0; channel < clean.channels.size(); ++channel)
            for (auto n = gap.start; n < gap.end; ++n, ++samples)
                if (std::abs (clean.channels[channel][n] - bounced.output.channels[channel][n])
                    <= 1.96f * bounced.deviation.channels[channel][n])
                    ++covered;
    }
    return { snrSumDb / static_cast<double> (gaps.size()), covered / samples };
}
} // namespace sincere::trials
