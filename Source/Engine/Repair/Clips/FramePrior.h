#pragma once

#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/ComplexFft.h"

#include <span>

namespace sincere
{
/// The adaptive prior at one resolution, over a stretch of audio cut into frames that overlap by half.
/// Each frame is a Gaussian process whose spectrum S is the mean power of that frame and its two neighbours.
class FramePrior
{
public:
    /// `leanAhead`, from 0 to 1, moves weight in that mean from the frame before to the frame after.
    FramePrior (int frameSamples, int stretchSamples, float leanAhead);

    int frameSamples() const noexcept { return 2 * hopSamples; }

    /// Starts on new audio. Only frames that hold an unknown, a sample whose bounds differ, will be worked on.
    void start (std::span<const float> samples, std::span<const float> lower, std::span<const float> upper) noexcept;

    /// Adds `weight` times the part of the samples that the prior puts down to white noise of this variance: each
    /// bin times noise / (S + noise). That is the gradient of the negative log density, times the noise's variance.
    /// S is learnt afresh from the samples on the way.
    void addNoisePart (std::span<const float> samples, float noiseVariance, float weight,
                       std::span<float> sum) noexcept;

private:
    bool holdsUnknown (int frame) const noexcept;
    void analyse (std::span<const float> samples, int frame) noexcept;
    float* powerOf (int frame) noexcept;

    int hopSamples, frameCount;
    float lean;
    ComplexFft fft;
    Buffer<float> sineSquared, sineCosine;

    /// A row of hopSamples bins for each frame: its power, and noise / (S + noise) when it was last worked on.
    Buffer<float> powers, noiseShares;
    bool hasShares = false;

    Buffer<std::complex<float>> folded, spectrum;
    std::vector<bool> hopHasUnknown;
};
} // namespace sincere
