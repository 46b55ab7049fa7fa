#include "Handoff/LiveLearner.h"

#include <thread>

namespace sincere
{
void LiveLearner::start (double sampleRateHz, int channelCount)
{
    takeBack();
    learner.emplace (sampleRateHz, channelCount);
    channels = channelCount;
    state.store (State::listening, std::memory_order_release);
}

NoiseProfile LiveLearner::stop()
{
    takeBack();
    NoiseProfile profile;
    if (learner && learner->heardAnything())
    {
        const auto spectra = learner->profile();
        profile.assign (spectra.begin(), spectra.end());
    }
    learner.reset();
    return profile;
}

void LiveLearner::push (const float* const* input, int channelCount, int samples) noexcept
{
    auto expected = State::listening;
    if (! state.compare_exchange_strong (expected, State::pushing, std::memory_order_acquire))
        return;
    if (channelCount == channels)
        learner->push (input, samples);
    state.store (State::listening, std::memory_order_release);
}

void LiveLearner::takeBack() noexcept
{
    for (auto expected = State::listening;
         ! state.compare_exchange_strong (expected, State::idle, std::memory_order_acquire) && expected != State::idle;
         expected = State::listening)
        std::this_thread::yield();
}
} // namespace sincere
