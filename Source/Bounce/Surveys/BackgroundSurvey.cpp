#include "Bounce/Surveys/BackgroundSurvey.h"

#include "Bounce/Cores.h"
#include "Bounce/Drivers.h"
#include "Engine/Denoise/NoiseTracker.h"
#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/FlushDenormals.h"

#include <Eigen/Core>
#include <cmath>
#include <mutex>
#include <numeric>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace sincere
{
namespace
{
/// Hum and noise are steady, so one excerpt a minute finds them. The fewest that are taken cover a short file whole.
constexpr double excerptSeconds = 10.0, secondsBetweenExcerpts = 60.0, fewestExcerpts = 4.0;

/// The tracker is sure after this long, and is then read once a block, which must fit in a pause between phrases.
constexpr double trackerSettlingMs = 500.0, floorReadingMs = 150.0;

/// A DC offset shows in this many.
constexpr int binsOfOffset = 2;

/// The tracker understates a floor, so a pause may have this many times its power.
constexpr double pauseOverFloor = 2.5;

std::vector<SampleRange> excerptsOf (const BouncePlan& plan)
{
    const auto seconds = static_cast<double> (plan.engineFrames) / plan.nominalRateHz();
    const auto count = std::llround (
        std::max (std::clamp (seconds / excerptSeconds, 1.0, fewestExcerpts), seconds / secondsBetweenExcerpts));
    const auto spacing = plan.engineFrames / count;
    const auto length = seconds < (fewestExcerpts + 0.5) * excerptSeconds
                            ? spacing
                            : std::llround (excerptSeconds * plan.nominalRateHz());

    std::vector<SampleRange> excerpts;
    for (auto start = (spacing - length) / 2; std::ssize (excerpts) < count; start += spacing)
        excerpts.push_back ({ start, start + length });
    return excerpts;
}

/// IEC 61672, as a ratio of powers.
double aWeighting (double hz)
{
    const auto pole = [hz] (double poleHz) { return hz * hz / (hz * hz + poleHz * poleHz); };
    constexpr double unityAt1kHz = 1.5849;
    return unityAt1kHz * std::pow (pole (20.6) * (1.0 - pole (12194.0)), 2.0) * pole (107.7) * pole (737.9);
}

/// The denoiser's own tracker, without the denoising.
class FloorMeter
{
public:
    FloorMeter (const Timing& timing, int channels)
        : tickSamples (timing.tickSamples), settlingFrames (timing.samplesIn (trackerSettlingMs)),
          tracker (timing, channels), inputs (channels, Ring<float> (bounceBlockFrames + 2 * tracker.frameSamples())),
          levels (tracker.frameSamples() / 2 + 1)
    {
        for (std::size_t bin = 0; bin < levels.size(); ++bin)
            weights.push_back (aWeighting (timing.sampleRateHz * static_cast<double> (bin) / tracker.frameSamples())
                               / static_cast<double> (levels.size()));
    }

    void add (const float* const* planes, int frames)
    {
        const FlushDenormals flushDenormals;
        const auto firstTickEnd = (position / tickSamples + 1) * tickSamples;
        auto power = 0.0, unweighted = 0.0, heard = 0.0;
        auto isFresh = false;
        for (int channel = 0; channel < std::ssize (inputs); ++channel)
        {
            // The tracker passes over silence.
            const auto revision = tracker.revision (channel);
            inputs[channel].write (position, { planes[channel], static_cast<std::size_t> (frames) });
            for (auto end = firstTickEnd; end <= position + frames; end += tickSamples)
                tracker.advance (channel, inputs[channel], end);
            tracker.fillLevels (channel, levels);
            isFresh = isFresh || tracker.revision (channel) != revision;
            power += std::inner_product (weights.begin(), weights.end(), levels.begin(), 0.0);
            unweighted +=
                std::reduce (levels.begin() + binsOfOffset, levels.end(), 0.0) / static_cast<double> (levels.size());

            const Eigen::Map<const Eigen::ArrayXf> samples (planes[channel], frames);
            heard += (samples - samples.mean()).square().mean();
        }
        position += frames;
        if (! isFresh || position < settlingFrames || power == 0.0)
            return;
        readings.push_back (power);
        highestPower = std::max (highestPower, unweighted);
        pauses += heard < pauseOverFloor * unweighted ? 1.0 : 0.0;
    }

    void describe (Background& background)
    {
        if (readings.empty())
            return;
        std::ranges::sort (readings);
        background.highestFloorPower = highestPower;
        background.pauseShareOfTime = pauses / static_cast<double> (readings.size());
        background.floorPower = readings[readings.size() / 2];
        background.floorSpreadDb = dbFromPower (readings[3 * readings.size() / 4] / readings[readings.size() / 4]);
    }

private:
    int tickSamples, settlingFrames;
    NoiseTracker tracker;
    std::vector<Ring<float>> inputs;
    std::vector<float> levels;
    std::vector<double> weights;
    std::vector<double> readings;
    double highestPower = 0.0, pauses = 0.0;
    std::int64_t position = 0;
};

Background backgroundOf (const BounceJob& job, const BouncePlan& plan, SampleRange excerpt, Engine& engine)
{
    EngineFeed feed (job, plan);
    feed.skip (excerpt.start);
    const auto channels = plan.stream.inputChannels;
    Planes block (channels, bounceBlockFrames);
    FloorMeter floor (engine.timing(), channels);
    std::int64_t humFrames = 0;

    for (std::int64_t position = -engine.latencySamples(); position < excerpt.length();)
    {
        const auto frames = std::min (blockWithin (position < 0 ? -position : excerpt.length() - position),
                                      engine.timing().samplesIn (floorReadingMs));
        feed.read (block.from(), frames);
        engine.process ({ .input = block.from(), .output = block.from(), .samples = frames });
        if (position >= 0)
        {
            floor.add (block.from(), frames);
            humFrames += engine.humFrequencyHz() > 0.0 ? frames : 0;
        }
        position += frames;
    }

    const auto removed = engine.takeReduction();
    const auto frames = static_cast<double> (excerpt.length());
    Background background { .humPower = removed.humEnergy / (frames * channels),
                            .humHz = removed.humEnergy > 0.0 ? removed.humEnergyTimesHz / removed.humEnergy : 0.0,
                            .humShareOfTime = static_cast<double> (humFrames) / frames };
    floor.describe (background);
    return background;
}
} // namespace

std::vector<Background> surveyBackground (BounceJob job, const AudioInfo& info, const BounceProgress& progress)
{
    job.settings.hum = Hum::automatic;
    const BouncePlan plan (job, info);
    const auto excerpts = excerptsOf (plan);
    std::vector<Background> backgrounds (excerpts.size());
    tbb::enumerable_thread_specific<std::unique_ptr<Engine>> engines ([&] { return engineFor (plan, {}); });
    std::mutex reporting;
    double done = 0.0;

    const auto measure = [&] (std::size_t index)
    {
        engines.local()->reset();
        backgrounds[index] = backgroundOf (job, plan, excerpts[index], *engines.local());
        const std::scoped_lock lock (reporting);
        if (! progress (++done / static_cast<double> (excerpts.size())))
            throw BounceCancelled();
    };
    tbb::task_arena (coresWithin (job.threads))
        .execute ([&] { tbb::parallel_for (std::size_t { 0 }, excerpts.size(), measure); });
    return backgrounds;
}
} // namespace sincere
