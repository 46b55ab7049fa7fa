#include "Bounce/Drivers.h"
#include "Bounce/RangeGate.h"
#include "Bounce/SpectralRepairs.h"

#include <utility>

namespace sincere
{
std::vector<RepairEvent> EventQueue::take (SampleRange range)
{
    for (auto& event : events)
        event.range = event.range.within (range);
    std::erase_if (events, [] (const RepairEvent& event) { return event.range.isEmpty(); });
    std::ranges::stable_sort (events, {},
                              [] (const RepairEvent& event) { return std::pair (event.range.start, event.channel); });
    return std::exchange (events, {});
}

AudioBlock blockInPlace (float* const* planes, int frames, std::int64_t position, int channels, int planeCount) noexcept
{
    return { .input = planes,
             .output = planes,
             .samples = frames,
             .timelinePosition = position,
             .standardDeviation = planeCount > channels ? planes + channels : nullptr,
             .alignedInput = planeCount > 2 * channels ? planes + 2 * channels : nullptr };
}

void driveAsStream (const BounceJob& job, const BouncePlan& plan, DriverOutput& output)
{
    const auto engine = engineFor (plan, noiseProfileFor (job, plan));
    EventQueue events;
    engine->setRepairListener (&events);
    EngineFeed feed (job, plan);
    Planes block (std::max (output.planeCount, plan.stream.inputChannels), bounceBlockFrames);
    const RangeGate gate (plan);
    const SpectralRepairs spectralRepairs (job, plan, { 0, plan.engineFrames });
    Planes input (plan.output.channels, gate.isInUse() ? bounceBlockFrames : 0);

    const auto latency = engine->latencySamples();
    auto total = latency + plan.engineFrames;
    for (std::int64_t done = 0; done < total;)
    {
        if (output.progress && ! output.progress (static_cast<double> (done) / static_cast<double> (total)))
            throw BounceCancelled();

        // A block ends at any edge of a range, so that only what is taken off within the ranges is counted.
        SampleRange due { done - latency, done - latency + blockWithin (total - done) };
        const auto parts = gate.partsOf (due);
        const auto isWithin = ! parts.empty() && parts.front().start == due.start;
        if (! parts.empty())
            due.end = isWithin ? parts.front().end : parts.front().start;

        feed.read (block.from(), static_cast<int> (due.length()));
        if (! plan.output.expectedFrames && feed.framesInFile() != unknownFrames)
        {
            output.onInputEnd (feed.framesInFile());
            total = latency + plan.engineFrames;
            due.end = std::min (due.end, plan.engineFrames);
        }

        const auto frames = static_cast<int> (due.length());
        spectralRepairs.applyToInput (block.from(), { done, done + frames });
        auto audio = blockInPlace (block.from(), frames, done, plan.output.channels, output.planeCount);
        if (gate.isInUse())
            audio.alignedInput = input.from();
        engine->process (audio);
        if (gate.isInUse())
            gate.apply (input.from(), block.from(), output.planeCount, due);
        spectralRepairs.applyToResults (block.from(), output.planeCount, due);
        spectralRepairs.report (due, output);
        if (! isWithin)
            engine->takeReduction();
        else if (gate.partsOf ({ due.end, due.end + 1 }).empty())
            output.add (engine->takeReduction());
        if (done + frames == total)
            engine->finishEvents();

        for (const auto& event : gate.passed (events.take ({ 0, plan.engineFrames })))
            output.add (event);
        if (const auto early = static_cast<int> (std::clamp<std::int64_t> (latency - done, 0, frames)); early < frames)
            output.add (block.from (early), frames - early, engine->radioStatus());
        done += frames;
    }
    output.add (engine->takeReduction());
}
} // namespace sincere
