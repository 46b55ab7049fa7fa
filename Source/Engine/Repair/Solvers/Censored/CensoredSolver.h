#pragma once

#include "Engine/Repair/Solvers/Censored/ClipVariance.h"
#include "Engine/Repair/Solvers/Censored/SidebandPrior.h"
#include "Engine/Repair/Solvers/Censored/ThinnedEstimate.h"

namespace sincere
{
/// Searches a stretch for the most probable audio that keeps every undamaged sample and puts every clipped one beyond
/// its rail. A missing sample is a censored one with no bound, so it serves thinned audio too. The prior is learnt from
/// the estimate as it goes: at first, heavy noise is allowed for, so that only the strongest partials count, and finer
/// ones come in as the noise is lowered. A step is one sweep, and takes in the audio that has arrived meanwhile.
class CensoredSolver final : public Solver
{
public:
    /// Every target is one block long.
    CensoredSolver (SampleRate, const Stretch&);

    Cost nextStepCost() const noexcept override;
    bool step (const Region&) noexcept override;
    void cutShort() noexcept override;
    void reset() noexcept override;

private:
    // clang-format off
    enum class Stage { load, probe, prepare, sweep, denoise, write };
    // clang-format on

    std::optional<Cost> plan (const Region&) noexcept override;
    void findUnknowns (const Region&) noexcept;
    SampleRange freedSilence (const Region&, std::int64_t from) const noexcept;
    void load (const Region&) noexcept;
    void observe (const Region&, SampleRange) noexcept;
    void measureSteadiness (const Region&) noexcept;
    void sweep (const Region&) noexcept;
    void addNoisePart (int turn, float noiseVariance, float weight) noexcept;
    void write (const Region&) noexcept;

    /// Settles on a search and on as many sweeps of it as the effort allows. Returns what the whole job then costs.
    Cost choose (const Stretch::Search&) noexcept;
    int turns() const noexcept { return splitsSidebands ? 1 : static_cast<int> (search->turns.size()); }
    FramePrior& priorFor (int turn) noexcept { return priors[search->turns[turn]]; }
    Cost costOfTurn (int turn) const noexcept;

    Stretch stretch;
    std::vector<FramePrior> priors;
    SidebandPrior sidebands;
    ClipVariance clipVariance;
    ThinnedEstimate thinned;

    SampleRange range;
    std::int64_t firstFree = 0, observedEnd = 0;

    /// Whole cells, counted from the range's start, that hold all the samples that are not fixed.
    std::vector<SampleRange> unknowns;
    const Stretch::Search* search = nullptr;
    FramePrior::Support support;
    Cost descentCost = 0.0;

    Buffer<float> lower, upper, mean, velocity, gradient;

    /// Where the gradient is taken: a little ahead of the mean, which damps the fastest modes.
    Buffer<float> probe;

    /// How much sparser the audio of late has been in long frames than in short ones.
    float steadiness = 0.0f;
    std::int64_t steadinessUntil = 0;

    Stage stage = Stage::write;
    int stepsDone = 0, sweeps = 0;
    float peak = 0.0f, heldError = 0.0f;
    bool isClipped = false, isThinned = false, isBursty = false, isCoarse = false, isHolding = false,
         removesNoise = false, splitsSidebands = false;
};
} // namespace sincere
