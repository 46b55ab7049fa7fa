#include "Bounce/Surveys/DamageSurvey.h"

#include "Bounce/Drivers.h"
#include "Engine/Dsp/IsAudio.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr std::size_t mostTimesListed = 5;

/// Damage that follows sooner, or lies in another channel at the same moment, is no new place to listen to.
constexpr double samePlaceSeconds = 0.1;

/// As a share of the rail.
constexpr float railTolerance = 0.02f;

/// Of the input's energy there. A dip in level, which may be only a lull, is hardly changed.
constexpr double certainErrorShare = 0.5;

class DamageCounter final : public DriverOutput
{
public:
    DamageCounter (const BounceJob& job, const BouncePlan& plan, LevelMeter& levelMeter, Inspection& result)
        : feed (job, plan), input (plan.stream.inputChannels, bounceBlockFrames), rateHz (plan.stream.sampleRateHz),
          meter (levelMeter), inspection (result), latestRails (plan.stream.inputChannels)
    {
        planeCount = plan.output.channels;
    }

    void add (const RepairEvent& event) override { unheard.push_back ({ event }); }

    void add (const float* const* repaired, int frames, const RadioStatus&) override
    {
        feed.read (input.from(), frames);
        for (int channel = 0; channel < input.channels(); ++channel)
            std::transform (input[channel], input[channel] + frames, repaired[channel], input[channel],
                            [] (float sample, float standIn) { return isAudio (sample) ? sample : standIn; });
        meter.add (input.from(), frames);

        const SampleRange block { position, position + frames };
        for (auto& [event, peak, energy, errorEnergy] : unheard)
            for (auto [at, end] = event.range.within (block); at < end; ++at)
            {
                const auto sample = input[event.channel][at - position];
                peak = std::max (peak, std::abs (sample));
                energy += std::pow (sample, 2.0);
                errorEnergy += std::pow (sample - repaired[event.channel][at - position], 2.0);
            }

        position = block.end;
        const auto isWhole = [this] (const Heard& heard) { return heard.event.range.end <= position; };
        for (const auto& heard : unheard)
            if (isWhole (heard))
                count (heard);
        std::erase_if (unheard, isWhole);
    }

    void add (const Reduction&) override {}

private:
    struct Heard
    {
        RepairEvent event;
        float peak = 0.0f;
        double energy = 0.0, errorEnergy = 0.0;
    };

    DamageTally& tallyOf (const Heard& heard)
    {
        // A sharp peak that is clipped can pass for a click, and is better rebuilt than removed.
        using enum RepairEvent::Kind;
        const auto kind = heard.event.kind;
        auto& rail = latestRails[heard.event.channel];
        rail = kind == clip ? heard.peak : rail;
        if (kind == clip || (kind == click && std::abs (heard.peak - rail) < railTolerance * rail))
            return inspection.clips;
        return kind == click ? inspection.clicks : kind == wrap ? inspection.wraps : inspection.dropouts;
    }

    void count (const Heard& heard)
    {
        auto& tally = tallyOf (heard);
        ++tally.count;
        tally.seconds += static_cast<double> (heard.event.range.length()) / rateHz;
        tally.errorEnergy += heard.errorEnergy;
        tally.certainCount +=
            heard.event.kind == RepairEvent::Kind::missing || heard.errorEnergy >= certainErrorShare * heard.energy ? 1
                                                                                                                    : 0;

        auto& times = tally.firstSeconds;
        const auto time = static_cast<double> (heard.event.range.start) / rateHz;
        if (times.size() < mostTimesListed && (times.empty() || time > times.back() + samePlaceSeconds))
            times.push_back (time);
    }

    EngineFeed feed;
    Planes input;
    double rateHz;
    LevelMeter& meter;
    Inspection& inspection;
    std::vector<Heard> unheard;
    std::vector<float> latestRails;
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
