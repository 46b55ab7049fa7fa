#include "Bounce/Surveys/LoudnessMeter.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/FlushDenormals.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Timing.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

namespace sincere
{
namespace
{
/// The analogue prototypes that give the standard's K-weighting at 48 kHz.
constexpr double shelfHz = 1681.97445, shelfQ = 0.707175237, shelfGainDb = 3.99984385, shelfMidGainDb = 1.99858908;
constexpr double rumbleHz = 38.1354709, rumbleQ = 0.500327037;

constexpr double lufsOfUnitPower = -0.691, absoluteGateLufs = -70.0, surroundWeight = 1.41;

/// Windows are counted in steps of 100 ms.
constexpr double stepsPerSecond = 10.0;
constexpr std::size_t momentarySteps = 4, shortTermSteps = 30, shortTermHopSteps = 10;
constexpr double integratedGateDb = -10.0, rangeGateDb = -20.0, rangeFromQuantile = 0.1, rangeToQuantile = 0.95;

/// By the bits of a WAV channel mask.
double weightOfSpeaker (std::uint32_t speaker, std::uint32_t mask)
{
    constexpr std::uint32_t lowFrequency = 0x8, backPair = 0x30, sidePair = 0x600;
    const auto surroundPair = (mask & sidePair) != 0 ? sidePair : backPair;
    return speaker == lowFrequency ? 0.0 : (speaker & surroundPair) != 0 ? surroundWeight : 1.0;
}

double meanPowerOf (std::span<const double> powers)
{
    return std::reduce (powers.begin(), powers.end()) / static_cast<double> (powers.size());
}
} // namespace

inline double LoudnessMeter::Biquad::next (double x) noexcept
{
    // The last output comes last, as the next must wait for it.
    const auto y = b0 * x + b1 * x1 + b2 * x2 - a2 * y2 - a1 * y1;
    x2 = std::exchange (x1, x);
    y2 = std::exchange (y1, y);
    return y;
}

double LoudnessMeter::Channel::energyOf (const float* samples, int count) noexcept
{
    return runVectorised (
        [this, samples, count]() noexcept
        {
            auto first = shelf, second = highPass;
            auto energy = 0.0;
            for (int n = 0; n < count; ++n)
            {
                const auto weighted = second.next (first.next (samples[n]));
                energy += weighted * weighted;
            }
            shelf = first;
            highPass = second;
            return weight * energy;
        });
}

LoudnessMeter::LoudnessMeter (const AudioInfo& info)
    : stepFrames (std::max (1, static_cast<int> (std::lround (info.sampleRateHz / stepsPerSecond))))
{
    // The shelf does not fit below a lower rate's Nyquist frequency.
    if (info.sampleRateHz < minimumSampleRateHz)
        return;

    // The bilinear transform of (high s^2 + mid s / q + low) / (s^2 + s / q + 1).
    const auto design = [&] (double hz, double q, double high, double mid, double low)
    {
        const auto k = std::tan (std::numbers::pi * hz / info.sampleRateHz), a0 = 1.0 + k / q + k * k;
        return Biquad { (high + mid * k / q + low * k * k) / a0, 2.0 * (low * k * k - high) / a0,
                        (high - mid * k / q + low * k * k) / a0, 2.0 * (k * k - 1.0) / a0, (1.0 - k / q + k * k) / a0 };
    };
    const auto shelf = design (shelfHz, shelfQ, amplitudeFromDb (shelfGainDb), amplitudeFromDb (shelfMidGainDb), 1.0);

    // The standard leaves this one's numerator unscaled.
    const auto poles = design (rumbleHz, rumbleQ, 1.0, 0.0, 0.0);
    const Biquad highPass { 1.0, -2.0, 1.0, poles.a1, poles.a2 };

    // Six channels that are not named are taken for 5.1, and any others count alike.
    constexpr std::uint32_t fivePointOne = 0x3f;
    const auto mask =
        info.metadata.speakers.mask.value_or (info.channels == std::popcount (fivePointOne) ? fivePointOne : 0);
    for (auto unassigned = mask; std::ssize (channels) < info.channels; unassigned &= unassigned - 1)
        channels.push_back ({ shelf, highPass, weightOfSpeaker (unassigned & (~unassigned + 1), mask) });
}

void LoudnessMeter::add (const float* const* planes, int frames)
{
    const FlushDenormals flushDenormals;
    for (int done = 0; done < frames && ! channels.empty();)
    {
        const auto count = std::min (frames - done, stepFrames - framesInStep);
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            energyInStep += channels[channel].energyOf (planes[channel] + done, count);
        done += count;
        framesInStep = (framesInStep + count) % stepFrames;
        if (framesInStep == 0)
            stepPowers.push_back (std::exchange (energyInStep, 0.0) / stepFrames);
    }
}

std::vector<double> LoudnessMeter::gatedPowers (std::size_t windowSteps, std::size_t hopSteps,
                                                double relativeGateDb) const
{
    std::vector<double> powers;
    for (std::size_t start = 0; start + windowSteps <= stepPowers.size(); start += hopSteps)
        powers.push_back (meanPowerOf (std::span (stepPowers).subspan (start, windowSteps)));

    const auto gateAt = [&] (double least) { std::erase_if (powers, [=] (double power) { return power < least; }); };
    gateAt (powerFromDb (absoluteGateLufs - lufsOfUnitPower));
    if (! powers.empty())
        gateAt (powerFromDb (relativeGateDb) * meanPowerOf (powers));
    return powers;
}

std::optional<double> LoudnessMeter::integratedLufs() const
{
    const auto powers = gatedPowers (momentarySteps, 1, integratedGateDb);
    return powers.empty() ? std::nullopt : std::optional (lufsOfUnitPower + dbFromPower (meanPowerOf (powers)));
}

std::optional<double> LoudnessMeter::rangeLu() const
{
    auto powers = gatedPowers (shortTermSteps, shortTermHopSteps, rangeGateDb);
    if (powers.empty())
        return std::nullopt;

    std::ranges::sort (powers);
    const auto quantile = [&] (double share)
    { return powers[std::lround (share * static_cast<double> (powers.size() - 1))]; };
    return dbFromPower (quantile (rangeToQuantile) / quantile (rangeFromQuantile));
}
} // namespace sincere
