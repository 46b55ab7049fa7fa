#include "Engine/Repair/Detectors/Dropouts/LullDetector.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Repair/Detectors/Dropouts/Activity.h"
#include "Engine/Repair/Detectors/Dropouts/LullNetwork.h"

namespace sincere
{
namespace
{
/// Over the control's 100 points, the odds move by a factor of 400.
constexpr double lullSensitivityOfEvenOdds = 50.0, lullLogOddsPerSensitivity = 0.06;

/// The network was fitted on margins of up to this.
constexpr float widestMarginMs = 4.0f;

/// In noise, a dropout with fades has no click to remove and nothing to infer, unless from another channel.
constexpr double predictionGainOfNoise = 40.0;
constexpr float shortestFadesMs = 0.8f;

/// An editor or an envelope made a lull whose two fades together last the second of these, or the first if it is long.
constexpr double shortestRestMs = 33.0;
constexpr float restFadesMs = 2.0f, editFadesMs = 3.5f;

/// Music is full of shallow lulls, and those of a gate or a side-chain have a quiet side. So the log of the odds falls
/// with each decibel by which a lull is shallower than the first of these, or its quieter side lies lower than the
/// second.
constexpr double surestDepthDb = -26.0, logOddsPerShallowDb = 0.25;
constexpr double surestSideDb = -10.0, logOddsPerQuietDb = 0.25;

/// What another channel's word is worth, how much of it is heard on each side, and how long it is waited for.
constexpr double witnessLogOdds = 3.0, witnessSideMs = 10.0, witnessWaitMs = 8.0;

/// A witness shares this much of the channel's power beside the lull, and keeps this much of its own through it.
constexpr double leastSharedPower = 0.5, leastKeptPower = 0.3;

bool isBetterLeft (const LullJudge::Suspect& suspect, const LullNetwork::Verdict& verdict, SampleRate rate) noexcept
{
    const auto fadesMs = verdict.beforeMs + verdict.afterMs;
    return fadesMs > editFadesMs || (fadesMs > shortestFadesMs && suspect.predictionGain < predictionGainOfNoise)
           || (fadesMs > restFadesMs && suspect.range.length() > rate.samplesIn (shortestRestMs));
}

double doubtAbout (const LullJudge::Suspect& suspect) noexcept
{
    return logOddsPerShallowDb * std::max (dbFromPower (suspect.remainingShare) - surestDepthDb, 0.0)
           + logOddsPerQuietDb * std::max (surestSideDb - dbFromPower (suspect.sideShare), 0.0);
}

/// Whether the other channel had the same sound, and carried on with it.
bool carriesOn (const Ring<float>& own, const Ring<float>& other, SampleRange lull, int heardSamples) noexcept
{
    double ownEnergy = 0.0, otherEnergy = 0.0, product = 0.0;
    for (int n = 0; n < heardSamples; ++n)
        for (const auto position : { lull.start - 1 - n, lull.end + n })
        {
            const double a = own[position], b = other[position];
            ownEnergy += a * a;
            otherEnergy += b * b;
            product += a * b;
        }
    return product * product > leastSharedPower * ownEnergy * otherEnergy
           && powerOf (other, lull) > leastKeptPower * otherEnergy / (2.0 * heardSamples);
}

bool hasLostToo (const DamageMap& other, SampleRange lull, int toleranceSamples) noexcept
{
    const auto run =
        other.findRun ({ lull.start - 2 * toleranceSamples, lull.end + 2 * toleranceSamples }, Damage::dropout);
    return ! run.isEmpty()
           && std::max (std::abs (run.start - lull.start), std::abs (run.end - lull.end)) < toleranceSamples;
}
} // namespace

LullDetector::LullDetector (ScanFormat format)
    : rate (format.rate),
      hasLookAhead (format.lookAheadSamples > rate.samplesIn (longestDropoutMs + LullFinder::sideMs)), finder (format),
      judge (rate), rhythm (rate)
{
}

void LullDetector::reset() noexcept
{
    finder.reset();
    doubtful = {};
    rhythm.reset();
}

void LullDetector::detect (Scan& scan, const Settings& settings) noexcept
{
    if (! hasLookAhead || ! settings.repairDropouts)
        return;
    if (const auto lull = finder.next (scan))
        weigh (scan, *lull, settings.sensitivity);
    if (doubtful.isEmpty())
        return;

    const auto isConfirmed =
        std::ranges::any_of (scan.channels, [&] (const Region::Channel& other)
                             { return hasLostToo (other.damage, doubtful, rate.samplesIn (widestMarginMs)); });
    if (isConfirmed)
        scan.markLate (doubtful, Damage::dropout);
    if (isConfirmed || scan.end > doubtful.end + rate.samplesIn (LullFinder::sideMs + witnessWaitMs))
        doubtful = {};
}

void LullDetector::weigh (Scan& scan, const LullFinder::Lull& lull, double sensitivity) noexcept
{
    const auto isRest = rhythm.isRest (scan, lull.range);
    const auto suspect = judge.examine (scan, finder, lull);
    if (! suspect)
        return;

    const auto verdict = fittedLullNetwork.judge (suspect->features);
    const auto logOdds =
        verdict.logOdds - doubtAbout (*suspect) + lullLogOddsPerSensitivity * (sensitivity - lullSensitivityOfEvenOdds);
    if (! (logOdds > -witnessLogOdds))
        return;

    const auto margin = [this] (float marginMs)
    { return rate.samplesIn (std::clamp (marginMs, 0.0f, widestMarginMs)); };
    const SampleRange lost { suspect->range.start - margin (verdict.beforeMs),
                             suspect->range.end + margin (verdict.afterMs) };
    const auto isWitness = [&] (const Region::Channel& other)
    { return carriesOn (scan.audio, other.observed, suspect->range, rate.samplesIn (witnessSideMs)); };
    const auto isWitnessed = std::ranges::any_of (scan.channels, isWitness);
    if (isWitnessed || (logOdds > 0.0 && ! isRest && ! isBetterLeft (*suspect, verdict, rate)))
        scan.markLate (lost, Damage::dropout);
    else if (! isRest)
        doubtful = lost;
    if (! isWitnessed)
        rhythm.noteMarked (lost);
}
} // namespace sincere
