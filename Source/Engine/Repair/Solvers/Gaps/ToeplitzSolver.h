#pragma once

#include "Engine/Repair/Solvers/Gaps/ChannelRegression.h"
#include "Engine/Repair/Solvers/Gaps/ContextPrior.h"
#include "Engine/Repair/Solvers/Gaps/SpanPosterior.h"
#include "Engine/Repair/Solvers/Solver.h"

#include <array>

namespace sincere
{
/// Improves on the first answer for a target that starts and ends with a sample of a gap.
///
/// A long context resolves steady partials and a short one follows change, so the span is solved under several, from
/// long to short. Under each, learning the prior alternates with solving (expectation-maximisation). The answers are
/// averaged in favour of the surer, and their disagreement is added to the variance.
///
/// Where other channels predict this one, what they leave unexplained is solved in the same way, and those answers
/// join the average.
class ToeplitzSolver final : public Solver
{
public:
    static constexpr std::array contextsMs { 330.0, 110.0, 38.0, 12.0 };

    /// A span up to this long has a first answer that is fit to learn from.
    static constexpr double shortSpanMs = 2.7;

    struct Config
    {
        int longestSpanSamples = 0, longestFrameSamples = 0;

        /// The most undamaged samples inside a span, which go into one dense solve.
        int mostDenseSamples = 0;
        bool usesLongestContext = false;
    };

    ToeplitzSolver (SampleRate, Config);

    Cost nextStepCost() const noexcept override;
    void cutShort() noexcept override;

    /// How many rounds to spend under each context.
    using Rounds = std::array<int, contextsMs.size()>;

private:
    // clang-format off
    enum class Stage { regression, frame, prior, posterior, average, write };
    // clang-format on

    std::optional<Cost> plan (const Region&) noexcept override;
    bool step (const Region&) noexcept override;
    void avoidSilence (const Region&) noexcept;
    Cost totalCost() const noexcept;
    Cost planHelp (const Region&) noexcept;
    int contextSamples (std::size_t index) const noexcept;
    SampleRange frameFor (std::size_t index) const noexcept;
    SampleRange widestFrame() const noexcept { return frameFor (config.usesLongestContext ? 0 : 1); }
    void chooseContextFrom (std::size_t index) noexcept;
    void loadFrame (const Region::Channel&) noexcept;
    void finishRound() noexcept;
    double predictedAt (std::size_t indexInSpan) const noexcept;
    void addToAverage() noexcept;
    void finishAverage() noexcept;
    void write (const Region::Channel&) noexcept;

    SampleRate rate;
    Config config;
    ChannelRegression regression;
    ContextPrior prior;
    SpanPosterior spanPosterior;
    Buffer<float> samples;
    std::vector<int> islands;

    /// The latest mean; then weighted sums over contexts of means and variances, and of the means' energy.
    std::vector<double> mean, meanSum, varianceSum;
    double weightSum = 0.0, energySum = 0.0;

    /// Of the average: the factor on its variance, and its mean square.
    double widening = 1.0, meanPower = 0.0;

    /// The target, and any digital silence that is solved with it.
    SampleRange span;
    Rounds rounds {};
    Stage stage = Stage::write;
    std::size_t context = 0;
    int roundsLeft = 0, contextsDone = 0, contextsInPass = 0;
    bool isShort = false, hasHelp = false;

    /// Whether the present pass through the contexts solves the remainder, and whether one without help follows it.
    bool isHelped = false, hasTimeAlone = false;
};
} // namespace sincere
