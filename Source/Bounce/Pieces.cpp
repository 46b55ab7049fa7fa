#include "Bounce/Pieces.h"

#include "Engine/Engine.h"

namespace sincere
{
namespace
{
/// How long each stage takes to forget how it started.
double settlingMs (const Settings& settings)
{
    constexpr double anyStageMs = 1000.0, detectorsMs = 3000.0, trackersMs = 4000.0, humMs = 8000.0;
    const auto tracks = settings.noise == NoiseSource::automatic || settings.noise == NoiseSource::voice
                        || (settings.isRadio() && settings.scheme == Scheme::cquam);
    return settings.hum != Hum::off                           ? humMs
           : tracks                                           ? trackersMs
           : settings.repairClicks || settings.repairDropouts ? detectorsMs
                                                              : anyStageMs;
}

/// What is heard and not kept is work lost, so pieces are this many times as long as that, if they then fit in this
/// many samples. The heavy solvers skip most of it, so with them shorter pieces lose little and share out better.
constexpr int keptOverLost = 8, leastKeptOverLost = 2;
constexpr int mostPieceSamples = 1 << 24;

/// The solvers learn from about this much of what they have just repaired.
constexpr double solverMemoryMs = 200.0;
} // namespace

Pieces::Pieces (const BouncePlan& plan) : fileFrames (plan.engineFrames)
{
    const auto& settings = plan.settings;
    const Timing timing (settings.window, plan.nominalRateHz());
    leadInFrames = timing.samplesIn (settlingMs (settings));
    fadeFrames = timing.fadeSamples;
    latencyFrames = Engine::latencySamplesFor (settings, plan.nominalRateHz());
    repairMarginFrames = timing.samplesIn (solverMemoryMs);

    const auto lost = leadInFrames + latencyFrames;
    const auto isHeavy = (settings.repairClips && ! plan.onlyDetects) || settings.keepPercent < 100.0;
    const auto longest = std::clamp (mostPieceSamples / plan.stream.inputChannels, leastKeptOverLost * lost,
                                     (isHeavy ? 2 * leastKeptOverLost : keptOverLost) * lost);

    // An even number of equal pieces keeps two cores busy to the end.
    const auto pairs = (fileFrames + 2 * longest - 1) / (2 * longest);
    const auto count = fileFrames < (isHeavy ? 1 : 2) * lost ? 1 : 2 * pairs;
    pieceFrames = static_cast<int> ((fileFrames + count - 1) / count);
}

SampleRange Pieces::kept (std::int64_t index) const noexcept
{
    return { index * pieceFrames, std::min ((index + 1) * pieceFrames, fileFrames) };
}

SampleRange Pieces::heard (std::int64_t index) const noexcept
{
    return heardFor ({ kept (index).start, kept (index).end + fadeFrames });
}

SampleRange Pieces::heardFor (SampleRange range) const noexcept
{
    return { std::max (range.start - leadInFrames, std::int64_t { 0 }), range.end + latencyFrames };
}

SampleRange Pieces::repairedFor (SampleRange range) const noexcept
{
    return { range.start - repairMarginFrames, range.end + repairMarginFrames };
}

SampleRange Pieces::covering (SampleRange range) const noexcept
{
    return { std::max (range.start - fadeFrames, std::int64_t { 0 }) / pieceFrames, (range.end - 1) / pieceFrames + 1 };
}
} // namespace sincere
