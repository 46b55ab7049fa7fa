#include "Engine/Denoise/StereoLink.h"

#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
/// Frames last from half of this up to all of it, to resolve a voice's partials. Every other one is enough.
constexpr double longestLinkFrameMs = 65.0, linkMemoryMs = 700.0;

/// Noise reaches 8 times its mean in one bin of 3000. What lies 50 dB under a frame's mean does not count either.
constexpr float clearRatio = 8.0f, faintestShare = 1e-5f;

/// A bin's ripple is its height over those two bins away, in doublings. The limit keeps one partial from deciding.
constexpr int rippleReach = 2;
constexpr float largestRipple = 2.0f;

/// The ripple's energy in about half a partial, under which a frame is a pause, and in the four partials by which
/// two sources can agree by chance.
constexpr float pauseRipple = 8.0f, chanceRipple = 60.0f;

/// A source 25 dB weaker in one channel is crosstalk there.
constexpr float crosstalkRatio = 300.0f;

/// The ripples' correlation, and the share by which common gains raise a channel's error. Each has a gap between its
/// thresholds, so that the decision does not flutter.
constexpr float correlationToLink = 0.3f, correlationToPart = 0.18f, lossToLink = 0.12f, lossToPart = 0.2f;

/// Returns the ripple's energy.
constexpr Vectorised findRipple = [] (const float* power, const float* noise, float* height, float* ripple,
                                      int bins) noexcept -> float
{
    float total = 0.0f, energy = 0.0f;
#pragma omp simd reduction(+ : total)
    for (int bin = 0; bin < bins; ++bin)
        total += power[bin];

    const auto faintest = faintestShare * total / static_cast<float> (bins) + 1e-30f;
#pragma omp simd
    for (int bin = 0; bin < bins; ++bin)
    {
        const auto ratio = power[bin] / (clearRatio * noise[bin] + faintest);
        height[bin] = roughLog2 (ratio > 1.0f ? ratio : 1.0f);
    }
#pragma omp simd reduction(+ : energy)
    for (int bin = rippleReach; bin < bins - rippleReach; ++bin)
    {
        const auto rise = height[bin] - 0.5f * (height[bin - rippleReach] + height[bin + rippleReach]);
        ripple[bin] = rise > largestRipple ? largestRipple : rise < -largestRipple ? -largestRipple : rise;
        energy += ripple[bin] * ripple[bin];
    }
    return energy;
};

constexpr Vectorised sharedRippleOf = [] (const float* leftRipple, const float* rightRipple, const float* leftPower,
                                          const float* rightPower, int bins) noexcept -> float
{
    float sum = 0.0f;
#pragma omp simd reduction(+ : sum)
    for (int bin = 0; bin < bins; ++bin)
    {
        const auto left = leftPower[bin], right = rightPower[bin], product = leftRipple[bin] * rightRipple[bin];
        sum += (left > right ? left : right) < crosstalkRatio * (left > right ? right : left) ? product : 0.0f;
    }
    return sum;
};

/// In the bins that are clear in one channel: the error under its own Wiener gain, and what the pair's gain would add.
constexpr Vectorised errorsOfSharing = [] (const float* power, const float* noise, const float* otherPower,
                                           const float* otherNoise, int bins) noexcept -> std::pair<float, float>
{
    float own = 0.0f, added = 0.0f;
#pragma omp simd reduction(+ : own, added)
    for (int bin = 0; bin < bins; ++bin)
    {
        const auto y = power[bin] + 1e-30f, n = noise[bin], isClear = y > clearRatio * n ? 1.0f : 0.0f;
        const auto removedByPair = (n + otherNoise[bin]) / (y + otherPower[bin]);
        const auto excess = (removedByPair < 1.0f ? removedByPair : 1.0f) - isClear * n / y;
        own += isClear * n;
        added += excess > 0.0f ? isClear * excess * excess * y : 0.0f;
    }
    return { own, added };
};
} // namespace

StereoLink::StereoLink (const Timing& timing)
    : tick (timing.tickSamples),
      periodogram (static_cast<int> (std::bit_floor (static_cast<unsigned> (timing.samplesIn (longestLinkFrameMs))))),
      retainedPerFrame (std::exp (-2.0f * periodogram.size() / static_cast<float> (timing.samplesIn (linkMemoryMs)))),
      taper (hannTaper (periodogram.size())), frame (taper.size())
{
    const Buffer<float> row (periodogram.bins());
    channels.fill ({ row, row, row, row });
}

void StereoLink::reset() noexcept
{
    for (auto& channel : channels)
        channel.rippleEnergy = channel.ownError = channel.addedError = 0.0f;
    sharedRipple = 0.0f;
    linked = false;
}

void StereoLink::advance (std::span<const Ring<float>, 2> inputs, const std::array<FramePowers::Noise, 2>& noises,
                          std::int64_t end) noexcept
{
    // Some ticks after the hop, so that it does not fall in the same block as the denoiser's and the tracker's frames.
    if ((end - 3 * tick) % (2 * periodogram.size()) != periodogram.size())
        return;

    const auto bins = periodogram.bins();
    std::array<float, 2> energies {};
    for (std::size_t side = 0; side < 2; ++side)
    {
        auto& channel = channels[side];
        measure (channel, inputs[side], noises[side], end);
        energies[side] =
            findRipple (channel.power.data(), channel.noise.data(), channel.height.data(), channel.ripple.data(), bins);
    }
    if (energies[0] + energies[1] < pauseRipple)
        return;

    const auto remember = [this] (float& sum, float value) { sum = retainedPerFrame * sum + value; };
    for (std::size_t side = 0; side < 2; ++side)
    {
        auto &channel = channels[side], &other = channels[1 - side];
        const auto [own, added] =
            errorsOfSharing (channel.power.data(), channel.noise.data(), other.power.data(), other.noise.data(), bins);
        remember (channel.rippleEnergy, energies[side]);
        remember (channel.ownError, own);
        remember (channel.addedError, added);
    }
    const auto& [left, right] = channels;
    remember (sharedRipple,
              sharedRippleOf (left.ripple.data(), right.ripple.data(), left.power.data(), right.power.data(), bins));
    decide();
}

void StereoLink::measure (Channel& channel, const Ring<float>& input, FramePowers::Noise noise,
                          std::int64_t end) noexcept
{
    input.read (end - periodogram.size(), frame);
    periodogram.measure (frame, taper, channel.power);

    const auto stride = static_cast<float> (noise.levels.size() - 1) / static_cast<float> (periodogram.bins() - 1);
    for (int bin = 0; bin < std::ssize (channel.noise); ++bin)
        channel.noise[bin] = noise.gain * noise.levels[static_cast<int> (stride * static_cast<float> (bin))];
}

void StereoLink::decide() noexcept
{
    const auto& [left, right] = channels;
    const auto correlation = sharedRipple / (std::sqrt (left.rippleEnergy * right.rippleEnergy) + chanceRipple);
    const auto canShare = [this] (const Channel& channel)
    { return channel.addedError <= (linked ? lossToPart : lossToLink) * channel.ownError; };
    linked = correlation > (linked ? correlationToPart : correlationToLink) && canShare (left) && canShare (right);
}
} // namespace sincere
