#include "Engine/Hum/HumTracker.h"

namespace sincere
{
namespace
{
/// Up to 12 kHz at 50 Hz.
constexpr int mostHarmonics = 240;

/// The rounds that settle a fit from a proposal, and the higher harmonics from that fit.
constexpr int trialRounds = 5;
constexpr int adoptionRounds = 3;

/// The log odds at which a hum is taken up, and below which it is dropped again unless confirmed.
constexpr float lockOdds = 0.0f;
constexpr float releaseOdds = -2.5f;
/// By how much another must be likelier, to take its place.
constexpr float replacingMargin = 2.0f;

/// Lines that are seen to begin more plainly than this are a note, unless hum has been heard there before.
constexpr float mostOnsetEvidence = 4.0f;

/// A hum that has passed over this long a view is confirmed. It may then change its level, as a note would.
constexpr double confirmingSeconds = 3.5;
constexpr float leastLineEvidence = 3.0f;

/// The log odds of its presence below which a hum has stopped, or jumped at an edit.
constexpr float stoppedOdds = -3.0f;

/// Frames between searches and between updates of the fit, and the fewest that a search needs.
constexpr int searchFrames = 8, lockedSearchFrames = 32;
constexpr int leastUpdateFrames = 2;
constexpr int fewestFrames = 20;

/// Proposals closer than this to the hum in hand are that hum.
constexpr double sameHumHz = 0.03;

/// A hum that has been heard before is taken up again once it has lasted this long, this near to where it was.
constexpr int returnFrames = 30;
constexpr double returnHz = 0.08;
} // namespace

HumTracker::HumTracker (const HumSpectrogram& source, const NarrowBand& band, double targetIndex)
    : spectrogram (source), search (source), trials { HarmonicFit (source, HumEvidence::harmonics, nullptr),
                                                      HarmonicFit (source, HumEvidence::harmonics, nullptr) },
      fit (source, mostHarmonics, &band),
      aheadFrames (static_cast<int> (std::max (0.0, source.viewFrames - targetIndex)))
{
    fit.targetIndex = targetIndex;
    reset();
}

void HumTracker::reset() noexcept
{
    task = Task::none;
    isLocked = isConfirmed = awaitsReturn = false;
    lastHz = 0.0;
    firstFrame = 0;

    // The first search sees as much as it can and still be in time for the first sample.
    nextSearch =
        std::max<std::int64_t> (-std::lround (std::ceil (fit.targetIndex)), fewestFrames - spectrogram.viewFrames);
}

int HumTracker::mostSteps() const noexcept
{
    return search.steps() + MainsSearch::proposals * trialRounds * HumEvidence::harmonics
           + (1 + adoptionRounds) * mostHarmonics;
}

double HumTracker::targetInFit() const noexcept
{
    return fit.targetIndex + static_cast<double> (spectrogram.oldestFrame() - fit.oldestFrame());
}

bool HumTracker::admits (double frequencyHz) const noexcept
{
    // A little beyond the search's range, so that a hum at its edge is not dropped.
    const auto isNear = [=] (double nominalHz) { return std::abs (frequencyHz / nominalHz - 1.0) < 1.25 * mainsRange; };
    return (mode != Hum::mains60 && isNear (nominalMainsHz[0])) || (mode != Hum::mains50 && isNear (nominalMainsHz[1]));
}

float HumTracker::logOddsOf (const HarmonicFit& candidate) const noexcept
{
    return candidate.evidence().forHum() + mainsLogPrior (candidate.frequencyHz(), lastHz);
}

bool HumTracker::hasStopped() const noexcept
{
    return fit.evidence().forPresenceAt (static_cast<int> (targetInFit())) < stoppedOdds;
}

void HumTracker::begin (Hum wanted) noexcept
{
    mode = wanted;
    // The further ahead the view reaches, the less its newest frames matter.
    const auto updateFrames = leastUpdateFrames + aheadFrames / 16;
    if (isLocked && (hasStopped() || spectrogram.oldestFrame() >= fit.oldestFrame() + updateFrames))
    {
        fit.update();
        task = Task::updating;
    }
    else
    {
        task = beginSearch();
    }
}

bool HumTracker::step() noexcept
{
    if (task == Task::updating && ! fit.step())
    {
        review();
        task = beginSearch();
    }
    else if (task == Task::searching && ! search.step())
    {
        task = beginNextTrial();
    }
    else if (task == Task::trying && ! trials[trialIndex].step())
    {
        judgeTrial();
        task = beginNextTrial();
    }
    else if (task == Task::adopting && ! fit.step())
    {
        task = Task::none;
    }
    return task != Task::none;
}

void HumTracker::review() noexcept
{
    const auto& evidence = fit.evidence();
    const auto odds = logOddsOf (fit);
    isConfirmed = isConfirmed || (odds >= lockOdds && evidence.seconds() >= confirmingSeconds);

    isLocked = admits (fit.frequencyHz()) && ! hasStopped()
               && (isConfirmed ? evidence.forLines() >= leastLineEvidence : odds >= releaseOdds);
    if (isLocked && isConfirmed)
        lastHz = fit.frequencyHz();
    if (isLocked)
        return;

    // After an edit, what came before would count against the hum that follows.
    if (hasStopped() && isConfirmed)
        firstFrame = fit.oldestFrame() + std::min (static_cast<int> (fit.targetIndex), spectrogram.viewFrames - 1);
    isConfirmed = false;
    nextSearch = std::max (spectrogram.oldestFrame(), firstFrame + fewestFrames - spectrogram.viewFrames);
}

HumTracker::Task HumTracker::beginSearch() noexcept
{
    if (spectrogram.oldestFrame() < nextSearch)
        return Task::none;

    nextSearch = spectrogram.oldestFrame() + (isConfirmed ? lockedSearchFrames : searchFrames);
    awaitsReturn = ! awaitsReturn && ! isLocked && lastHz > 0.0;
    const auto firstIndex = awaitsReturn ? spectrogram.viewFrames - std::max (aheadFrames, returnFrames) : 0;
    firstTried = std::max (firstFrame, spectrogram.oldestFrame() + firstIndex);
    search.begin (static_cast<int> (firstTried - spectrogram.oldestFrame()), lastHz);
    trialsBegun = 0;

    // An edit that lies ahead is no reason to give up the hum in hand.
    oddsToBeat = lockOdds;
    if (isLocked)
        oddsToBeat = std::max (lockOdds, fit.evidence().forHumWhilePresent() + mainsLogPrior (fit.frequencyHz(), lastHz)
                                             + replacingMargin);
    hasWinner = false;
    return Task::searching;
}

HumTracker::Task HumTracker::beginNextTrial() noexcept
{
    while (trialsBegun < MainsSearch::proposals)
    {
        const auto frequencyHz = search.proposalHz (trialsBegun++);
        const auto isInHand = isLocked && std::abs (frequencyHz - fit.frequencyHz()) < sameHumHz;
        if (admits (frequencyHz) && ! isInHand && (! awaitsReturn || std::abs (frequencyHz - lastHz) < returnHz))
        {
            trials[trialIndex].start (frequencyHz, firstTried, trialRounds);
            return Task::trying;
        }
    }
    return hasWinner ? adoptWinner() : Task::none;
}

void HumTracker::judgeTrial() noexcept
{
    const auto& trial = trials[trialIndex];
    const auto odds = logOddsOf (trial);
    const auto beginsOrEnds = trial.evidence().forOnset() > mostOnsetEvidence
                              || trial.evidence().forPresenceAt (static_cast<int> (fit.targetIndex)) < stoppedOdds;
    const auto isNote = beginsOrEnds && std::abs (trial.frequencyHz() - lastHz) >= returnHz;
    if (odds >= oddsToBeat && admits (trial.frequencyHz()) && ! isNote)
    {
        oddsToBeat = odds;
        hasWinner = true;
        trialIndex = 1 - trialIndex;
    }
}

HumTracker::Task HumTracker::adoptWinner() noexcept
{
    const auto& winner = trials[1 - trialIndex];
    fit.startFrom (winner, adoptionRounds);
    isLocked = true;
    isConfirmed = winner.evidence().seconds() >= confirmingSeconds;
    return Task::adopting;
}
} // namespace sincere
