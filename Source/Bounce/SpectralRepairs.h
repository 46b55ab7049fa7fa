#pragma once

#include "Bounce/Drivers.h"

namespace sincere
{
class AudioReader;
class GapFiller;

/// A plan's repairs within a band. They need seconds of audio on both sides, so they are solved from the file and
/// taken off the engine's input. Positions are frames of the file.
class SpectralRepairs
{
public:
    /// Solves those that touch the range. The plan must outlive it.
    SpectralRepairs (const BounceJob&, const BouncePlan&, SampleRange);

    void applyToInput (float* const* planes, SampleRange block) const;

    /// The engine took the repaired audio for its input: this corrects what it made of that. The planes are as
    /// DriverOutput lays them out.
    void applyToResults (float* const* planes, int planeCount, SampleRange block) const;

    /// Those that start in the block.
    void report (SampleRange block, DriverOutput&) const;

private:
    /// What a run of marks that touch one another does to each channel.
    struct Patch
    {
        SampleRange range;
        std::vector<std::vector<float>> removed, variances;
        std::vector<RepairEvent> events;
    };

    Patch solve (AudioReader&, GapFiller&, std::span<const SpectralMark> run, SampleRange changed) const;
    void keepOnlyWhatMayChange (Patch&, int channel) const;
    std::span<const Patch> patchesIn (SampleRange) const;

    const BouncePlan& plan;
    std::vector<Patch> patches;
};
} // namespace sincere
