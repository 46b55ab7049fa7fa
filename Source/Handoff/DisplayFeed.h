#pragma once

#include "Engine/Radio/RadioStatus.h"
#include "Engine/Repair/RepairEvent.h"
#include "Handoff/Queue.h"

#include <array>

namespace sincere
{
inline constexpr int maximumLiveChannels = 8;

/// An unbroken stretch of the output, with what lines up with it.
struct DisplayAudio
{
    static constexpr int capacity = 256;
    using Channels = std::array<std::array<float, capacity>, maximumLiveChannels>;

    int channels = 0, samples = 0;
    double sampleRateHz = 0.0;

    /// Of the first sample, on the same scale as repair events and marked ranges. It jumps when the host does.
    std::int64_t timelinePosition = 0;

    /// False while the host's transport is stopped or absent, and the clock runs free.
    bool onTimeline = false;

    Channels input, output, standardDeviation;
};

/// What the engine believes, about thirty times a second.
struct DisplayModel
{
    static constexpr int points = 256;

    /// Evenly spaced in their logarithm, from 10 Hz to the Nyquist frequency.
    std::array<float, points> frequenciesHz;

    /// See Engine::describeModel. The levels mean nothing unless `hasSpectra` is set.
    std::array<float, points> signal, noise;
    bool hasSpectra = false;

    RadioStatus radio;
    /// See Engine::humFrequencyHz.
    double humHz = 0.0;

    /// Lately: the levels of the noise and hum that were removed, and how far denoising turned the sound down.
    struct TakenOff
    {
        float noiseRms = 0.0f, humRms = 0.0f, reductionDb = 0.0f;
    } takenOff;
};

/// From the audio thread to one display. What the display is too slow to take is dropped, and while the feed is
/// closed the audio thread does nothing for it.
class DisplayFeed
{
public:
    struct Queues
    {
        Queue<DisplayAudio> audio { 160 };
        Queue<RepairEvent> repairs { 4096 };
        Queue<DisplayModel> models { 8 };
    };

    /// Display's thread. Opening discards what was left unread; the first time, it allocates the queues.
    void setOpen (bool);

    /// The queues while the feed is open, or else null. The display calls drain() on them.
    Queues* queues() const noexcept { return open.load (std::memory_order_acquire); }

private:
    std::unique_ptr<Queues> storage;
    std::atomic<Queues*> open { nullptr };
};
} // namespace sincere
