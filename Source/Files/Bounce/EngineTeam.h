#pragma once

#include "Engine/Engine.h"
#include "Files/Bounce/BouncePlan.h"

namespace sincere
{
/// The engine for a bounce. Where the work is heavy and the channels do not affect one another, each has an engine
/// of its own and they share the cores, with the same result.
class EngineTeam
{
public:
    /// The plan must outlive it.
    EngineTeam (const BouncePlan&, std::span<const NoiseSpectrum>, int threadCount);
    ~EngineTeam();

    int latencySamples() const noexcept;
    RadioStatus radioStatus() const noexcept;

    void process (const AudioBlock&);
    void finishEvents() noexcept;

    /// Those reported since the last call, ordered by their start.
    std::vector<RepairEvent> takeEvents();

private:
    struct Member;
    std::vector<std::unique_ptr<Member>> members;
    std::size_t threads;
};
} // namespace sincere
