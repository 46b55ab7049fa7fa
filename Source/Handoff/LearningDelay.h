#pragma once

#include "Engine/Dsp/Ring.h"
#include "Handoff/LiveLearner.h"

#include <array>

namespace sincere
{
/// Holds the input back until its result is heard, so that Learn and Stop can be clicked by ear.
/// Only the constructor allocates.
class LearningDelay
{
public:
    LearningDelay (int channelCount, int longestDelaySamples);

    /// Forgets all audio.
    void reset() noexcept { position = 0; }

    /// Keeps the block, and gives the learner the audio that came `delaySamples`, at most the longest delay, before it.
    void push (const float* const* input, int samples, int delaySamples, LiveLearner&) noexcept;

private:
    static constexpr int pieceSamples = 512;

    std::vector<Ring<float>> history;
    std::vector<std::array<float, pieceSamples>> delayed;
    std::vector<const float*> delayedChannels;
    std::int64_t position = 0;
};
} // namespace sincere
