#pragma once

#include "Bounce/EngineFeed.h"

namespace sincere
{
/// Repairs the gaps in short excerpts of a bounce's input, with an engine of its own.
class GapFiller
{
public:
    /// The plan must outlive it.
    explicit GapFiller (const BouncePlan& bouncePlan) : plan (bouncePlan) {}

    /// All that filling a range depends on.
    SampleRange heardFor (SampleRange) const noexcept;

    /// Fills `missing`, which may be empty, and any dropout. `audio` starts at `origin`, and holds heardFor (wanted).
    void fill (const Planes& audio, std::int64_t origin, SampleRange wanted, SampleRange missing);

    /// Of the range that was last wanted.
    std::span<const float> samples (int channel) const { return resultIn (channel); }
    std::span<const float> deviations (int channel) const { return resultIn (plan.stream.inputChannels + channel); }

private:
    std::span<const float> resultIn (int plane) const
    {
        return { (*planes)[plane] + result.start, (*planes)[plane] + result.end };
    }

    const BouncePlan& plan;
    std::unique_ptr<Engine> engine;
    std::optional<Planes> planes;
    SampleRange marked, result;
};
} // namespace sincere
