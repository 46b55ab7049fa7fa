#pragma once

#include "Engine/Hum/HarmonicFit.h"
#include "Engine/Hum/MainsSearch.h"

namespace sincere
{
/// Decides whether a channel has hum, and keeps a fit to it. The search proposes frequencies, a small fit puts each on
/// trial, and the full fit takes over one that passes, until the hum stops or jumps.
class HumTracker
{
public:
    /// `targetIndex` is the place in the view for which the hum is wanted. It lies beyond the view without look-ahead.
    HumTracker (const HumSpectrogram&, const NarrowBand&, double targetIndex);
    void reset() noexcept;

    /// Begins the work on a new frame.
    void begin (Hum wanted) noexcept;

    /// A small piece of work. False once it is all done, which takes at most `mostSteps`.
    bool step() noexcept;
    int mostSteps() const noexcept;

    /// Null while there is no hum.
    const HarmonicFit* hum() const noexcept { return isLocked ? &fit : nullptr; }

    /// The target, as an index of the fit.
    double targetInFit() const noexcept;

private:
    // clang-format off
    enum class Task { updating, searching, trying, adopting, none };
    // clang-format on

    bool admits (double frequencyHz) const noexcept;
    float logOddsOf (const HarmonicFit&) const noexcept;
    bool hasStopped() const noexcept;
    void review() noexcept;
    Task beginSearch() noexcept;
    Task beginNextTrial() noexcept;
    void judgeTrial() noexcept;
    Task adoptWinner() noexcept;

    const HumSpectrogram& spectrogram;
    MainsSearch search;
    /// The best so far is kept in the one while the next is tried in the other.
    std::array<HarmonicFit, 2> trials;
    HarmonicFit fit;
    int aheadFrames;

    Hum mode = Hum::off;
    Task task = Task::none;
    int trialsBegun = 0, trialIndex = 0;
    /// What a trial must beat, and whether one has.
    float oddsToBeat = 0.0f;
    bool hasWinner = false;
    bool isLocked = false, isConfirmed = false;

    /// Where a confirmed hum was last heard, or 0. Every other search then looks for its return, in the newest frames.
    double lastHz = 0.0;
    bool awaitsReturn = false;

    /// Numbers of frames: the first since an edit, the first that trials count, and the oldest at the next search.
    std::int64_t firstFrame = 0, firstTried = 0, nextSearch = 0;
};
} // namespace sincere
