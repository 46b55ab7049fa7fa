#include "Engine/Voice/VoicePass.h"

#include "Engine/Denoise/StationaryPriors.h"
#include "Engine/Dsp/Decibels.h"
#include "Engine/Voice/Arrays.h"

namespace sincere
{
namespace
{
/// As in training. A hop is a whole number of ticks, which stretches the network's view of frequency by less than
/// voices differ.
constexpr double voiceLongHopMs = 16.0, voiceShortHopMs = 2.0;

constexpr double meanHeightMs = 100.0;

/// The rectangles of a long frame that lie below 80 Hz. A short frame has half as many, rounded up.
constexpr int longBassRectangles = 3;

/// The air follows the top eighth of the modelled rectangles, from 5.25 kHz.
constexpr int airGuideDivisor = 8;

/// The heights are themselves estimates, so S N / (S + N) understates the error. With this factor the 95% intervals
/// cover 95% of the samples on held-out speakers and noises.
constexpr float voiceVarianceCalibration = 1.4f;

constexpr float silentLevel = 1e-30f;

int wholeTicksNear (const Timing& timing, double milliseconds) noexcept
{
    return (timing.samplesIn (milliseconds) + timing.tickSamples / 2) / timing.tickSamples * timing.tickSamples;
}

FrameShape longVoiceShape (const Timing& timing) noexcept
{
    const auto hop = wholeTicksNear (timing, voiceLongHopMs);
    return { 2 * hop, 2 * hop, hop };
}

FrameShape shortVoiceShape (const Timing& timing) noexcept
{
    return { longVoiceShape (timing).hop, timing.denoiseSamples + timing.tickSamples,
             wholeTicksNear (timing, voiceShortHopMs) };
}
} // namespace

VoicePass::VoicePass (const Timing& streamTiming, int channelCount)
    : timing (streamTiming), longShape (longVoiceShape (timing)),
      shape (timing.window == Window::live ? shortVoiceShape (timing) : longShape),
      lagSamples (timing.window == Window::live ? 0
                                                : VoiceNetwork::framesAhead (timing.window) * shape.hop
                                                      + (VoiceNetwork::stepsPerFrame + 1) * timing.tickSamples),
      longStft (longShape), stft (shape), rectangles (voice::rectangles * shape.size / longShape.size, shape.bins()),
      longSpectrum (Rectangles (voice::rectangles, longShape.bins()).paddedBins()), jointShares (rectangles.size()),
      gains (jointShares), scratch (jointShares), perBin (rectangles.paddedBins()), signal (perBin)
{
    const auto keptSamples = timing.denoiseSamples + shape.hop + timing.tickSamples;
    const QuietRoom room (1000.0 * shape.hop / timing.sampleRateHz,
                          (longBassRectangles * shape.size + longShape.size - 1) / longShape.size);
    lanes.assign (channelCount, { .network = VoiceNetwork (timing.window),
                                  .room = room,
                                  .spectrum = Stft::Spectrum (perBin.size()),
                                  .levels = gains,
                                  .shares = gains,
                                  .meanSignal = gains,
                                  .meanNoise = gains,
                                  .noise = perBin,
                                  .estimate = Ring<float> (keptSamples),
                                  .variances = Ring<float> (keptSamples / shape.hop + 2) });
}

void VoicePass::reset() noexcept
{
    for (auto& lane : lanes)
    {
        lane.network.reset();
        lane.room.reset();
        for (auto* row : { &lane.meanSignal, &lane.meanNoise, &lane.noise })
            writableArray (*row).setZero();
        lane.estimate.clear();
        lane.variances.clear();
    }
    writableArray (signal).setZero();
    longFramesEncoded = 0;
    controls.reset();
}

void VoicePass::advance (const Inputs& inputs, std::int64_t end) noexcept
{
    const auto step = static_cast<int> (end % longShape.hop) / timing.tickSamples;
    if (step == 0)
        encodeLongFrame (inputs, end);
    else if (step <= VoiceNetwork::stepsPerFrame && longFramesEncoded > 0)
        for (auto& lane : lanes)
            lane.network.runStep (step - 1);

    const auto isReady = timing.window == Window::live || longFramesEncoded > VoiceNetwork::framesAhead (timing.window);
    if (isReady && (end - lagSamples) % shape.hop == 0)
        filterFrame (inputs, end - lagSamples);
}

float VoicePass::varianceAt (int channel, std::int64_t position) const noexcept
{
    // The frame whose synthesis is centred nearest.
    return lanes[channel].variances[(position + (shape.synthesis + shape.hop) / 2) / shape.hop];
}

void VoicePass::encodeLongFrame (const Inputs& inputs, std::int64_t end) noexcept
{
    longFramesEncoded = std::min (longFramesEncoded, VoiceNetwork::framesAhead (timing.window)) + 1;
    for (std::size_t channel = 0; channel < lanes.size(); ++channel)
    {
        auto& lane = lanes[channel];
        longStft.analyse (inputs.noisy[channel], end, longSpectrum);
        lane.network.encode (longSpectrum);
        rectangles.spread (lane.meanNoise, lane.noise);
    }
    rectangles.spread (lanes.front().meanSignal, signal);
}

void VoicePass::filterFrame (const Inputs& inputs, std::int64_t frameEnd) noexcept
{
    for (std::size_t channel = 0; channel < lanes.size(); ++channel)
    {
        stft.analyse (inputs.noisy[channel], frameEnd, lanes[channel].spectrum);
        findHeights (lanes[channel]);
    }
    findJointShares();

    const auto [leastGain, linkShare] = followControls (inputs);
    for (auto& lane : lanes)
    {
        // The voice, plus the rest turned down: so what is left keeps its own sound.
        const auto own = readOnlyArray (lane.shares);
        writableArray (gains) =
            leastGain + (1.0f - leastGain) * ((1.0f - linkShare) * own + linkShare * readOnlyArray (jointShares));
        if (inputs.wantsVariance)
            lane.variances[frameEnd / shape.hop] = varianceOf (lane, inputs.model);

        rectangles.spread (gains, perBin);
        for (int bin = 0; bin < shape.bins(); ++bin)
            lane.spectrum[bin] *= perBin[bin];
        stft.synthesise (lane.spectrum, frameEnd, lane.estimate);
    }
}

VoicePass::Glided VoicePass::followControls (const Inputs& inputs) noexcept
{
    const Glided wanted { static_cast<float> (amplitudeFromDb (-inputs.model.settings.maxReductionDb)),
                          inputs.isLinked ? 1.0f : 0.0f };
    const auto last = controls.value_or (wanted);
    const auto stride = static_cast<float> (shape.hop) / static_cast<float> (timing.fadeSamples);
    const auto towards = [stride] (float from, float to) { return std::clamp (to, from - stride, from + stride); };
    return controls.emplace (
        Glided { towards (last.leastGain, wanted.leastGain), towards (last.linkShare, wanted.linkShare) });
}

void VoicePass::findHeights (Lane& lane) noexcept
{
    const auto modelled = rectangles.modelled(), guides = modelled / airGuideDivisor;
    rectangles.pool (lane.spectrum, lane.levels);
    lane.network.findShares (std::span (lane.levels).first (modelled), std::span (lane.shares).first (modelled));
    lane.room.correct (std::span (lane.levels).first (modelled), std::span (lane.shares).first (modelled));

    // The air holds voice when the top of the network's range does, unless it has been just as loud without.
    const auto levels = readOnlyArray (lane.levels);
    auto shares = writableArray (lane.shares), meanNoise = writableArray (lane.meanNoise);
    const auto guideLevels = levels.segment (modelled - guides, guides);
    const auto guide =
        (guideLevels * shares.segment (modelled - guides, guides)).sum() / (guideLevels.sum() + silentLevel);
    const auto rate = static_cast<float> (shape.hop) / static_cast<float> (timing.samplesIn (meanHeightMs));
    const auto riseRate = rate * std::pow (1.0f - guide, 4.0f);
    for (auto air = modelled; air < rectangles.size(); ++air)
    {
        meanNoise[air] += (levels[air] < meanNoise[air] ? rate : riseRate) * (levels[air] - meanNoise[air]);
        shares[air] = std::clamp (1.0f - meanNoise[air] / (levels[air] + silentLevel), 0.0f, guide);
    }

    meanNoise.head (modelled) += rate * ((1.0f - shares) * levels - meanNoise).head (modelled);
    writableArray (lane.meanSignal) += rate * (shares * levels - readOnlyArray (lane.meanSignal));
}

void VoicePass::findJointShares() noexcept
{
    auto voiceSum = writableArray (jointShares), levelSum = writableArray (scratch);
    voiceSum.setZero();
    levelSum.setConstant (silentLevel);
    for (const auto& lane : lanes)
    {
        voiceSum += readOnlyArray (lane.shares) * readOnlyArray (lane.levels);
        levelSum += readOnlyArray (lane.levels);
    }
    voiceSum /= levelSum;
}

float VoicePass::varianceOf (const Lane& lane, const Model& model) noexcept
{
    // S N / (S + N), plus the square of whatever the gains leave in or take out beyond the posterior mean.
    const auto shares = readOnlyArray (lane.shares);
    writableArray (scratch) =
        readOnlyArray (lane.levels)
        * (voiceVarianceCalibration * shares * (1.0f - shares) + (readOnlyArray (gains) - shares).square());
    rectangles.spread (scratch, perBin);

    const auto bandShare = static_cast<float> (2.0 * model.band.widthHz() / timing.sampleRateHz);
    return bandShare * BinRange (model.band, timing.sampleRateHz, shape.bins()).meanOf (perBin);
}
} // namespace sincere
