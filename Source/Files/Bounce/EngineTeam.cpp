#include "Files/Bounce/EngineTeam.h"

#include "Files/Bounce/Workers.h"

#include <chrono>

namespace sincere
{
namespace
{
bool gainsFromSplitting (const BouncePlan& plan)
{
    const auto& settings = plan.settings;
    const auto linked =
        settings.link == Link::on || (settings.link == Link::automatic && plan.stream.inputChannels == 2);

    const auto independent = ! settings.isRadio() && (! linked || settings.noise == NoiseSource::off);
    const auto heavy = settings.repairClips || settings.repairClicks || settings.repairDropouts
                       || settings.mode == Mode::reconstruct || settings.keepPercent < 100.0 || ! plan.marked.empty();
    return independent && heavy;
}
} // namespace

struct EngineTeam::Member final : RepairListener
{
    Member (const StreamFormat& format, const BouncePlan& plan, std::span<const NoiseSpectrum> profile, int first)
        : engine (format, plan.settings), firstChannel (first)
    {
        engine.setNoiseProfile (profile);
        engine.setMarkedRanges (plan.marked);
        engine.setRepairListener (this);
    }

    void repaired (const RepairEvent& event) override { events.emplace_back (event).channel += firstChannel; }

    void process (const AudioBlock& block)
    {
        const auto own = [this] (auto* channels) { return channels == nullptr ? nullptr : channels + firstChannel; };
        const auto start = std::chrono::steady_clock::now();
        engine.process ({ own (block.input), own (block.output), block.samples, block.timelinePosition,
                          own (block.standardDeviation), own (block.alignedInput) });
        lastBlockTime = std::chrono::steady_clock::now() - start;
    }

    Engine engine;
    int firstChannel;
    std::vector<RepairEvent> events;
    std::chrono::steady_clock::duration lastBlockTime {};
};

EngineTeam::EngineTeam (const BouncePlan& plan, std::span<const NoiseSpectrum> profile, int threadCount)
    : threads (workersOrCores (threadCount))
{
    if (threads == 1 || ! gainsFromSplitting (plan))
    {
        const StreamFormat whole { plan.nominalRateHz(), plan.stream.inputChannels, plan.stream.outputChannels,
                                   Pace::offline };
        members.push_back (std::make_unique<Member> (whole, plan, profile, 0));
        return;
    }

    const auto hasOneEach = std::ssize (profile) == plan.stream.inputChannels;
    for (int channel = 0; channel < plan.stream.inputChannels; ++channel)
        members.push_back (std::make_unique<Member> (StreamFormat { plan.nominalRateHz(), 1, 1, Pace::offline }, plan,
                                                     hasOneEach ? profile.subspan (channel, 1) : profile, channel));
}

EngineTeam::~EngineTeam() = default;

int EngineTeam::latencySamples() const noexcept
{
    return members.front()->engine.latencySamples();
}

RadioStatus EngineTeam::radioStatus() const noexcept
{
    return members.front()->engine.radioStatus();
}

void EngineTeam::process (const AudioBlock& block)
{
    // Clean audio passes in less time than it takes to start a thread.
    const auto isBusy = [] (const auto& member) { return member->lastBlockTime > std::chrono::microseconds (500); };
    const auto busy = static_cast<std::size_t> (std::count_if (members.begin(), members.end(), isBusy));
    forEachInParallel (members.size(), std::min (threads, busy),
                       [&] (std::size_t index) { members[index]->process (block); });
}

void EngineTeam::finishEvents() noexcept
{
    for (const auto& member : members)
        member->engine.finishEvents();
}

std::vector<RepairEvent> EngineTeam::takeEvents()
{
    std::vector<RepairEvent> events;
    for (const auto& member : members)
    {
        events.insert (events.end(), member->events.begin(), member->events.end());
        member->events.clear();
    }
    std::stable_sort (events.begin(), events.end(),
                      [] (const RepairEvent& a, const RepairEvent& b)
                      { return std::pair (a.range.start, a.channel) < std::pair (b.range.start, b.channel); });
    return events;
}
} // namespace sincere
