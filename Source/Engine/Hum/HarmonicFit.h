#pragma once

#include "Engine/Hum/HumEvidence.h"
#include "Engine/Hum/HumSpectrogram.h"
#include "Engine/Hum/MainsPhase.h"
#include "Engine/Hum/ToneScreen.h"

namespace sincere
{
/// Fits a hum to the view, in rounds. A round mixes each harmonic down by its multiple of the mains' phase and measures
/// it; what the harmonics then say of that phase corrects it for the next round.
class HarmonicFit
{
public:
    /// Only a fit that is given a band works out the harmonics' posteriors.
    HarmonicFit (const HumSpectrogram&, int mostHarmonics, const NarrowBand*);

    // Each of these three begins some rounds. Frames numbered before `firstFrame` are left out.
    void start (double frequencyHz, std::int64_t firstFrame, int rounds) noexcept;
    void startFrom (const HarmonicFit&, int rounds) noexcept;
    /// Catches up with the spectrogram, in one round.
    void update() noexcept;

    /// Measures one harmonic. False once the rounds are done.
    bool step() noexcept;

    /// The number of the frame that was first in the view when it was last fitted. Indices below count from it.
    std::int64_t oldestFrame() const noexcept { return viewStart; }

    const MainsPhase& phase() const noexcept { return mains; }
    double frequencyHz() const noexcept;
    const HumEvidence& evidence() const noexcept { return weighed; }

    /// From the fundamental up. Their variances are those at `targetIndex`.
    std::span<const NarrowBand::Posterior> posteriors() const noexcept
    {
        return std::span (amplitudes).first (harmonics);
    }
    double targetIndex = 0.0;

    /// Whether a harmonic has fallen silent by this index, at or soon after the target, though the rest may go on.
    bool hasStopped (int harmonic, double index) const noexcept { return index > lastSounding[harmonic - 1]; }

private:
    void begin (int newFrames, int rounds) noexcept;
    void beginRound() noexcept;
    FrameSeries row (int index) noexcept;
    FrameSeries observe (int harmonic) noexcept;
    bool isAlias (int harmonic) noexcept;
    NarrowBand::Posterior unseen (const LineMeter::Line&) const noexcept;
    NarrowBand::Posterior posteriorOf (const LineMeter::Line&) const noexcept;

    const HumSpectrogram& spectrogram;
    const NarrowBand* band;
    int frames;
    MainsPhase mains;
    LineMeter meter;
    ToneScreen screen;
    HumEvidence weighed;

    /// A spare row, the fundamental's carrier, the current harmonic's, and then each harmonic's observations.
    Buffer<float> rows;
    Buffer<float> frequenciesHz, phasePrecisions, weightedPhaseErrors;
    std::vector<LineMeter::Line> lines;
    std::vector<NarrowBand::Posterior> amplitudes;
    std::vector<float> lastSounding;
    NarrowBand::Basis targetBasis {};

    std::int64_t viewStart = 0, firstCounted = 0;
    int harmonics = 0, harmonicsDone = 0, roundsLeft = 0, framesToObserve = 0, usableFrames = 0;
    float strongestPower = 0.0f, absentShare = 0.0f, leastPeakPower = 0.0f;
};
} // namespace sincere
