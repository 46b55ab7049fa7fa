#include "Engine/Denoise/DenoisingPass.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"

namespace sincere
{
namespace
{
constexpr double meanPowerMs = 150.0;

/// The gain times N overstates the error of a cascade, which averages several estimates. With this
/// factor the 95% intervals cover 95% of real music and speech.
constexpr float cascadeCalibration = 0.9f;
} // namespace

DenoisingPass::DenoisingPass (const Timing& streamTiming, FrameShape frameShape, int channelCount,
                              const PriorRegression& fitted, const DenoisingPass* earlier, bool isLastPass)
    : timing (streamTiming), shape (frameShape), regression (&fitted), pilotPass (earlier), isLast (isLastPass),
      startLag (earlier != nullptr ? earlier->latencySamples() : 0), stft (shape),
      groups (shape.bins(), timing.sampleRateHz), evidence (groups), stationary (shape.bins(), timing.sampleRateHz),
      powers (shape.bins()), groupPowers (groups.count()), weights (shape.bins()), groupWeights (groups.count()),
      signal (powers.noisy), scratch (signal)
{
    // The estimate must stay readable for one frame of the next pass, which is shorter, or for the spare latency.
    const Stft::Spectrum spectrum (signal.size());
    const auto keptSamples = isLast ? timing.denoiseSamples - latencySamples() : shape.size / 4;
    lanes.assign (channelCount,
                  { .estimate = Ring<float> (shape.synthesis + keptSamples + timing.tickSamples),
                    .noisy = spectrum,
                    .pilot = spectrum,
                    .extrapolator = earlier == nullptr ? std::optional (Extrapolator (shape)) : std::nullopt,
                    .noise = signal,
                    .belief = { Evidence::Memory (groups.count()), signal, weights },
                    .variances = Ring<float> ((shape.synthesis + keptSamples) / shape.hop + 3) });
}

void DenoisingPass::reset() noexcept
{
    for (auto& lane : lanes)
    {
        lane.estimate.clear();
        lane.variances.clear();
        if (lane.extrapolator)
            lane.extrapolator->reset();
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
    const auto channelCount = static_cast<int> (lanes.size()), linkedCount = choices->linked ? channelCount : 1;
    for (int first = 0; first < channelCount; first += linkedCount)
        estimateFrame (inputs, first, linkedCount, end);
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
    const Choices wanted { StatedNoise (inputs.model), settings.prior, settings.maxReductionDb, inputs.isLinked };
    const auto isFadingOut = settings.noise == NoiseSource::off || settings.noise == NoiseSource::voice;
    const auto noiseChanged = ! choices || (! isFadingOut && wanted.noise != choices->noise);

    for (int channel = 0; channel < std::ssize (lanes); ++channel)
    {
        auto& lane = lanes[channel];
        const auto noise = std::span (lane.noise).first (shape.bins());
        const auto isTracked = settings.noise == NoiseSource::automatic;
        if (noiseChanged || (isTracked && lane.trackerRevision != inputs.tracker.revision (channel)))
        {
            // Ratios to a noise that was still unknown would linger as evidence of signal.
            if (noise[noise.size() / 2] == 0.0f)
                lane.belief.memory.reset();

            if (isTracked)
                inputs.tracker.fillLevels (channel, noise);
            else
                statedNoiseLevels (inputs.model, channel, timing.sampleRateHz, noise);
            if (settings.noise != NoiseSource::level)
                stft.addLeakage (noise, lane.noisy);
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
    const auto linked = std::span (lanes).subspan (firstChannel, channelCount);
    const auto share = 1.0f / static_cast<float> (channelCount);
    auto meanStandInGain = 0.0f;
    for (int member = 0; member < channelCount; ++member)
    {
        auto& lane = linked[member];
        stft.analyse (inputs.noisy[firstChannel + member], frameEnd, lane.noisy);
        if (lane.extrapolator)
            lane.extrapolator->extrapolate (lane.noisy, lane.pilot);
        else
            stft.analyse (pilotPass->estimate (firstChannel + member), frameEnd, lane.pilot);

        const auto standInGain = standInGainOf (inputs, firstChannel + member, frameEnd);
        powers.include (lane.noisy, lane.pilot, { lane.noise, standInGain }, share, member == 0);
        meanStandInGain += share * standInGain;
    }

    if (pilotPass == nullptr)
        shareTurns (linked);

    auto& belief = linked.front().belief;
    weigh (inputs.model, belief, firstChannel == 0);

    if (isLast && inputs.wantsVariance)
        noteVariances (inputs.model, linked, end);
    if (isLast && choices->prior == Prior::adaptive)
        dropChancePeaks (powers, leastGain, weights);
    if (isLast)
        limitReduction (powers, leastGain / meanStandInGain, weights);
    glideTowardsWeights (belief);

    for (auto& lane : linked)
    {
        applyWeights (belief.weights, lane.pilot, lane.noisy);
        stft.synthesise (lane.noisy, frameEnd, lane.estimate);
    }
}

void DenoisingPass::shareTurns (std::span<Lane> linked) noexcept
{
    const auto mean = linked.front().extrapolator->turns();
    for (std::size_t member = 1; member < linked.size(); ++member)
        blendInto (linked[member].extrapolator->turns(), 1.0f / static_cast<float> (member + 1), mean);
    for (auto& lane : linked.subspan (1))
        std::ranges::copy (mean, lane.extrapolator->turns().begin());
}

float DenoisingPass::standInGainOf (const Inputs& inputs, int channel, std::int64_t frameEnd) const noexcept
{
    if (inputs.solvedNoises.empty())
        return 1.0f;

    const auto ticks = shape.size / timing.tickSamples;
    const auto endTick = frameEnd / timing.tickSamples;
    auto sum = 0.0f;
    for (auto tick = endTick - ticks; tick < endTick; ++tick)
        sum += inputs.solvedNoises[channel][tick].standInGain;
    return sum / static_cast<float> (ticks);
}

void DenoisingPass::noteVariances (const Model& model, std::span<Lane> linked, std::int64_t end) noexcept
{
    const BinRange band (model.band, timing.sampleRateHz, shape.bins());
    const auto calibration = pilotPass != nullptr && choices->prior == Prior::adaptive ? cascadeCalibration : 1.0f;
    const auto bandShare = static_cast<float> (2.0 * model.band.widthHz() / timing.sampleRateHz);
    for (auto& lane : linked)
    {
        posteriorVariances (powers, weights, lane.noise, leastGain, scratch);
        lane.variances[end / shape.hop] = calibration * bandShare * band.meanOf (scratch);
    }
}

void DenoisingPass::glideTowardsWeights (Belief& belief) noexcept
{
    if (glidingSamples == 0)
    {
        std::swap (weights, belief.weights);
        return;
    }

    // A time constant of a third of a fade leaves 0.3% of the step after two.
    const auto share =
        1.0f - std::exp (-3.0f * static_cast<float> (shape.hop) / static_cast<float> (timing.fadeSamples));
    blendInto (weights.noisy, share, belief.weights.noisy);
    blendInto (weights.pilot, share, belief.weights.pilot);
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
        groups.pool (powers, groupPowers);
        evidence.gather (groupPowers, belief.memory);
        weighAdaptively (*regression, evidence, groupPowers, groupWeights);
        groups.spread (groupWeights, weights);
        if (isShown && pilotPass == nullptr)
            multiplyEach (weights.noisy, belief.meanPower, signal);
    }
    else if (pilotPass == nullptr)
    {
        const auto unpadded = [this] (Buffer<float>& row) { return std::span (row).first (shape.bins()); };
        stationary.weigh (model, unpadded (belief.meanPower), unpadded (powers.noise),
                          unpadded (isShown ? signal : scratch), unpadded (weights.noisy));
        std::fill (weights.pilot.begin(), weights.pilot.end(), 0.0f);
    }
    else
    {
        // A stationary prior leaves shorter frames nothing to add.
        std::fill (weights.noisy.begin(), weights.noisy.end(), 0.0f);
        std::fill (weights.pilot.begin(), weights.pilot.end(), 1.0f);
    }
}
} // namespace sincere
