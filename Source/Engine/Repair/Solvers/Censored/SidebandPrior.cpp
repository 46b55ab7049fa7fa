#include "Engine/Repair/Solvers/Censored/SidebandPrior.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/VectorOps.h"

namespace sincere
{
namespace
{
/// Of the resolutions, the one nearest to this serves.
constexpr double sidebandFrameMs = 90.0;

/// Mixing down and up again costs about as much as a pass of the prior.
constexpr double sidebandCostOverRest = 5.0;

int sidebandFrameSamples (SampleRate rate, const Stretch& stretch)
{
    return std::ranges::min (stretch.frameSamples, {},
                             [&] (int samples) { return std::abs (samples - rate.samplesIn (sidebandFrameMs)); });
}
} // namespace

SidebandPrior::SidebandPrior (SampleRate sampleRate, const Stretch& stretch)
    : rate (sampleRate), middleOfBlock (stretch.pastSamples + stretch.blockSamples / 2),
      rest (sidebandFrameSamples (rate, stretch), stretch.samples()), channels { rest, rest },
      mixed (stretch.samples()), part (mixed)
{
    carriers.fill (mixed);
}

bool SidebandPrior::choose (const Assumptions& assumptions, std::int64_t stretchStart,
                            std::span<const SampleRange> unknowns) noexcept
{
    if (! assumptions.carrier)
        return false;

    // No frequency may be counted twice: neither by the channels and the rest, nor by a sideband that folds over.
    const auto carrier = *assumptions.carrier;
    cyclesPerSample = carrier.hz / rate.hz;
    firstCycles = cyclesAt (stretchStart + carrier.timelineOffset, carrier.hz, rate.hz) + carrier.phaseCycles;
    const auto room = std::min (cyclesPerSample, 0.5 - cyclesPerSample) - rest.leakage();
    const auto width = std::min (assumptions.band.widthHz() / (2.0 * rate.hz), room - rest.leakage());
    const auto guard = rest.leakage() / 3.0;
    for (auto& channel : channels)
    {
        channel.choose (unknowns);
        channel.setSupport ({ 0.0, width, 1.0f, 0.0f });
    }
    rest.choose (unknowns);
    rest.setSupport ({ cyclesPerSample - width - guard, cyclesPerSample + width + guard, 0.0f, 1.0f });
    return width > 0.0;
}

Cost SidebandPrior::cost() const noexcept
{
    return sidebandCostOverRest * rest.cost();
}

void SidebandPrior::start (std::span<const float> samples) noexcept
{
    Oscillator carrier (cyclesPerSample, firstCycles);
    for (std::size_t n = 0; n < mixed.size(); ++n)
    {
        const auto phasor = std::complex<float> (std::numbers::sqrt2 * carrier.next());
        carriers[0][n] = phasor.real();
        carriers[1][n] = phasor.imag();
    }

    rest.start (samples, 0.0f);
    for (std::size_t index = 0; index < channels.size(); ++index)
    {
        multiplyEach (samples, carriers[index], mixed);
        channels[index].start (mixed, 0.0f);
    }
}

/// The rest takes all of the sidebands for noise, so each channel's signal is taken away from that.
void SidebandPrior::addNoisePart (std::span<const float> samples, float noiseVariance, float weight,
                                  std::span<float> sum) noexcept
{
    rest.addNoisePart (samples, noiseVariance, weight, sum);
    for (std::size_t index = 0; index < channels.size(); ++index)
    {
        multiplyEach (samples, carriers[index], mixed);
        std::fill (part.begin(), part.end(), 0.0f);
        channels[index].subtractSignalPart (mixed, noiseVariance, weight, part);
        addProduct (part, carriers[index], sum);
    }
}

float SidebandPrior::meanGain() const noexcept
{
    return rest.meanGainAt (middleOfBlock) + channels[0].meanGainAt (middleOfBlock)
           + channels[1].meanGainAt (middleOfBlock);
}
} // namespace sincere
