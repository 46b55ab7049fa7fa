#pragma once

#include "Engine/Denoise/Framing.h"

namespace sincere
{
/// The first pass's pilot: each bin's past, turned on by the phase that it has lately gained from frame to frame.
/// A steady partial adds up over more than one frame this way, at no cost in latency.
class Extrapolator
{
public:
    explicit Extrapolator (FrameShape);

    void reset() noexcept;

    /// What the earlier frames expect of this one, which it then takes in. Both rows are padded.
    void extrapolate (const Stft::Spectrum& noisy, Stft::Spectrum& pilot) noexcept;

    /// How far each bin turns in a hop, as a running sum. A faint channel cannot tell, so linked ones share theirs.
    std::span<float> turns() noexcept { return std::span (rows).last (rows.size() / 3); }

private:
    float newShare, retainedTurn;
    Buffer<float> rows;
};
} // namespace sincere
