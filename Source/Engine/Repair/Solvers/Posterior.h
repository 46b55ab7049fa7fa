#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/SampleRange.h"
#include "Engine/SolvedNoise.h"

#include <optional>

namespace sincere
{
/// What became of a sample.
enum class Outcome : std::uint8_t
{
    unsolved,
    solved,
    /// Solved as part of a clipped peak, which another solver's answer would make ragged.
    solvedInPeak,
    /// In a gap that is too long to infer, and so faded.
    tooLong,
    /// Its repair was less plausible than the input.
    withdrawn,
    /// An integer over that had wrapped round, and is now known exactly.
    unwrapped
};

/// A solver's answer for some of the samples in a range. Only the constructor allocates.
class Posterior
{
public:
    explicit Posterior (int longestRange) : means (longestRange), variances (longestRange), outcomes (longestRange) {}

    /// With no sample solved.
    void start (SampleRange newRange) noexcept
    {
        covered = newRange;
        std::fill_n (outcomes.begin(), covered.length(), Outcome::unsolved);
        noise.reset();
    }

    void set (std::int64_t position, double mean, double variance, Outcome outcome = Outcome::solved) noexcept
    {
        const auto n = position - covered.start;
        means[n] = static_cast<float> (mean);
        variances[n] = static_cast<float> (std::max (variance, 0.0));
        outcomes[n] = outcome;
    }

    SampleRange range() const noexcept { return covered; }
    float mean (std::int64_t position) const noexcept { return means[position - covered.start]; }
    float variance (std::int64_t position) const noexcept { return variances[position - covered.start]; }
    Outcome outcome (std::int64_t position) const noexcept { return outcomes[position - covered.start]; }

    /// The first unbroken run of solved samples from this position on; empty if there is none.
    SampleRange findRun (std::int64_t from) const noexcept
    {
        const auto first = outcomes.begin(), last = first + covered.length();
        const auto start = std::find_if (std::min (first + std::max (from - covered.start, std::int64_t { 0 }), last),
                                         last, [] (Outcome outcome) { return outcome != Outcome::unsolved; });
        return { covered.start + (start - first),
                 covered.start + (std::find (start, last, Outcome::unsolved) - first) };
    }

    /// If the means already allow for the noise.
    std::optional<SolvedNoise> noise;

private:
    SampleRange covered;
    Buffer<float> means, variances;
    std::vector<Outcome> outcomes;
};

/// Takes answers into the region.
class PosteriorClient
{
public:
    virtual ~PosteriorClient() = default;
    virtual void take (int channel, const Posterior&) noexcept = 0;
};
} // namespace sincere
