#pragma once

#include "Engine/Denoise/Denoiser.h"
#include "Engine/Hum/HumStage.h"
#include "Engine/Output/ErrorBars.h"
#include "Engine/Output/OutputMixer.h"
#include "Engine/Output/ReductionMeter.h"
#include "Engine/Repair/RepairStage.h"

namespace sincere
{
/// The stages in order, a tick at a time. Engine cuts a host's blocks into those ticks.
class Chain
{
public:
    struct Wanted
    {
        bool deviation = false, alignedInput = false;
    };

    Chain (const StreamFormat&, const Settings&);

    void reset() noexcept;
    void setSettings (const Settings&) noexcept;
    void setNoiseProfile (std::span<const NoiseSpectrum>) noexcept;
    void finishEvents() noexcept;

    /// Consumes `input`, whose first sample lies at the given position, and fills the other ticks.
    void processTick (std::int64_t timelinePosition, Wanted);

    const StreamFormat format;
    const Timing timing;
    Ticks input, output, deviation, alignedInput;

    Model model;
    std::span<const SampleRange> markedRanges;
    std::vector<std::span<const SampleRange>> protectedRanges { static_cast<std::size_t> (format.inputChannels) };
    RepairListener* listener = nullptr;

    RepairStage repairs;
    HumStage hum;
    /// Empty if the timing leaves it out.
    std::optional<Denoiser> denoiser;
    BandStage bandStage;

    /// One for each input channel. At Pace::realTime they run only while the deviation is wanted.
    std::vector<ReductionMeter> reductionMeters;

private:
    void repair (std::int64_t timelinePosition, bool wantsDeviation);
    void restoreProtected (int channel, bool wantsDeviation) noexcept;
    void removeHum (bool wantsDeviation) noexcept;
    void denoise (bool wantsDeviation);
    bool isMetering (bool wantsDeviation) const noexcept { return wantsDeviation || format.pace == Pace::offline; }
    void readAlignedInput() noexcept;

    /// Where the tick that entered `delaySamples` ago lay on the timeline.
    std::int64_t timelinePositionAfter (int delaySamples) const noexcept;

    std::optional<ErrorBars> errorBars;
    OutputMixer mixer;

    std::vector<Ring<float>> inputDelays;
    /// For each tick in flight: its timeline position less its stream position.
    Ring<std::int64_t> timelineOffsets;
    std::vector<SolvedNoise> solvedNoises;
    Ticks standIns;
    NoiseProfile noiseProfile;

    int tickShift;
    std::int64_t position = 0;
    bool errorBarsAreCurrent = true;
};
} // namespace sincere
