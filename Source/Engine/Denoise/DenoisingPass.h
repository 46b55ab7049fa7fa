#pragma once

#include "Engine/Denoise/AdaptivePrior.h"
#include "Engine/Denoise/BinGroups.h"
#include "Engine/Denoise/Extrapolator.h"
#include "Engine/Denoise/NoiseTracker.h"
#include "Engine/Denoise/StationaryPriors.h"
#include "Engine/Prior/NoiseLevels.h"
#include "Engine/SolvedNoise.h"

namespace sincere
{
/// The posterior mean of every channel at one frame length. A pass after the first takes the one before it as its
/// prior mean, so that long frames find the partials and short ones keep the attacks.
/// Positions are those of the input: nothing here is delayed, only late.
class DenoisingPass
{
public:
    struct Inputs
    {
        std::span<const Ring<float>> noisy;
        const Model& model;
        const NoiseTracker& tracker;
        bool wantsVariance = false;

        /// For each channel by the number of the tick, or none.
        std::span<const Ring<SolvedNoise>> solvedNoises {};

        /// Whether all channels get the same gains.
        bool isLinked = false;
    };

    /// Without an earlier pass it is the first. Both references must outlive it.
    DenoisingPass (const Timing&, FrameShape, int channelCount, const PriorRegression&, const DenoisingPass* earlier,
                   bool isLastPass);

    void reset() noexcept;

    /// How far the finished estimate trails the input, earlier passes included.
    int latencySamples() const noexcept { return startLag + shape.synthesis - timing.tickSamples; }

    /// Once a tick, after the earlier pass, with `end` just past the newest input.
    void advance (const Inputs&, std::int64_t end) noexcept;

    const Ring<float>& estimate (int channel) const noexcept { return lanes[channel].estimate; }

    /// The last pass's posterior variance inside the band, around a position that it has just finished.
    float varianceAt (int channel, std::int64_t position) const noexcept;

    /// The first pass's spectral levels, the signal's on the first channel, from 0 Hz to the Nyquist frequency.
    std::span<const float> signalLevels() const noexcept { return std::span (signal).first (shape.bins()); }
    std::span<const float> noiseLevels (int channel) const noexcept
    {
        return std::span (lanes[channel].noise).first (shape.bins());
    }

private:
    /// Linked channels use the first one's.
    struct Belief
    {
        Evidence::Memory memory;
        Buffer<float> meanPower;
        BinWeights weights;
        int framesSeen = 0;
    };

    struct Lane
    {
        Ring<float> estimate;
        Stft::Spectrum noisy, pilot;
        std::optional<Extrapolator> extrapolator;
        Buffer<float> noise;
        int trackerRevision = 0;
        Belief belief;

        /// By the number of the frame.
        Ring<float> variances;
    };

    /// The controls whose change must not be heard as a step.
    struct Choices
    {
        StatedNoise noise;
        Prior prior = Prior::adaptive;
        double maxReductionDb = 0.0;
        bool linked = false;

        bool operator== (const Choices&) const = default;
    };

    void followControls (const Inputs&) noexcept;
    void estimateFrame (const Inputs&, int firstChannel, int channelCount, std::int64_t end) noexcept;
    static void shareTurns (std::span<Lane> linked) noexcept;
    float standInGainOf (const Inputs&, int channel, std::int64_t frameEnd) const noexcept;
    void weigh (const Model&, Belief&, bool isShown) noexcept;
    void noteVariances (const Model&, std::span<Lane> linked, std::int64_t end) noexcept;
    void glideTowardsWeights (Belief&) noexcept;

    Timing timing;
    FrameShape shape;
    const PriorRegression* regression;
    const DenoisingPass* pilotPass;
    bool isLast;
    int startLag;

    Stft stft;
    BinGroups groups;
    Evidence evidence;
    StationaryPriors stationary;
    FramePowers powers, groupPowers;
    BinWeights weights, groupWeights;
    Buffer<float> signal, scratch;
    std::vector<Lane> lanes;

    std::optional<Choices> choices;
    float leastGain = 0.0f;
    int glidingSamples = 0;
};
} // namespace sincere
