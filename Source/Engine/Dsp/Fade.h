#pragma once

#include <algorithm>

namespace sincere
{
/// Counts through a fade from 0 to 1 whose slope is zero at both ends. It starts out finished.
class Fade
{
public:
    explicit Fade (int lengthSamples) noexcept : length (lengthSamples), done (lengthSamples) {}

    void start() noexcept { done = 0; }
    void finish() noexcept { done = length; }
    void advance (int samples) noexcept { done = std::min (length, done + samples); }
    bool isRunning() const noexcept { return done < length; }

    /// The weight of the new state, `offset` samples from now.
    float weightAt (int offset) const noexcept
    {
        const auto x = static_cast<float> (std::min (length, done + offset)) / static_cast<float> (length);
        return x * x * (3.0f - 2.0f * x);
    }

private:
    int length, done;
};
} // namespace sincere
