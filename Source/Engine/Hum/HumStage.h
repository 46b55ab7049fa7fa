#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Dsp/Ticks.h"
#include "Engine/StreamFormat.h"
#include "Engine/Timing.h"

#include <memory>

namespace sincere
{
class HumRemover;

/// Takes hum from each channel as it leaves the repairs, and looks ahead through their delay. In the `whole` window,
/// where latency is free, it also holds the input back from them so as to see further.
class HumStage
{
public:
    /// What was taken from a channel's tick.
    struct Removed
    {
        /// Empty if the tick was left alone.
        std::span<const float> samples;
        float variance = 0.0f;
        double frequencyHz = 0.0;
    };

    HumStage (const Timing&, const StreamFormat&, const Settings&);
    ~HumStage();
    void reset() noexcept;

    /// How long the input is held back: a whole number of ticks, fixed by the settings that the stage is made with.
    static int holdSamplesFor (const Timing&, const Settings&) noexcept;
    const int holdSamples;

    /// Hears a tick of input, and swaps it for the one held longest. False until there is such a tick; if true and the
    /// stage is active, `subtract` must follow for each channel. Only at Pace::offline does it allocate, when first
    /// switched on.
    bool listen (const Ticks& input, const Settings&);

    bool isActive() const noexcept { return isRunning; }

    Removed subtract (int channel, std::span<float> repaired) noexcept;

    /// Of the hum last taken from the first channel that had any, or 0.
    double frequencyHz() const noexcept;

private:
    void makeRemovers();

    Timing timing;
    int channels;
    std::vector<std::unique_ptr<HumRemover>> removers;
    std::vector<Ring<float>> held;
    std::int64_t position = 0;
    bool isRunning = false;
};
} // namespace sincere
