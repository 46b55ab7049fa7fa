#include "Engine/Hum/HarmonicFit.h"

#include "Engine/Dsp/Vectorised.h"

#include <limits>
#include <numbers>

namespace sincere
{
namespace
{
constexpr int spareRow = 0, fundamentalRow = 1, carrierRow = 2;

// These are multiples of a line's variance, which its power must pass. Chance alone gives it about 1.
/// To be removed at all.
constexpr float removedRatio = 1.5f;
/// To be surely there.
constexpr float presentRatio = 6.0f;
/// To steer the phase. A false line would hold it wherever it is, and the higher the more firmly.
constexpr float steeringRatio = 8.0f;
/// Added to the first and last of those where the harmonics just below are absent, as hundreds are above a plain hum.
constexpr float lonelyRatio = 20.0f;

/// The weight of each harmonic in the running share of those that are absent.
constexpr float neighbourShare = 0.15f;

/// The variance of a harmonic's drift, as a share of its power.
constexpr float driftShare = 0.003f;
/// Drift is not worth a solve if it is this small beside the line's variance, or the line beside the strongest.
constexpr float negligibleDrift = 0.3f;
constexpr float negligibleLine = 3e-4f;

/// A tone that is one, two or three frame rates from a harmonic looks steady there, with at most these shares of its
/// power.
constexpr std::array aliasedShares { 1e-2f, 1e-4f, 1e-5f };

/// Further off it leaves fainter lines, so none is evidence with less than this share of a peak that is in every frame.
constexpr float faintestEvidence = 5e-6f;

constexpr Vectorised raiseByOne = [] (FrameSeries carrier, FrameSeries fundamental) noexcept
{
#pragma omp simd
    for (std::size_t n = 0; n < carrier.real.size(); ++n)
    {
        const auto real = carrier.real[n] * fundamental.real[n] - carrier.imaginary[n] * fundamental.imaginary[n];
        carrier.imaginary[n] = carrier.real[n] * fundamental.imaginary[n] + carrier.imaginary[n] * fundamental.real[n];
        carrier.real[n] = real;
    }
};

/// The squared magnitude of the masked sum, once mixed down.
constexpr Vectorised mixedDownPower = [] (FrameSeries observed, FrameSeries carrier,
                                          const float* mask) noexcept -> float
{
    auto x = 0.0f, y = 0.0f;
#pragma omp simd reduction(+ : x, y)
    for (std::size_t n = 0; n < carrier.real.size(); ++n)
    {
        x += mask[n] * (observed.real[n] * carrier.real[n] + observed.imaginary[n] * carrier.imaginary[n]);
        y += mask[n] * (observed.imaginary[n] * carrier.real[n] - observed.real[n] * carrier.imaginary[n]);
    }
    return x * x + y * y;
};
} // namespace

HarmonicFit::HarmonicFit (const HumSpectrogram& source, int mostHarmonics, const NarrowBand* narrowBand)
    : spectrogram (source), band (narrowBand), frames (source.viewFrames), mains (frames, source.hopSeconds),
      meter (frames), screen (mostHarmonics), weighed (frames, source.hopSeconds),
      rows (2 * frames * (carrierRow + 1 + mostHarmonics)), frequenciesHz (frames), phasePrecisions (frames),
      weightedPhaseErrors (frames), lines (mostHarmonics), amplitudes (mostHarmonics), lastSounding (mostHarmonics)
{
}

void HarmonicFit::start (double frequencyHz, std::int64_t firstFrame, int rounds) noexcept
{
    mains.start (frequencyHz);
    std::fill (lines.begin(), lines.end(), LineMeter::Line {});
    screen.forget();
    firstCounted = firstFrame;
    begin (frames, rounds);
}

void HarmonicFit::startFrom (const HarmonicFit& other, int rounds) noexcept
{
    mains.copy (other.mains);
    std::fill (std::copy (other.lines.begin(), other.lines.end(), lines.begin()), lines.end(), LineMeter::Line {});
    screen.forget();
    firstCounted = other.firstCounted;
    begin (frames, rounds);
}

void HarmonicFit::update() noexcept
{
    const auto newFrames = static_cast<int> (spectrogram.oldestFrame() - viewStart);
    mains.correct (phasePrecisions, weightedPhaseErrors);
    mains.slide (newFrames);
    begin (newFrames, 1);
}

double HarmonicFit::frequencyHz() const noexcept
{
    return mains.frequencyHz (mains[frames - 1]);
}

void HarmonicFit::begin (int newFrames, int rounds) noexcept
{
    viewStart = spectrogram.oldestFrame();
    framesToObserve = newFrames;
    roundsLeft = rounds;
    if (newFrames == frames)
        harmonics =
            std::clamp (static_cast<int> (spectrogram.topHz / frequencyHz()), 1, static_cast<int> (lines.size()));
    if (band != nullptr)
        targetBasis = band->basisAt (targetIndex);

    usableFrames = 0;
    leastPeakPower = std::numeric_limits<float>::max();
    for (int index = 0; index < frames; ++index)
    {
        const auto counts = viewStart + index >= firstCounted && spectrogram.isUsable (index);
        meter.mask()[index] = counts ? 1.0f : 0.0f;
        usableFrames += counts ? 1 : 0;
        if (counts)
            leastPeakPower = std::min (leastPeakPower, spectrogram.peakPower (index));

        // What lies beyond an edit would drag the fit away from the hum before it.
        const auto isAbsent = newFrames < frames && weighed.forPresenceAt (index + newFrames) < 0.0f;
        meter.trust()[index] = isAbsent ? 0.0f : 1.0f;
    }
    meter.prepare();
    beginRound();
}

void HarmonicFit::beginRound() noexcept
{
    const auto fundamental = row (fundamentalRow), carrier = row (carrierRow);
    for (int index = 0; index < frames; ++index)
    {
        const auto cycles = mains[index].radians * (0.5 * std::numbers::inv_pi);
        const auto phasor =
            std::polar (1.0f, static_cast<float> (2.0 * std::numbers::pi * (cycles - std::floor (cycles))));
        carrier.real[index] = fundamental.real[index] = phasor.real();
        carrier.imaginary[index] = fundamental.imaginary[index] = phasor.imag();
        frequenciesHz[index] = static_cast<float> (mains.frequencyHz (mains[index]));
        phasePrecisions[index] = weightedPhaseErrors[index] = 0.0f;
    }
    screen.beginRound();
    weighed.begin (usableFrames);
    harmonicsDone = 0;
    strongestPower = 0.0f;
    absentShare = 0.0f;
}

FrameSeries HarmonicFit::row (int index) noexcept
{
    const auto both = std::span (rows).subspan (2 * frames * index, 2 * frames);
    return { both.first (frames), both.last (frames) };
}

FrameSeries HarmonicFit::observe (int harmonic) noexcept
{
    const auto observed = row (carrierRow + harmonic);
    if (framesToObserve == 0)
        return observed;

    for (const auto part : { observed.real, observed.imaginary })
        std::shift_left (part.begin(), part.end(), framesToObserve);
    spectrogram.measure (std::span (frequenciesHz).last (framesToObserve), harmonic, 0.0f,
                         observed.last (framesToObserve));
    return observed;
}

bool HarmonicFit::isAlias (int harmonic) noexcept
{
    const auto count = static_cast<float> (std::max (usableFrames, 1));
    const auto steadyPowerAt = [&] (double offsetHz)
    {
        spectrogram.measure (frequenciesHz, harmonic, static_cast<float> (offsetHz), row (spareRow));
        return mixedDownPower (row (spareRow), row (carrierRow), meter.mask().data()) / (count * count);
    };

    auto offsetHz = 0.0;
    auto aliasedPower = 0.0f;
    for (const auto share : aliasedShares)
    {
        offsetHz += 1.0 / spectrogram.hopSeconds;
        aliasedPower += share * (steadyPowerAt (offsetHz) + steadyPowerAt (-offsetHz));
    }
    return lines[harmonic - 1].power() < aliasedPower;
}

bool HarmonicFit::step() noexcept
{
    auto& line = lines[harmonicsDone];
    const auto harmonic = ++harmonicsDone;
    line = meter.measure (observe (harmonic), row (carrierRow), line.mean);
    const auto isOnTrialAlone = band == nullptr && roundsLeft == 1 && harmonic <= ToneScreen::highestLoneHarmonic;
    const auto isAliased = isOnTrialAlone && isAlias (harmonic);
    raiseByOne (row (carrierRow), row (fundamentalRow));

    // The hum under a tone cannot be seen.
    const auto isHum = ! isAliased && screen.isHum (std::span (lines).first (harmonics), harmonic);
    const auto ratio = isHum ? line.power() / line.variance : 0.0f, doubt = lonelyRatio * absentShare * absentShare;
    const auto absence = std::clamp ((presentRatio - ratio) / (presentRatio - removedRatio), 0.0f, 1.0f);
    absentShare += neighbourShare * (absence - absentShare);

    if (ratio > steeringRatio + doubt)
        meter.addPhaseErrors (line, harmonic, 1.0f - steeringRatio / ratio, phasePrecisions, weightedPhaseErrors);
    if (roundsLeft == 1)
    {
        if (band != nullptr)
        {
            amplitudes[harmonic - 1] = ratio > removedRatio + doubt ? posteriorOf (line) : unseen (line);
            lastSounding[harmonic - 1] = ratio > presentRatio ? meter.lastSounding (static_cast<int> (targetIndex))
                                                              : std::numeric_limits<float>::max();
        }
        if (isHum)
        {
            if (line.power() > faintestEvidence * leastPeakPower)
                weighed.add (harmonic, line, meter);
            screen.remember (line, harmonic);
            strongestPower = std::max (strongestPower, line.power() - removedRatio * line.variance);
        }
    }

    if (harmonic == harmonics && --roundsLeft > 0)
    {
        framesToObserve = 0;
        mains.correct (phasePrecisions, weightedPhaseErrors);
        beginRound();
    }
    if (roundsLeft == 0)
        weighed.finish();
    return roundsLeft > 0;
}

NarrowBand::Posterior HarmonicFit::unseen (const LineMeter::Line& line) const noexcept
{
    // Among harmonics that are there, one that cannot be seen is likely to be hidden rather than absent.
    return { .variance = (1.0f - absentShare) * (1.0f - absentShare) * std::min (line.variance, strongestPower) };
}

NarrowBand::Posterior HarmonicFit::posteriorOf (const LineMeter::Line& line) const noexcept
{
    // The prior's height is learnt from the line itself.
    const auto steady = line.power() - removedRatio * line.variance, drift = driftShare * steady;
    if (drift > negligibleDrift * line.variance && steady > negligibleLine * strongestPower)
        return band->condition ({ steady, drift }, meter.observations(), targetBasis);

    const auto share = steady / (steady + line.variance);
    return { { share * line.mean }, share * line.variance };
}
} // namespace sincere
