#include "Handoff/LearningDelay.h"

namespace sincere
{
LearningDelay::LearningDelay (int channelCount, int longestDelaySamples)
    : history (channelCount, Ring<float> (longestDelaySamples + pieceSamples)), delayed (channelCount)
{
    for (const auto& channel : delayed)
        delayedChannels.push_back (channel.data());
}

void LearningDelay::push (const float* const* input, int samples, int delaySamples, LiveLearner& learner) noexcept
{
    const auto channelCount = static_cast<int> (history.size());
    for (int done = 0; done < samples; done += pieceSamples)
    {
        const auto count = std::min (samples - done, pieceSamples);
        for (int channel = 0; channel < channelCount; ++channel)
            history[channel].write (position, std::span (input[channel] + done, count));
        position += count;

        const auto heard = static_cast<int> (std::min<std::int64_t> (count, position - delaySamples));
        if (heard <= 0 || ! learner.isListening())
            continue;
        for (int channel = 0; channel < channelCount; ++channel)
            history[channel].read (position - delaySamples - heard, std::span (delayed[channel]).first (heard));
        learner.push (delayedChannels.data(), channelCount, heard);
    }
}
} // namespace sincere
