#include "Bounce/Surveys/DamageSurvey.h"

#include "Bounce/Drivers.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr std::size_t mostTimesListed = 5;

/// Damage that follows sooner, or lies in another channel at the same moment, is no new place to listen to.
constexpr double samePlaceSeconds = 0.1;

/// What the engine takes for missing: anything that is not a number, or is 200 dB above full scale.
constexpr float largestMetered = 1e10f;

class DamageCounter final : public DriverOutput
{
public:
    DamageCounter (const BounceJob& job, const BouncePlan& plan, LevelMeter& levelMeter, Inspection& result)
        : feed (job, plan), input (plan.stream.inputChannels, bounceBlockFrames), rateHz (plan.stream.sampleRateHz),
          meter (levelMeter), inspection (result)
    {
        planeCount = plan.output.channels;
    }

    void add (const RepairEvent& event) override
    {
        auto& tally = tallyOf (event);
        ++tally.count;
        tally.seconds += static_cast<double> (event.range.length()) / rateHz;
        unheard.push_back (event);

        auto& times = tally.firstSeconds;
        const auto time = static_cast<double> (event.range.start) / rateHz;
        if (times.size() < mostTimesListed && (times.empty() || time > times.back() + samePlaceSeconds))
            times.push_back (time);
    }

    void add (const float* const* repaired, int frames, const RadioStatus&) override
    {
        feed.read (input.from(), frames);
        for (int channel = 0; channel < input.channels(); ++channel)
            std::transform (input[channel], input[channel] + frames, repaired[channel], input[channel],
                            [] (float sample, float standIn)
                            { return std::abs (sample) <= largestMetered ? sample : standIn; });
        meter.add (input.from(), frames);

        const SampleRange block { position, position + frames };
        for (const auto& event : unheard)
            for (auto n = event.range.within (block).start - position; n < event.range.within (block).end - position;
                 ++n)
                tallyOf (event).errorEnergy += std::pow (input[event.channel][n] - repaired[event.channel][n], 2.0);
        position = block.end;
        std::erase_if (unheard, [this] (const RepairEvent& event) { return event.range.end <= position; });
    }

    void add (const Reduction&) override {}

private:
    DamageTally& tallyOf (const RepairEvent& event) const
    {
        using enum RepairEvent::Kind;
        return event.kind == clip    ? inspection.clips
               : event.kind == click ? inspection.clicks
               : event.kind == wrap  ? inspection.wraps
                                     : inspection.dropouts;
    }

    EngineFeed feed;
    Planes input;
    double rateHz;
    LevelMeter& meter;
    Inspection& inspection;
    std::vector<RepairEvent> unheard;
    std::int64_t position = 0;
};
} // namespace

void surveyDamage (BounceJob job, LevelMeter& meter, Inspection& inspection, const BounceProgress& progress)
{
    job.settings.repairClips = job.settings.repairDropouts = job.settings.repairClicks = true;
    BouncePlan plan (job, inspection.info);
    plan.onlyDetects = true;

    DamageCounter counter (job, plan, meter, inspection);
    counter.progress = progress;
    driveInPieces (job, plan, { 0, plan.engineFrames }, counter);
}
} // namespace sincere
