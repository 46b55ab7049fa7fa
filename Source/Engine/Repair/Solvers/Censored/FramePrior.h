#pragma once

#include "Engine/Dsp/Stft.h"
#include "Engine/Repair/Solvers/Cost.h"
#include "Engine/SampleRange.h"

#include <limits>
#include <span>

namespace sincere
{
/// The adaptive prior at one resolution, over a stretch of audio cut into frames that overlap by half.
/// Each frame is a Gaussian process whose spectrum S is the mean power of that frame and its two neighbours.
/// Only the constructor allocates.
class FramePrior
{
public:
    /// A band in cycles a sample. S is scaled by one factor inside it, with what leaks from there, and by another
    /// outside.
    struct Support
    {
        double low = 0.0, high = 0.5;
        float inside = 1.0f, outside = 1.0f;

        /// From here up S is also scaled down, by 6 dB an octave.
        double corner = std::numeric_limits<double>::infinity();

        bool operator== (const Support&) const = default;
    };

    FramePrior (int frameSamples, int stretchSamples);

    /// How far a tone spreads under the taper, in cycles a sample.
    double leakage() const noexcept;

    /// Only frames that reach into these parts of the stretch will be worked on.
    void choose (std::span<const SampleRange> unknowns) noexcept;
    void setSupport (Support) noexcept;

    /// Of one pass over those frames.
    Cost cost() const noexcept;

    /// The mean over this range and over frequency of log2 (power + noise): less for audio that is sparser in these
    /// frames.
    float meanLogPower (std::span<const float> samples, SampleRange, float noiseVariance) noexcept;

    /// Starts on new audio. `leanAhead`, from 0 to 1, moves weight in S from the frame before to the frame after.
    void start (std::span<const float> samples, float leanAhead) noexcept;

    /// Adds `weight` times the part of the samples that the prior puts down to white noise of this variance: each
    /// bin times noise / (S + noise). That is the gradient of the negative log density, times the noise's variance.
    /// S is learnt afresh from the samples on the way.
    void addNoisePart (std::span<const float> samples, float noiseVariance, float weight, std::span<float> sum) noexcept
    {
        addPart (samples, { noiseVariance, weight, 0.0f }, sum);
    }

    /// The same, less `weight` times the samples.
    void subtractSignalPart (std::span<const float> samples, float noiseVariance, float weight,
                             std::span<float> sum) noexcept
    {
        addPart (samples, { noiseVariance, weight, 1.0f }, sum);
    }

    /// The mean over frequency of S / (S + noise) in the last pass, near this sample.
    float meanGainAt (std::int64_t n) const noexcept;

    struct Weighting
    {
        float noiseVariance, weight, offset;
    };

private:
    void addPart (std::span<const float> samples, Weighting, std::span<float> sum) noexcept;
    bool holdsUnknown (int frame) const noexcept;
    void measurePower (std::span<const float> samples, int frame) noexcept;
    float* powerOf (int frame) noexcept;

    int hopSamples, bins, rowStride, frameCount;
    float lean = 0.0f;
    Stft stft;

    Support support;
    Buffer<float> binWeights;

    /// A row of bins for each frame: its power, and noise / (S + noise) when it was last worked on.
    Buffer<float> powers, noiseShares;
    bool hasShares = false;

    Stft::Spectrum spectrum;
    std::vector<bool> hopHasUnknown;
    int framesWithUnknowns = 0;
};
} // namespace sincere
