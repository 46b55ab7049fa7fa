#pragma once

#include "Bounce/Tuner.h"
#include "Engine/Engine.h"

namespace sincere
{
/// A bounce's input as the engine takes it, followed by silence.
class EngineFeed
{
public:
    EngineFeed (const BounceJob&, const BouncePlan&, double startSeconds = 0.0);

    std::int64_t framesInFile() const noexcept { return reader.info().frames; }
    double secondsInFile() const noexcept { return reader.info().seconds(); }

    /// A pointer for each of the engine's input channels.
    void read (float* const* planes, int frames);

    /// Only before the first read. What follows is the same as if all before it had been read.
    void skip (std::int64_t frames);

private:
    AudioReader reader;
    std::unique_ptr<Tuner> tuner;
};

/// The job's own, or the one that it asks to be learnt.
NoiseProfile noiseProfileFor (const BounceJob&, const BouncePlan&);

/// The plan must outlive it.
std::unique_ptr<Engine> engineFor (const BouncePlan&, const NoiseProfile&);

inline int blockWithin (std::int64_t framesLeft) noexcept
{
    return static_cast<int> (std::min<std::int64_t> (framesLeft, bounceBlockFrames));
}
} // namespace sincere
