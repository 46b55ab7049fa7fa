#include "Engine/Repair/Solvers/Kalman/KalmanSolver.h"

#include <utility>

namespace sincere
{
namespace
{
constexpr Cost costPerMultiply = 0.025;
constexpr double multipliesPerTap = 30.0;
constexpr int secondOpinionVariables = 128;

/// Where every 12 spacings hold 9 known samples, those fix the variables and a long memory adds nothing. The state is
/// then only this much longer than a row.
constexpr int countedSpacings = 12, fewestKnownSamples = 9, shortMemoryVariables = 40;

/// How much faster than the audio the solver must be able to run, to catch up after it starts. A narrower band spends
/// part of what it saves on a longer memory, and the rest, this times the root of its spacing, on speed.
constexpr double leastSpeed = 1.5, speedPerRootSpacing = 0.75;

/// A run of missing samples is too long once it has lasted this long and this much of the prior's variance is back.
constexpr double tooLongMs = 5.0, tooLongVariance = 0.9;

/// The two errors have much in common, so the second opinion counts only where it is this many times as sure.
constexpr double secondOpinionMargin = 10.0;

/// Rounding can take a relative variance far above 1.
constexpr double largestRelativeVariance = 100.0;
} // namespace

KalmanSolver::KalmanSolver (SampleRate sampleRate, Config chosen)
    : Solver (chosen.targetSamples), rate (sampleRate), config (chosen), grid ({ 0.0, rate.hz / 2.0 }, rate.hz),
      prior (rate, config.spectrum, config.mostVariables), state (config.mostVariables),
      wasUsed (config.lookAheadSamples + config.targetSamples),
      levelsByTarget (config.lookAheadSamples / config.targetSamples + 3)
{
    reset();
}

void KalmanSolver::reset() noexcept
{
    prior.reset();
    isRunning = false;
    variables = 0;
    countedEnd = scarceEnd = std::numeric_limits<int>::min();
}

std::optional<Cost> KalmanSolver::plan (const Region& region) noexcept
{
    const auto wantsSecondOpinion = config.givesSecondOpinion && job.assumptions.prior == Prior::adaptive;
    if (wantsSecondOpinion)
        job.assumptions.prior = Prior::flat;

    const auto band = prior.chooseBand (region, job, job.target.start);
    const auto isNewGrid = std::exchange (isSecondOpinion, wantsSecondOpinion) != wantsSecondOpinion || variables == 0
                           || ! grid.suits (band);
    if (isNewGrid)
        grid = NyquistGrid (band, rate.hz);

    // A change restarts the recursion, so a long memory is kept for as long as that runs.
    const auto wantsShortMemory =
        isOversampled (region.channels[job.channel].damage) && (hasShortMemory || ! isRunning);
    if (std::exchange (hasShortMemory, wantsShortMemory) != wantsShortMemory || isNewGrid)
        chooseVariables();
    isRunning = isRunning && written >= job.target.start;
    return nextStepCost();
}

bool KalmanSolver::isOversampled (const DamageMap& damage) noexcept
{
    // Noise is averaged over all that is remembered.
    const auto& assumed = job.assumptions;
    if (! assumed.isConfined || assumed.prior != Prior::flat || assumed.noiseVariance > 0.0 || config.spectrum.isCausal)
        return false;

    const auto length = countedSpacings * grid.spacing();
    const auto end = std::min (job.context.end, job.target.end + config.lookAheadSamples / 2);
    for (countedEnd = std::max (countedEnd, job.target.start); countedEnd + length <= end; countedEnd += length)
    {
        auto known = 0;
        for (auto position = countedEnd; position < countedEnd + length; ++position)
            known += damage[position] == Damage::none ? 1 : 0;
        if (known < fewestKnownSamples || damage.has ({ countedEnd, countedEnd + length }, Damage::gap))
            scarceEnd = countedEnd + length;
    }
    return scarceEnd <= job.target.start;
}

void KalmanSolver::chooseVariables() noexcept
{
    isRunning = false;
    const auto costWith = [this] (double count)
    {
        const auto perRow = count * (count + grid.taps()) + 2.0 * grid.taps() * grid.taps();
        return costPerMultiply
               * (grid.rowsPerSample() * perRow + count * count / grid.spacing() + multipliesPerTap * grid.taps());
    };

    const auto affordable = std::min (config.mostCostPerSample, job.effort / config.targetSamples);
    const auto wantedSpeed = std::max (leastSpeed, speedPerRootSpacing * std::sqrt (grid.spacing()));
    variables = isSecondOpinion ? secondOpinionVariables : config.mostVariables;
    while (hasShortMemory && variables - GridPosterior::sizeStep >= grid.taps() + shortMemoryVariables)
        variables -= GridPosterior::sizeStep;
    while (variables - GridPosterior::sizeStep > grid.taps() + 1 && wantedSpeed * costWith (variables) > affordable)
        variables -= GridPosterior::sizeStep;

    costPerSample = costWith (variables);
    samplesPerStep = static_cast<int> (config.targetSamples * std::max (affordable / costPerSample, leastSpeed));
    lagSamples =
        std::min ((variables - grid.taps() - 1) * grid.spacing(), config.lookAheadSamples + config.targetSamples);
}

bool KalmanSolver::step (const Region& region) noexcept
{
    const auto& channel = region.channels[job.channel];
    if (isRunning && taken >= nextUpdate)
    {
        isRunning = prior.update (region, job, grid, variables, taken, written);
        nextUpdate = taken + prior.updateSamples();
    }
    isRunning = (isRunning && ! hasUsedDamage (channel.damage)) || startIfDue (region);
    if (! isRunning)
        return true;

    answer.start (job.target);
    for (const auto end = std::min ({ job.context.end, job.target.end + lagSamples, taken + samplesPerStep });
         taken < end;)
    {
        writeUpTo (region, taken - lagSamples);
        takeIn (channel);
    }
    writeUpTo (region, job.target.end);
    return true;
}

/// A detector may find damage in samples that were already taken in as undamaged.
bool KalmanSolver::hasUsedDamage (const DamageMap& damage) const noexcept
{
    constexpr auto foundLate = Damage::dropout | Damage::click | Damage::untrusted;
    const auto first = std::max (started, job.target.start);
    for (auto position = damage.find ({ first, taken }, foundLate); position < taken;
         position = damage.find ({ position + 1, taken }, foundLate))
        if (wasUsed[position] != 0)
            return true;
    return false;
}

bool KalmanSolver::startIfDue (const Region& region) noexcept
{
    const auto warmUpSamples = variables * grid.spacing();
    const auto dueEnd = job.target.end + lagSamples;
    const auto inReach = SampleRange { job.target.start, job.context.end }.within ({ 0, dueEnd + warmUpSamples });
    const auto damage = region.channels[job.channel].damage.find (inReach, job.kinds);
    if (damage >= inReach.end || dueEnd <= 0)
        return false;

    // Go back no further than can be caught up by the time that the damage is the target.
    const auto stepsLeft = (damage - job.target.start) / config.targetSamples + 1;
    const auto wantedEnd = damage + std::min (lagSamples, config.lookAheadSamples);
    const auto affordable = std::min (wantedEnd - stepsLeft * samplesPerStep, damage - config.targetSamples / 2);
    const auto readable = job.context.start + config.spectrum.frameSamples;
    started = taken = std::max ({ damage - warmUpSamples, affordable, readable, std::int64_t { 0 } });
    written = std::max (job.target.start, std::int64_t { 0 });
    lastUndamaged = damage - 1;
    relativeVarianceAt = -1;
    cell.samples = intervalsSeen = 0;
    lastUsed = taken - 1;

    prior.update (region, job, grid, variables, damage, damage);
    prior.hurryLearning();
    nextUpdate = taken + prior.updateSamples();
    state.start (prior.process(), variables, grid.taps(), grid.firstVariableAt (taken));
    return true;
}

void KalmanSolver::takeIn (const Region::Channel& channel) noexcept
{
    const auto position = taken++;
    state.extendTo (prior.process(), grid.firstVariableAt (position));
    wasUsed[position] = channel.damage[position] == Damage::none ? 1 : 0;
    if (wasUsed[position] != 0)
    {
        noteInterval (position - std::exchange (lastUsed, position));
        prior.followLevel (channel.observed[position]);
        const auto carrier = grid.fillRow (position, row);
        const std::array parts { carrier.real(), carrier.imag() };
        const auto kept = cell.samples++ == 0 ? 0.0 : 1.0;
        for (int part = 0; part < 2; ++part)
        {
            cell.rows[part].first = row.first;
            for (int tap = 0; tap < grid.taps(); ++tap)
                cell.rows[part].weights[tap] = kept * cell.rows[part].weights[tap] + parts[part] * row.weights[tap];
            cell.values[part] = kept * cell.values[part] + parts[part] * channel.observed[position];
            cell.energies[part] = kept * cell.energies[part] + parts[part] * parts[part];
        }
        cell.crossEnergy = kept * cell.crossEnergy + parts[0] * parts[1];
    }

    if (position % config.targetSamples == config.targetSamples / 2)
        levelsByTarget[position / config.targetSamples] = prior.levels();
    if (cell.samples > 0 && grid.beginsCell (taken))
        observeCell();
}

void KalmanSolver::noteInterval (std::int64_t samples) noexcept
{
    // A burst counts for no more than chance could give.
    constexpr int intervalsRemembered = 128;
    constexpr double longestOverMean = 8.0;
    intervalsSeen = std::min (intervalsSeen + 1, intervalsRemembered);
    meanInterval +=
        (std::min (static_cast<double> (samples), longestOverMean * meanInterval) - meanInterval) / intervalsSeen;
}

/// Two sums stand for all of a cell's samples, so the cost follows the bandwidth and not their number.
void KalmanSolver::observeCell() noexcept
{
    const auto larger = cell.energies[1] > cell.energies[0] ? 1 : 0, smaller = 1 - larger;
    observe (cell.rows[larger], cell.values[larger], cell.energies[larger]);
    cell.samples = 0;

    // Taking out what the sums share makes their white parts independent.
    const auto shared = cell.crossEnergy / cell.energies[larger];
    const auto energy = cell.energies[smaller] - shared * cell.crossEnergy;
    if (constexpr double leastEnergy = 1e-6; energy < leastEnergy)
        return;
    for (int tap = 0; tap < grid.taps(); ++tap)
        cell.rows[smaller].weights[tap] -= shared * cell.rows[larger].weights[tap];
    observe (cell.rows[smaller], cell.values[smaller] - shared * cell.values[larger], energy);
}

void KalmanSolver::observe (const NyquistGrid::Row& sum, double value, double energy) noexcept
{
    prior.learnFrom (state.observe (sum, value, prior.level(), energy * prior.whiteVariance()));
}

void KalmanSolver::writeUpTo (const Region& region, std::int64_t end) noexcept
{
    const auto& channel = region.channels[job.channel];
    for (; written < end; ++written)
    {
        if (written % config.targetSamples == 0)
        {
            const SampleRange part { written, written + config.targetSamples };
            removesNoise = written >= started && job.assumptions.removesNoiseIn (region, job.channel, part);
            if (removesNoise && ! isSecondOpinion)
                answer.noise = solvedNoise();
        }

        const auto damage = channel.damage[written];
        if (damage == Damage::none)
            lastUndamaged = written;
        if (damage == Damage::none ? removesNoise : isAmong (damage, job.kinds))
            write (channel);
    }
}

/// The denoiser has nothing to add to this solver except gains that the channels share.
SolvedNoise KalmanSolver::solvedNoise() const noexcept
{
    if (! job.assumptions.channelsLinked)
        return withoutStandIn;
    const auto levels = prior.levels();
    const auto variance = levels.varianceOf (relativeVariance) + levels.white - job.assumptions.noiseVariance;
    return job.assumptions.withStandIn (1.0 / meanInterval, std::max (variance, 0.0));
}

void KalmanSolver::write (const Region::Channel& channel) noexcept
{
    grid.fillRow (written, row);
    auto mean = state.meanOf (row);

    // A mean that the prior rules out shows that the recursion has broken down, and it starts again.
    isRunning = isRunning && (! state.covers (row.first) || mean * mean <= prior.largestSquare());
    const auto isKnown = isRunning && state.covers (row.first);
    mean = isKnown ? mean : 0.0;
    if (relativeVarianceAt < 0 || written - relativeVarianceAt > grid.spacing() / 4)
    {
        relativeVariance = isKnown ? std::min (largestRelativeVariance, state.varianceOf (row)) : 1.0;
        relativeVarianceAt = written;
    }

    const auto index = written / config.targetSamples, middle = index * config.targetSamples + config.targetSamples / 2;
    const auto levels = middle >= started && middle < taken ? levelsByTarget[index] : prior.levels();
    auto variance = std::min (prior.largestSquare(), levels.varianceOf (relativeVariance));
    const auto white = levels.white, noise = removesNoise ? job.assumptions.noiseVariance : 0.0;
    auto outcome = Outcome::solved;
    if (channel.damage[written] == Damage::none)
    {
        // What the process leaves of this sample is split between the white signal and the noise.
        const auto noiseShare = std::min (noise / white, 1.0);
        mean += (1.0 - noiseShare * (1.0 - job.assumptions.noiseKept)) * (channel.observed[written] - mean);
        variance = noiseShare * noiseShare * variance + noise * (1.0 - noiseShare);
    }
    else
    {
        variance += white - noise;
        if (relativeVariance > tooLongVariance && written - lastUndamaged > rate.samplesIn (tooLongMs))
            outcome = Outcome::tooLong;
    }

    if (! isSecondOpinion)
        return answer.set (written, mean, variance, outcome);

    const double firstVariance = channel.variance[written];
    const auto secondVariance = secondOpinionMargin * variance;
    const auto weight =
        firstVariance > 0.0 ? std::pow (firstVariance / std::hypot (firstVariance, secondVariance), 2.0) : 0.0;
    answer.set (written, std::lerp (double { channel.mean[written] }, mean, weight),
                std::lerp (firstVariance, std::abs (variance), weight));
}
} // namespace sincere
