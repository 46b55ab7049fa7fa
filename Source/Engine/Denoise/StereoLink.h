#pragma once

#include "Engine/Denoise/FramePowers.h"
#include "Engine/Dsp/Ring.h"
#include "Engine/Prior/Periodogram.h"
#include "Engine/Timing.h"

#include <array>

namespace sincere
{
/// Decides, for `link auto`, whether two channels are one image. They are if the same peaks and dips stand above the
/// noise in both spectra, which holds whatever the delay, polarity or panning between them, and if neither's noise
/// would bury what is clear in the other. Until there is evidence they are apart, since that is the cheaper mistake.
class StereoLink
{
public:
    explicit StereoLink (const Timing&);

    int frameSamples() const noexcept { return periodogram.size(); }

    void reset() noexcept;

    /// Once a tick, with `end` just past the newest input. The noises' levels run from 0 Hz to the Nyquist frequency.
    void advance (std::span<const Ring<float>, 2> inputs, const std::array<FramePowers::Noise, 2>& noises,
                  std::int64_t end) noexcept;

    bool isLinked() const noexcept { return linked; }

private:
    /// Rows of bins, and sums over recent frames.
    struct Channel
    {
        Buffer<float> power, noise, height, ripple;
        float rippleEnergy = 0.0f, ownError = 0.0f, addedError = 0.0f;
    };

    void measure (Channel&, const Ring<float>& input, FramePowers::Noise, std::int64_t end) noexcept;
    void decide() noexcept;

    int tick;
    Periodogram periodogram;
    float retainedPerFrame;
    Buffer<float> taper, frame;
    std::array<Channel, 2> channels;
    float sharedRipple = 0.0f;
    bool linked = false;
};
} // namespace sincere
