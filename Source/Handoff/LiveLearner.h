#pragma once

#include "Engine/Denoise/NoiseLearner.h"

#include <atomic>
#include <optional>

namespace sincere
{
/// Lends a NoiseLearner to the audio thread. Only the control thread ever waits, and at most for one block.
class LiveLearner
{
public:
    /// Control thread. Starts afresh.
    void start (double sampleRateHz, int channelCount);

    /// Control thread. Empty if nothing but digital silence was heard.
    NoiseProfile stop();

    bool isListening() const noexcept { return state.load (std::memory_order_relaxed) != State::idle; }

    /// Audio thread. Audio with another number of channels is ignored.
    void push (const float* const* input, int channelCount, int samples) noexcept;

private:
    // clang-format off
    enum class State { idle, listening, pushing };
    // clang-format on

    void takeBack() noexcept;

    std::atomic<State> state { State::idle };
    std::optional<NoiseLearner> learner;
    int channels = 0;
};
} // namespace sincere
