#include "Bounce/Drivers.h"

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

    const auto latency = engine->latencySamples();
    const auto total = latency + plan.engineFrames;
    for (std::int64_t done = 0; done < total; done += bounceBlockFrames)
    {
        if (output.progress && ! output.progress (static_cast<double> (done) / static_cast<double> (total)))
            throw BounceCancelled();

        const auto frames = blockWithin (total - done);
        feed.read (block.from(), frames);
        engine->process (blockInPlace (block.from(), frames, done, plan.output.channels, output.planeCount));
        if (done + frames == total)
            engine->finishEvents();

        for (const auto& event : events.take ({ 0, plan.engineFrames }))
            output.add (event);
        if (const auto early = static_cast<int> (std::clamp<std::int64_t> (latency - done, 0, frames)); early < frames)
            output.add (block.from (early), frames - early, engine->radioStatus());
    }
    output.add (engine->takeReduction());
}
} // namespace sincere
