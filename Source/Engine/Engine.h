#pragma once

#include "Engine/Model.h"
#include "Engine/Output/Reduction.h"
#include "Engine/Radio/RadioStatus.h"
#include "Engine/Repair/RepairEvent.h"
#include "Engine/StreamFormat.h"

#include <memory>

namespace sincere
{
struct ChannelRails;
class Chain;

/// One call's audio, a pointer for each channel. Input and output may be the same memory.
struct AudioBlock
{
    const float* const* input = nullptr;
    float* const* output = nullptr;
    int samples = 0;

    /// Where the block's first input sample lies on the timeline. Without it the clock runs on from the last block.
    std::optional<std::int64_t> timelinePosition;

    /// Optional, for each output channel: the output's posterior standard deviation. It is right once it has been
    /// asked for throughout one latency, or since a reset.
    float* const* standardDeviation = nullptr;

    /// Optional, for each output channel: the input, delayed to line up with the output.
    float* const* alignedInput = nullptr;
};

/// The whole chain: find damage, infer what is missing, remove hum and noise, take the band, mix up or down.
/// Its output depends on neither block size nor timing. At Pace::realTime only the constructor and destructor allocate
/// or lock. Call it from one thread at a time.
class Engine
{
public:
    /// The settings' Timing is fixed from here on: a stage that it leaves out cannot be switched on later.
    /// Throws std::invalid_argument for a format out of range.
    Engine (const StreamFormat&, const Settings&);
    ~Engine();

    const Timing& timing() const noexcept;

    /// That of the timing, and in the `whole` window more if the engine was made with hum on.
    int latencySamples() const noexcept;
    static int latencySamplesFor (const Settings&, double sampleRateHz);

    /// Changes are crossfaded, unless no audio has passed since construction or a reset.
    void setSettings (const Settings&) noexcept;

    /// Copied. A profile with another number of channels is averaged over them.
    void setNoiseProfile (std::span<const NoiseSpectrum>) noexcept;

    /// Ranges of the timeline to treat as missing: sorted, not overlapping, and kept alive by the caller.
    void setMarkedRanges (std::span<const SampleRange>) noexcept;

    /// Likewise, for an input channel: ranges that leave the repairs as they came. The repairs around them stay as they
    /// would be, and all are still reported.
    void setProtectedRanges (int channel, std::span<const SampleRange>) noexcept;

    /// Outside this range, counted from the last reset, damage gets only a first answer: for audio that is only
    /// context.
    void limitRepairsTo (SampleRange) noexcept;

    /// After a reset: what a survey found of each input channel's rails.
    void setRails (std::span<const ChannelRails>);

    /// After a reset: the mean square of each input channel's loudest recent moment, which `noise auto` would remember.
    void setRecentPeaks (std::span<const float>) noexcept;

    /// For comparing with an exact posterior, whose prior must be known.
    void fixFlatLevels (std::optional<FlatLevels>) noexcept;

    void setRepairListener (RepairListener*) noexcept;

    /// It throws only at Pace::offline, if memory runs out.
    void process (const AudioBlock&);

    /// At the end of a file: reports the repairs that are still open.
    void finishEvents() noexcept;

    /// Forgets all audio and sets the clock to zero. Settings, the profile and marked ranges stay.
    void reset() noexcept;

    /// The prior's and the noise's spectral levels (see FlatLevels), for display. False while there are none.
    bool describeModel (std::span<const float> frequenciesHz, std::span<float> signal,
                        std::span<float> noise) const noexcept;

    RadioStatus radioStatus() const noexcept;

    /// The frequency of the hum that is being removed from the first channel that has any, or 0.
    double humFrequencyHz() const noexcept;

    /// Since the last call or a reset, over all channels. At Pace::realTime it is measured only while the standard
    /// deviation is asked for.
    Reduction takeReduction() noexcept;

private:
    std::unique_ptr<Chain> chain;
    std::int64_t clock = 0, tickStart = 0;
    int samplesInTick = 0;
};
} // namespace sincere
