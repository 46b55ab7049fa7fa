#pragma once

#include "Engine/Model.h"
#include "Engine/Repair/Track.h"
#include "Engine/StreamFormat.h"

#include <memory>

namespace sincere
{
/// A detector or a solver for one channel. Its constructor allocates all that it will need.
class RepairStep
{
public:
    virtual ~RepairStep() = default;

    /// Audio thread, once a tick, after the tick was appended. Does a bounded amount of work, and next to none
    /// when it is switched off or finds no damage of its kind.
    virtual void advance (Track&, const Model&) noexcept = 0;

    /// Back to the state after construction, without allocating.
    virtual void reset() noexcept = 0;
};

/// For one channel, in the order in which they run.
using RepairSteps = std::vector<std::unique_ptr<RepairStep>>;

RepairSteps makeDetectors (const Timing&);
} // namespace sincere
