#pragma once

#include "Engine/Repair/Gaps/ClickBlend.h"
#include "Engine/Repair/Gaps/ContextPrior.h"
#include "Engine/Repair/Gaps/SpanPosterior.h"
#include "Engine/Repair/Track.h"

namespace sincere
{
/// The repair of one span, as a job that is done in steps of known cost. Only the constructor allocates.
///
/// A long context resolves steady partials and a short one follows change, so the span is solved under several, from
/// long to short. Under each, learning the prior alternates with solving (expectation-maximisation). The answers are
/// averaged in favour of the surer, and their disagreement is added to the variance.
class GapRepair
{
public:
    static constexpr std::array contextsMs { 330.0, 110.0, 38.0, 12.0 };

    /// How many rounds to spend under each context.
    using Effort = std::array<int, contextsMs.size()>;

    struct Plan
    {
        /// Starts and ends with a missing sample.
        SampleRange span;
        int islandSamples = 0;

        /// The audio that may serve as context.
        SampleRange usable;
        Effort effort {};

        /// So short that the first estimate is fit to learn from.
        bool isShort = false;
    };

    GapRepair (const Timing&, int longestSpan, int mostIslandSamples);

    double nanosecondsFor (const Plan&) const noexcept;

    void start (const Track&, const Plan&) noexcept;
    void abandon() noexcept { stage = Stage::idle; }
    bool isIdle() const noexcept { return stage == Stage::idle; }

    /// The last step writes the posterior to the track.
    void step (Track&) noexcept;
    double nanosecondsForStep() const noexcept;

private:
    // clang-format off
    enum class Stage { frame, prior, posterior, average, blend, write, idle };
    // clang-format on

    int contextSamples (std::size_t index, std::int64_t spanLength) const noexcept;
    SampleRange frameFor (const Plan&, std::size_t index) const noexcept;
    void chooseContextFrom (std::size_t index) noexcept;
    void loadFrame (const Track&) noexcept;
    void finishRound() noexcept;
    void addToAverage() noexcept;
    void finishAverage (const Track&) noexcept;
    void write (Track&) const noexcept;

    double samplesPerMs;
    int longestFrame;
    ContextPrior prior;
    SpanPosterior posterior;
    ClickBlend blend;
    Buffer<float> samples;
    std::vector<int> islands;

    /// The latest mean; then weighted sums over contexts of means and variances, and of the means' energy.
    std::vector<double> mean, meanSum, varianceSum;
    double weightSum = 0.0, energySum = 0.0, widening = 1.0;

    Plan plan;
    Stage stage = Stage::idle;
    std::size_t context = 0;
    int roundsLeft = 0;
    bool isClick = false;
};
} // namespace sincere
