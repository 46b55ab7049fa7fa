#include "Engine/Output/ErrorBars.h"

#include "Engine/Dsp/VectorOps.h"

#include <cmath>
#include <utility>

namespace sincere
{
namespace
{
constexpr int mostLoneErrorsInTick = 2;
constexpr double shareMemoryMs = 300.0;

/// Keeps a standard deviation finite.
constexpr float largestOutputVariance = 1e30f;
} // namespace

ErrorBars::ErrorBars (const Timing& streamTiming, const StreamFormat& streamFormat)
    : timing (streamTiming), format (streamFormat),
      channels (format.inputChannels, { Ring<float> (timing.denoiseSamples + timing.tickSamples),
                                        Ring<float> (timing.bandSamples() / timing.tickSamples + 2) }),
      lanes (2 * format.inputChannels, timing.tickSamples),
      spread (timing, 2 * format.inputChannels, BandFilter::Weights::spread)
{
}

void ErrorBars::reset() noexcept
{
    for (auto& channel : channels)
    {
        channel.varianceDelay.clear();
        channel.tickEnergies.clear();
        channel.energyIn = channel.energyOut = 0.0;
    }
    spread.reset();
    position = 0;
}

void ErrorBars::beforeBand (int channel, std::span<const float> denoised, float residualVariance,
                            Band inputBand) noexcept
{
    const auto inBand = lanes[inBandLane (channel)], coloured = lanes[colouredLane (channel)];
    channels[channel].varianceDelay.delay (position, coloured, timing.denoiseSamples);
    channels[channel].tickEnergies[position / timing.tickSamples] = energyOf (denoised);
    std::fill (inBand.begin(), inBand.end(), residualVariance);

    if (std::count_if (coloured.begin(), coloured.end(), [] (float variance) { return variance > 0.0f; })
        > mostLoneErrorsInTick)
        return;

    const auto whiteShare = static_cast<float> (2.0 * inputBand.widthHz() / timing.sampleRateHz);
    for (std::size_t n = 0; n < inBand.size(); ++n)
        inBand[n] += whiteShare * std::exchange (coloured[n], 0.0f);
}

void ErrorBars::afterBand (const Ticks& filtered, const BandStage& stage, float gain, const Ticks& deviation) noexcept
{
    spread.process (lanes.first (2 * format.inputChannels), stage.taps());

    const auto isRadio = stage.route().direction != RadioRoute::Direction::none;
    for (int channel = 0; channel < format.inputChannels; ++channel)
    {
        const auto measuredShare = passedShare (channels[channel], filtered[channel]);
        const auto share = isRadio || stage.taps().values.empty() ? 1.0f : measuredShare;
        for (int n = 0; n < timing.tickSamples; ++n)
            deviation[channel][n] = lanes[inBandLane (channel)][n] + share * lanes[colouredLane (channel)][n];
    }
    position += timing.tickSamples;

    if (isRadio)
        combineForRadio (stage, deviation);
    const auto distinctChannels = isRadio ? 1 : format.inputChannels;
    for (int channel = distinctChannels; channel < format.outputChannels; ++channel)
        deviation.copy (distinctChannels - 1, channel);

    for (int channel = 0; channel < format.outputChannels; ++channel)
        for (auto& value : deviation[channel])
            value = std::abs (gain) * std::sqrt (std::max (0.0f, std::min (value, largestOutputVariance)));
}

float ErrorBars::passedShare (Channel& channel, std::span<const float> filtered) const noexcept
{
    const auto retained = 1.0 - timing.tickSamples * 1000.0 / (shareMemoryMs * timing.sampleRateHz);
    const auto alignedTick = position / timing.tickSamples - timing.bandSamples() / timing.tickSamples;
    channel.energyIn = retained * channel.energyIn + channel.tickEnergies[alignedTick];
    channel.energyOut = retained * channel.energyOut + energyOf (filtered);
    return channel.energyOut < channel.energyIn ? static_cast<float> (channel.energyOut / channel.energyIn) : 1.0f;
}

void ErrorBars::combineForRadio (const BandStage& stage, const Ticks& variance) const noexcept
{
    const auto& route = stage.route();
    const auto isReceiving = route.direction == RadioRoute::Direction::receive;
    const auto other = format.inputChannels > 1 && (route.iq || ! isReceiving) ? 1 : 0;
    const auto scale = isReceiving && route.scheme == Scheme::cquam ? stage.receiverVarianceGain() : 1.0f;
    for (int n = 0; n < timing.tickSamples; ++n)
        variance[0][n] = 0.5f * scale * (variance[0][n] + variance[other][n]);
}
} // namespace sincere
