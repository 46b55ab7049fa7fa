#pragma once

#include "Engine/Repair/Solvers/Censored/ClipVariance.h"
#include "Engine/Repair/Solvers/Censored/SidebandPrior.h"
#include "Engine/Repair/Solvers/Censored/ThinnedEstimate.h"

namespace sincere
{
/// Searches a stretch for the most probable audio that keeps every undamaged sample and puts every clipped one beyond
/// its rail. A missing sample is a censored one with no bound, so it serves thinned audio too. The prior is learnt from
/// the estimate as it goes: at first, heavy noise is allowed for, so that only the strongest partials count, and finer
/// ones come in as the noise is lowered. Each sweep is a step, and takes in the audio that has arrived meanwhile.
class CensoredSolver final : public Solver
{
public:
    /// Every target is one block long. The stretch must outlive it.
    CensoredSolver (SampleRate, const Stretch&);

    Cost nextStepCost() const noexcept override;
    void cutShort() noexcept override;
    void reset() noexcept override;

private:
    // clang-format off
    enum class Stage { load, probe, prepare, sweep, denoise, write };
    // clang-format on

    std::optional<Cost> plan (const Region&) noexcept override;
    bool step (const Region&) noexcept override;

    /// Settles on a search and on as many sweeps of it as the effort allows. Returns what the whole job then costs.
    Cost choose (const Stretch::Search&) noexcept;
    const Stretch::Search& steadySearch() const noexcept { return isBrief ? stretch.brief : stretch.steady; }
    int stepsIn (Stage) const noexcept;
    Cost costOfStep (Stage, int index) const noexcept;
    SampleRange unitAt (int index) const noexcept;
    bool isBursty() const noexcept { return ! isClipped && thinned.isBursty(); }
    FramePrior& priorFor (int turn) noexcept { return priors[search->turns[turn]]; }

    void load (const Region::Channel&, SampleRange unit) noexcept;
    void measureSteadiness() noexcept;
    void sweep (const Region&) noexcept;
    void addNoisePart (int turn, float noiseVariance, float weight) noexcept;
    void write (const Region&, SampleRange unit) noexcept;
    void writeRuns (const Region::Channel&, Damage kinds) noexcept;

    const Stretch& stretch;
    BoundedDescent descent;
    std::vector<FramePrior> priors;
    SidebandPrior sidebands;
    ClipVariance clipVariance;
    ThinnedEstimate thinned;

    const Stretch::Search* search = nullptr;
    FramePrior::Support support;

    /// How much sparser the audio of late has been in long frames than in short ones.
    float steadiness = 0.0f;
    std::int64_t steadinessUntil = 0;

    Stage stage = Stage::write;
    int stepsDone = 0, sweeps = 0;
    Cost descentCost = 0.0;
    float peak = 0.0f, heldError = 0.0f;
    bool isClipped = false, isThinned = false, removesNoise = false, splitsSidebands = false;
    bool isBrief = false, isCoarse = false, isHolding = false, isCutShort = false;
};
} // namespace sincere
