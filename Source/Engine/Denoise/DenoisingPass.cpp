#include "Engine/Denoise/DenoisingPass.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
constexpr double meanPowerMs = 150.0;

/// Where the estimate keeps less than `leastGain` of a bin, moves it towards the input until it keeps that much.
SINCERE_VECTORISED void limitReduction (const FramePowers& powers, float leastGain, BinWeights& weights) noexcept
{
    const auto *y = powers.noisy.data(), *cross = powers.cross.data();
    auto *ofNoisy = weights.noisy.data(), *ofPilot = weights.pilot.data();
    const auto width = weights.noisy.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < width; ++bin)
    {
        const auto power = y[bin] + 1e-30f;
        const auto removed = power - (ofNoisy[bin] * power + ofPilot[bin] * cross[bin]);
        const auto allowed = (1.0f - leastGain) * power;
        const auto larger = removed > allowed ? removed : allowed;
        const auto kept = allowed / (larger + 1e-37f);
        ofNoisy[bin] = 1.0f - kept * (1.0f - ofNoisy[bin]);
        ofPilot[bin] *= kept;
    }
}

SINCERE_VECTORISED void applyWeights (const BinWeights& weights, const Framing::Spectrum& pilot,
                                      Framing::Spectrum& noisy) noexcept
{
    const auto *ofNoisy = weights.noisy.data(), *ofPilot = weights.pilot.data();
    const auto* z = reinterpret_cast<const float*> (pilot.data());
    auto* y = reinterpret_cast<float*> (noisy.data());
    const auto width = noisy.size(), pilotWidth = pilot.size();
#pragma omp simd
    for (std::size_t bin = 0; bin < pilotWidth; ++bin)
    {
        y[2 * bin] = ofNoisy[bin] * y[2 * bin] + ofPilot[bin] * z[2 * bin];
        y[2 * bin + 1] = ofNoisy[bin] * y[2 * bin + 1] + ofPilot[bin] * z[2 * bin + 1];
    }
#pragma omp simd
    for (std::size_t bin = pilotWidth; bin < width; ++bin)
    {
        y[2 * bin] *= ofNoisy[bin];
        y[2 * bin + 1] *= ofNoisy[bin];
    }
}

/// For each bin S N / (S + N), which is the gain times N, plus the square of what limitReduction() will put back.
SINCERE_VECTORISED void posteriorVariances (const FramePowers& powers, const BinWeights& weights,
                                            const Buffer<float>& noise, float leastGain, Buffer<float>& result) noexcept
{
#pragma omp simd
    for (std::size_t bin = 0; bin < result.size(); ++bin)
    {
        const auto power = powers.noisy[bin];
        const auto kept = weights.noisy[bin] + weights.pilot[bin] * powers.cross[bin] / (power + 1e-30f);
        const auto gain = kept < 0.0f ? 0.0f : kept > 1.0f ? 1.0f : kept;
        const auto putBack = gain < leastGain ? leastGain - gain : 0.0f;
        result[bin] = gain * noise[bin] + putBack * putBack * power;
    }
}
} // namespace

DenoisingPass::DenoisingPass (const Timing& streamTiming, FrameShape frameShape, int channelCount,
                              const PriorRegression& fitted, const DenoisingPass* earlier, bool isLastPass)
    : timing (streamTiming), shape (frameShape), regression (&fitted), pilotPass (earlier), isLast (isLastPass),
      startLag (earlier != nullptr ? earlier->latencySamples() : 0), framing (shape),
      evidence (shape.bins(), earlier != nullptr), stationary (shape.bins(), timing.sampleRateHz),
      powers (shape.bins()), weights (shape.bins()), signal (powers.noisy), scratch (signal)
{
    // The estimate must stay readable for one frame of the next pass, which is shorter, or for the spare latency.
    const Framing::Spectrum spectrum (signal.size());
    const auto keptSamples = isLast ? timing.denoiseSamples - latencySamples() : shape.size / 4;
    lanes.assign (channelCount, { .estimate = Ring<float> (shape.synthesis + keptSamples + timing.tickSamples),
                                  .noisy = spectrum,
                                  .pilot = earlier != nullptr ? spectrum : Framing::Spectrum(),
                                  .noise = signal,
                                  .belief = { Evidence::Memory (shape.bins()), signal, weights },
                                  .variances = Ring<float> ((shape.synthesis + keptSamples) / shape.hop + 3) });
}

void DenoisingPass::reset() noexcept
{
    for (auto& lane : lanes)
    {
        lane.estimate.clear();
        lane.variances.clear();
        lane.belief.memory.reset();
        lane.belief.framesSeen = 0;
    }
    choices.reset();
    glidingSamples = 0;
}

void DenoisingPass::advance (const Inputs& inputs, std::int64_t end) noexcept
{
    if (end % shape.hop != 0)
        return;

    followControls (inputs);
    const auto channelCount = static_cast<int> (lanes.size()), groupSize = choices->linked ? channelCount : 1;
    for (int first = 0; first < channelCount; first += groupSize)
        estimateFrame (inputs, first, groupSize, end);
    glidingSamples = std::max (0, glidingSamples - shape.hop);
}

float DenoisingPass::varianceAt (int channel, std::int64_t position) const noexcept
{
    // The frame whose synthesis is centred nearest.
    return lanes[channel].variances[(position + startLag + (shape.synthesis + shape.hop) / 2) / shape.hop];
}

void DenoisingPass::followControls (const Inputs& inputs) noexcept
{
    const auto& settings = inputs.model.settings;
    const Choices wanted { StatedNoise (inputs.model), settings.prior, settings.maxReductionDb,
                           inputs.model.channelsLinked };
    const auto noiseChanged = ! choices || (settings.noise != NoiseSource::off && wanted.noise != choices->noise);

    for (int channel = 0; channel < std::ssize (lanes); ++channel)
    {
        auto& lane = lanes[channel];
        const auto noise = std::span (lane.noise).first (shape.bins());
        const auto isTracked = settings.noise == NoiseSource::automatic;
        if (noiseChanged || (isTracked && lane.trackerRevision != inputs.tracker.revision (channel)))
        {
            if (isTracked)
                inputs.tracker.fillLevels (channel, noise);
            else
                statedNoiseLevels (inputs.model, channel, timing.sampleRateHz, noise);
            if (settings.noise != NoiseSource::level)
                framing.addLeakage (noise, lane.noisy);
            lane.trackerRevision = inputs.tracker.revision (channel);
        }

        if (choices && choices->linked && ! wanted.linked && channel > 0)
            lane.belief = lanes[0].belief;
    }

    if (choices == wanted)
        return;
    glidingSamples = choices ? 2 * timing.fadeSamples : 0;
    leastGain = static_cast<float> (amplitudeFromDb (-settings.maxReductionDb));
    choices = wanted;
}

void DenoisingPass::estimateFrame (const Inputs& inputs, int firstChannel, int channelCount, std::int64_t end) noexcept
{
    const auto frameEnd = end - startLag;
    const auto group = std::span (lanes).subspan (firstChannel, channelCount);
    for (int member = 0; member < channelCount; ++member)
    {
        auto& lane = group[member];
        framing.analyse (inputs.noisy[firstChannel + member], frameEnd, lane.noisy);
        if (pilotPass != nullptr)
            framing.analyse (pilotPass->estimate (firstChannel + member), frameEnd, lane.pilot);
        powers.include (lane.noisy, lane.pilot, lane.noise, 1.0f / static_cast<float> (channelCount), member == 0);
    }

    auto& belief = group.front().belief;
    weigh (inputs.model, belief, firstChannel == 0);

    if (isLast && inputs.wantsVariance)
    {
        const BinRange band (inputs.model.band, timing.sampleRateHz, shape.bins());
        const auto bandShare = static_cast<float> (2.0 * inputs.model.band.widthHz() / timing.sampleRateHz);
        for (auto& lane : group)
        {
            posteriorVariances (powers, weights, lane.noise, leastGain, scratch);
            lane.variances[end / shape.hop] = bandShare * band.meanOf (scratch);
        }
    }
    if (isLast)
        limitReduction (powers, leastGain, weights);

    if (glidingSamples > 0)
    {
        const auto share =
            std::min (1.0f, 3.0f * static_cast<float> (shape.hop) / (timing.fadeSamples + 2 * shape.hop));
        blendInto (weights.noisy, share, belief.weights.noisy);
        blendInto (weights.pilot, share, belief.weights.pilot);
    }
    else
    {
        std::swap (weights, belief.weights);
    }

    for (auto& lane : group)
    {
        applyWeights (belief.weights, lane.pilot, lane.noisy);
        framing.synthesise (lane.noisy, frameEnd, lane.estimate);
    }
}

void DenoisingPass::weigh (const Model& model, Belief& belief, bool isShown) noexcept
{
    if (pilotPass == nullptr)
    {
        const auto framesRemembered = std::max (2, timing.samplesIn (meanPowerMs) / shape.hop);
        belief.framesSeen = std::min (belief.framesSeen + 1, framesRemembered);
        blendInto (powers.noisy, 1.0f / static_cast<float> (belief.framesSeen), belief.meanPower);
    }

    if (model.settings.prior == Prior::adaptive)
    {
        evidence.gather (powers, belief.memory);
        weighAdaptively (*regression, evidence, powers, weights);
        if (isShown && pilotPass == nullptr)
            multiply (weights.noisy, belief.meanPower, signal);
    }
    else if (pilotPass == nullptr)
    {
        const auto unpadded = [this] (Buffer<float>& row) { return std::span (row).first (shape.bins()); };
        stationary.weigh (model, unpadded (belief.meanPower), unpadded (powers.noise),
                          unpadded (isShown ? signal : scratch), unpadded (weights.noisy));
    }
    else
    {
        // A stationary prior leaves shorter frames nothing to add.
        std::fill (weights.noisy.begin(), weights.noisy.end(), 0.0f);
        std::fill (weights.pilot.begin(), weights.pilot.end(), 1.0f);
    }
}
} // namespace sincere
