#pragma once

#include "Bounce/EngineFeed.h"

namespace sincere
{
/// Takes the engine's results in the order of the file, from one thread at a time.
class DriverOutput
{
public:
    virtual ~DriverOutput() = default;

    /// Within the file, at the engine's rate.
    virtual void add (const RepairEvent&) = 0;

    /// At most bounceBlockFrames, in line with the input, and the receiver's state just after them.
    virtual void add (const float* const* planes, int frames, const RadioStatus&) = 0;

    /// What was taken off some more of the file.
    virtual void add (const Reduction&) = 0;

    /// The planes are the output's channels, then their standard deviations, then the input, as far as this goes.
    int planeCount = 0;

    /// It may be called while results are being added.
    BounceProgress progress;

    /// Given the input's frames when one of unknown length ends. It must correct the plan.
    std::function<void (std::int64_t)> onInputEnd;
};

/// Runs the file through one engine, exactly as a host would.
void driveAsStream (const BounceJob&, const BouncePlan&, DriverOutput&);

/// The `whole` window. It surveys the file, cuts it into pieces and renders those on every core, each from some way
/// before it with a fresh engine. The pieces depend only on the file and the settings, so a range comes out just as it
/// does within the whole, on any number of cores. Whoever renders many ranges can survey once, and pass that in.
void driveInPieces (const BounceJob&, const BouncePlan&, SampleRange, DriverOutput&,
                    const std::vector<std::vector<ChannelRails>>* surveyedRails = nullptr);

/// Keeps an engine's events until they are taken.
class EventQueue final : public RepairListener
{
public:
    void repaired (const RepairEvent& event) override { events.push_back (event); }

    /// As far as they lie in the range, ordered by their start.
    std::vector<RepairEvent> take (SampleRange);

private:
    std::vector<RepairEvent> events;
};

/// For a block that lies in `planes`, and whose results go there too, as DriverOutput lays them out.
AudioBlock blockInPlace (float* const* planes, int frames, std::int64_t position, int channels,
                         int planeCount) noexcept;
} // namespace sincere
