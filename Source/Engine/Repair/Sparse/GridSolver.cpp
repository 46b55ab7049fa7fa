#include "Engine/Repair/Sparse/GridSolver.h"

#include "Engine/Repair/Sparse/Assumptions.h"

#include <utility>

namespace sincere
{
namespace
{
struct GridBudget
{
    int mostVariables;
    double multipliesPerSecond;
};

constexpr std::array<GridBudget, 3> gridBudgets { { { 128, 1.7e9 }, { 256, 2.9e9 }, { 256, 6.2e9 } } };

const GridBudget& gridBudgetOf (const Timing& timing) noexcept
{
    return gridBudgets[static_cast<std::size_t> (timing.window)];
}

constexpr int secondOpinionVariables = 128;

/// How much faster than the audio the solver must be able to run, to catch up after it starts.
constexpr double leastSpeed = 1.5;

/// A run of missing samples is too long once it has lasted this long and this much of the prior's variance is back.
constexpr double tooLongMs = 5.0, tooLongVariance = 0.9;

/// The two errors have much in common, so the second answer counts only where it is much the surer.
void addSecondOpinion (Track& track, std::int64_t position, double mean, double variance) noexcept
{
    const double firstMean = track.estimate()[position], firstVariance = track.varianceAt (position);
    const auto weight =
        firstVariance * firstVariance / (firstVariance * firstVariance + 100.0 * variance * variance + 1e-100);
    track.setPosterior (position, static_cast<float> (std::lerp (firstMean, mean, weight)),
                        static_cast<float> (std::lerp (firstVariance, std::abs (variance), weight)));
}
} // namespace

GridSolver::GridSolver (const Timing& streamTiming)
    : timing (streamTiming), grid ({ 0.0, timing.sampleRateHz / 2.0 }, timing.sampleRateHz),
      prior (timing, gridBudgetOf (timing).mostVariables), posterior (gridBudgetOf (timing).mostVariables),
      wasUsed (timing.repairSamples + timing.tickSamples), levelsByTick (timing.repairSamples / timing.tickSamples + 3)
{
    if (timing.window != Window::live)
        steadyMean.emplace (timing);
    reset();
}

void GridSolver::reset() noexcept
{
    prior.reset();
    isSecondOpinion = false;
    layOutGrid ({ 0.0, timing.sampleRateHz / 2.0 });
}

Damage GridSolver::kindsSolvedUnder (const Model& model) const noexcept
{
    if (model.settings.prior != Prior::adaptive)
        return Damage::thinned | Damage::gap;
    const auto isNarrow =
        model.settings.mode == Mode::reconstruct && NyquistGrid (model.band, timing.sampleRateHz).spacing() > 1;
    return timing.window == Window::live || isNarrow ? Damage::thinned : Damage::none;
}

void GridSolver::layOutGrid (Band band) noexcept
{
    isRunning = false;
    grid = NyquistGrid (band, timing.sampleRateHz);

    const auto speedWith = [this] (double count)
    {
        const auto perRow = count * (count + grid.taps()) + 2.0 * grid.taps() * grid.taps();
        const auto perSample = grid.rowsPerSample() * perRow + count * count / grid.spacing() + 30.0 * grid.taps();
        return gridBudgetOf (timing).multipliesPerSecond / (perSample * timing.sampleRateHz);
    };

    // A narrower band spends part of what it saves on a longer memory.
    const auto wantedSpeed = std::max (leastSpeed, 0.75 * std::sqrt (grid.spacing()));
    variables = isSecondOpinion ? secondOpinionVariables : gridBudgetOf (timing).mostVariables;
    while (variables - GridPosterior::sizeStep > grid.taps() + 1 && speedWith (variables) < wantedSpeed)
        variables -= GridPosterior::sizeStep;

    samplesPerTick = static_cast<int> (timing.tickSamples * std::max (speedWith (variables), leastSpeed));
    lagSamples = std::min ((variables - grid.taps() - 1) * grid.spacing(), timing.repairSamples + timing.tickSamples);
}

void GridSolver::advance (Track& track, const Model& model) noexcept
{
    const auto hasSeen = [&, since = track.pending().start - timing.samplesIn (thinningHoldMs)] (Damage damage)
    { return track.lastMarked (damage) >= since; };
    kinds = hasSeen (Damage::thinned | Damage::gap) ? kindsSolvedUnder (model) : Damage::none;
    if (! hasSeen (kinds))
    {
        isRunning = false;
        return;
    }

    const auto followsFrames = model.settings.prior == Prior::adaptive && timing.window != Window::live;
    if (std::exchange (isSecondOpinion, followsFrames) != followsFrames)
        layOutGrid (model.band);

    auto assumed = model;
    assumed.settings.prior = isSecondOpinion ? Prior::flat : model.settings.prior;
    solve (track, assumed);
}

void GridSolver::solve (Track& track, const Model& model) noexcept
{
    const auto pending = track.pending();

    if (const auto band = prior.chooseBand (track, model, pending.start); ! grid.suits (band))
        layOutGrid (band);
    if (isRunning && taken >= nextUpdate)
    {
        isRunning = prior.update (track, model, grid, variables, taken, std::max (written, pending.start));
        nextUpdate = taken + prior.updateSamples();
    }
    isRunning = (isRunning && ! hasUsedDamage (track)) || startIfDue (track, model);
    if (! isRunning)
        return;

    advanceSteadyMean (track, model);
    const auto releasedEnd = pending.start + timing.tickSamples;
    for (const auto end = std::min ({ pending.end, releasedEnd + lagSamples, taken + samplesPerTick }); taken < end;)
    {
        writeUpTo (track, model, taken - lagSamples);
        takeIn (track);
    }
    writeUpTo (track, model, releasedEnd);
}

/// A detector may find a click or a dropout in samples that were already taken in as sound.
bool GridSolver::hasUsedDamage (const Track& track) const noexcept
{
    constexpr auto foundLate = Damage::dropout | Damage::click;
    const auto first = std::max (started, track.pending().start);
    for (auto position = track.findDamage ({ first, taken }, foundLate); position < taken;
         position = track.findDamage ({ position + 1, taken }, foundLate))
        if (wasUsed[position] != 0)
            return true;
    return false;
}

bool GridSolver::startIfDue (const Track& track, const Model& model) noexcept
{
    const auto pending = track.pending();
    const auto warmUpSamples = variables * grid.spacing();
    const auto dueEnd = pending.start + timing.tickSamples + lagSamples;
    const auto inReach = pending.within ({ 0, dueEnd + warmUpSamples });
    const auto damage = track.findDamage (inReach, kinds);
    if (damage >= inReach.end || dueEnd <= 0)
        return false;

    // Go back no further than can be caught up by the time that the damage is released.
    const auto ticksLeft = (damage - pending.start) / timing.tickSamples + 1;
    const auto wantedEnd = damage + std::min (lagSamples, timing.repairSamples);
    const auto affordable = std::min (wantedEnd - ticksLeft * samplesPerTick, damage - timing.tickSamples / 2);
    const auto readable = track.oldest() + 8 * prior.updateSamples();
    started = taken = std::max ({ damage - warmUpSamples, affordable, readable, std::int64_t { 0 } });
    written = std::max (pending.start, std::int64_t { 0 });
    lastUndamaged = damage - 1;
    relativeVarianceAt = -1;
    cell.samples = intervalsSeen = 0;
    lastUsed = taken - 1;

    prior.update (track, model, grid, variables, damage, damage);
    prior.hurryLearning();
    if (steadyMean)
        steadyMean->stop();
    nextUpdate = taken + prior.updateSamples();
    posterior.start (prior.process(), variables, grid.taps(), grid.firstVariableAt (taken));
    return true;
}

void GridSolver::advanceSteadyMean (const Track& track, const Model& model) noexcept
{
    if (! steadyMean)
        return;
    if (model.settings.prior == Prior::flat && ! isSecondOpinion && ! model.band.isFull (timing.sampleRateHz))
        steadyMean->advance (track, model.band, prior.level(), prior.whiteVariance());
    else
        steadyMean->stop();
}

void GridSolver::takeIn (const Track& track) noexcept
{
    const auto position = taken++;
    posterior.extendTo (prior.process(), grid.firstVariableAt (position));
    wasUsed[position] = track.damageAt (position) == Damage::none ? 1 : 0;
    if (wasUsed[position] != 0)
    {
        noteInterval (position - std::exchange (lastUsed, position));
        prior.hear (track.received()[position]);
        const auto carrier = grid.fillRow (position, row);
        const std::array parts { carrier.real(), carrier.imag() };
        const auto kept = cell.samples++ == 0 ? 0.0 : 1.0;
        for (int part = 0; part < 2; ++part)
        {
            cell.rows[part].first = row.first;
            for (int tap = 0; tap < grid.taps(); ++tap)
                cell.rows[part].weights[tap] = kept * cell.rows[part].weights[tap] + parts[part] * row.weights[tap];
            cell.values[part] = kept * cell.values[part] + parts[part] * track.received()[position];
            cell.energies[part] = kept * cell.energies[part] + parts[part] * parts[part];
        }
        cell.crossEnergy = kept * cell.crossEnergy + parts[0] * parts[1];
    }

    if (position % timing.tickSamples == timing.tickSamples / 2)
        levelsByTick[position / timing.tickSamples] = prior.levels();
    if (cell.samples > 0 && grid.beginsCell (taken))
        observeCell();
}

void GridSolver::noteInterval (std::int64_t samples) noexcept
{
    // A burst counts for no more than chance could give.
    constexpr int intervalsRemembered = 128;
    intervalsSeen = std::min (intervalsSeen + 1, intervalsRemembered);
    meanInterval += (std::min (static_cast<double> (samples), 8.0 * meanInterval) - meanInterval) / intervalsSeen;
}

/// Two sums stand for all of a cell's samples, so the cost follows the bandwidth and not their number.
void GridSolver::observeCell() noexcept
{
    const auto larger = cell.energies[1] > cell.energies[0] ? 1 : 0, smaller = 1 - larger;
    observe (cell.rows[larger], cell.values[larger], cell.energies[larger]);
    cell.samples = 0;

    // Taking out what the sums share makes their white parts independent.
    const auto shared = cell.crossEnergy / cell.energies[larger];
    const auto energy = cell.energies[smaller] - shared * cell.crossEnergy;
    if (energy < 1e-6)
        return;
    for (int tap = 0; tap < grid.taps(); ++tap)
        cell.rows[smaller].weights[tap] -= shared * cell.rows[larger].weights[tap];
    observe (cell.rows[smaller], cell.values[smaller] - shared * cell.values[larger], energy);
}

void GridSolver::observe (const NyquistGrid::Row& sum, double value, double energy) noexcept
{
    prior.learnFrom (posterior.observe (sum, value, prior.level(), energy * prior.whiteVariance()));
}

void GridSolver::writeUpTo (Track& track, const Model& model, std::int64_t end) noexcept
{
    for (; written < end; ++written)
    {
        if (written % timing.tickSamples == 0)
        {
            const SampleRange tick { written, written + timing.tickSamples };
            removesNoise = written >= started && removesNoiseIn (tick, track, model, timing);
            if (removesNoise && ! isSecondOpinion)
                track.setSolvedNoise (tick, solvedNoiseUnder (model));
        }

        const auto damage = track.damageAt (written);
        if (damage == Damage::none)
            lastUndamaged = written;
        if (damage == Damage::none ? removesNoise : isAmong (damage, kinds))
            write (track, model);
    }
}

/// The denoiser has nothing to add to this solver except gains that the channels share.
SolvedNoise GridSolver::solvedNoiseUnder (const Model& model) const noexcept
{
    if (! model.channelsLinked)
        return withoutStandIn;
    const auto levels = prior.levels();
    const auto variance = levels.varianceOf (relativeVariance) + levels.white - whiteNoiseOf (model);
    return withStandIn (model, 1.0 / meanInterval, std::max (variance, 0.0));
}

void GridSolver::write (Track& track, const Model& model) noexcept
{
    grid.fillRow (written, row);
    auto mean = posterior.meanOf (row);

    // A mean that the prior rules out shows that the recursion has broken down, and it starts again.
    isRunning = isRunning && (! posterior.covers (row.first) || mean * mean <= prior.largestSquare());
    const auto isKnown = isRunning && posterior.covers (row.first);
    mean = steadyMean && steadyMean->hasConverged() ? steadyMean->meanAt (written) : isKnown ? mean : 0.0;
    if (relativeVarianceAt < 0 || written - relativeVarianceAt > grid.spacing() / 4)
    {
        relativeVariance = isKnown ? std::min (100.0, posterior.varianceOf (row)) : 1.0;
        relativeVarianceAt = written;
    }

    const auto tick = written / timing.tickSamples, middle = tick * timing.tickSamples + timing.tickSamples / 2;
    const auto levels = middle >= started && middle < taken ? levelsByTick[tick] : prior.levels();
    auto variance = std::min (prior.largestSquare(), levels.varianceOf (relativeVariance));
    const auto white = levels.white, noise = removesNoise ? whiteNoiseOf (model) : 0.0;
    if (track.damageAt (written) == Damage::none)
    {
        // What the process leaves of this sample is split between the white signal and the noise.
        const auto noiseShare = std::min (noise / white, 1.0);
        mean += (1.0 - noiseShare * (1.0 - noiseKeptBy (model))) * (track.received()[written] - mean);
        variance = noiseShare * noiseShare * variance + noise * (1.0 - noiseShare);
    }
    else
    {
        variance += white - noise;
        if (! isSecondOpinion && relativeVariance > tooLongVariance
            && written - lastUndamaged > timing.samplesIn (tooLongMs))
            track.flagTooLong ({ written, written + 1 });
    }

    if (isSecondOpinion)
        addSecondOpinion (track, written, mean, variance);
    else
        track.setPosterior (written, static_cast<float> (mean), static_cast<float> (std::max (variance, 0.0)));
}
} // namespace sincere
