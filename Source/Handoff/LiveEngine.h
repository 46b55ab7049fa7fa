#pragma once

#include "Handoff/DisplayTap.h"
#include "Handoff/Handoff.h"
#include "Handoff/LearningDelay.h"
#include "Handoff/TimelineClock.h"

#include <mutex>

namespace sincere
{
/// An Engine that can be reconfigured while it plays. process() is for the audio thread, where it neither locks nor
/// allocates; everything else may be called from any other threads.
class LiveEngine
{
public:
    /// Starts from silence at the next block. Throws std::invalid_argument for a format out of range.
    void prepare (const StreamFormat&, const Settings&);

    /// Frees the engine. Until the next prepare(), process() leaves the audio alone.
    void release();

    /// If the timing differs, builds a new engine, which the audio thread fades over to. Call it now and then in
    /// any case, since it also frees what the audio thread has given up.
    void follow (const Settings&);

    /// Of the latest engine. Empty while there is none.
    std::optional<Timing> timing() const;

    void setNoiseProfile (const NoiseProfile&);

    /// Sorted and not overlapping. They do not apply while a host's transport stands still.
    void setMarkedRanges (const std::vector<SampleRange>&);

    /// Starts from silence at the next block. It does not lock.
    void reset() noexcept { resetWanted.store (true, std::memory_order_release); }

    /// Listens to the input of what is being heard, which went in a latency ago.
    void startLearning();

    /// Empty if nothing was heard.
    NoiseProfile stopLearning();
    bool isLearning() const noexcept { return learner.isListening(); }

    DisplayFeed& feed() noexcept { return displayFeed; }

    /// In place, with the input in the first channels.
    void process (std::span<float* const> channels, int samples, const Settings&, const Transport&) noexcept;

private:
    struct Instance
    {
        Instance (const StreamFormat&, const Settings&);

        StreamFormat format;
        Engine engine;
        LearningDelay learningDelay;
    };

    void build (const StreamFormat&, const Settings&);
    void adoptOffers() noexcept;
    void fadeBetweenEngines (std::span<float* const> channels, int samples, const Timing&) noexcept;

    // The control side, and what it last offered.
    mutable std::mutex mutex;
    StreamFormat offeredFormat;
    std::optional<Timing> offeredTiming;
    NoiseProfile offeredProfile;
    std::vector<SampleRange> offeredRanges;

    Handoff<Instance> instances;
    Handoff<NoiseProfile> profiles;
    Handoff<std::vector<SampleRange>> ranges;
    std::atomic<bool> resetWanted { false };
    LiveLearner learner;
    DisplayFeed displayFeed;

    // The audio side.
    DisplayTap tap { displayFeed };
    TimelineClock clock;
    float gain = 1.0f;
    int silentSamples = 0;
};
} // namespace sincere
