#include "Engine/Repair/Sparse/FramePosterior.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Prior/Periodogram.h"

#include <algorithm>
#include <numeric>

namespace sincere
{
namespace
{
/// A band with fewer bins than this in a short frame gains nothing from them.
constexpr double fewestShortBins = 48.0;
} // namespace

FramePosterior::FramePosterior (int hopSamples, int hopsInSweep, double sampleRate)
    : sampleRateHz (sampleRate), longFrames (hopsInFrame * hopSamples, hopsInSweep, sampleRate),
      shortFrames (hopSamples, hopsInFrame * hopsInSweep, sampleRate), channelFrames { longFrames, longFrames },
      cosines (hopsInFrame * hopSamples), sines (cosines), wave (cosines), mixed (cosines), channelMean (cosines)
{
}

void FramePosterior::reset() noexcept
{
    for (auto* frames : { &longFrames, &shortFrames, &channelFrames[0], &channelFrames[1] })
        frames->reset();
}

float FramePosterior::add (const Frame& frame, const Model& model, float* mean) noexcept
{
    constexpr std::array taperShares { 0.04f, 0.46f, 0.46f, 0.04f };
    const auto noiseVariance =
        std::inner_product (taperShares.begin(), taperShares.end(), frame.noiseVariances.begin(), 0.0f);
    if (splitsChannels (model) && frame.support.isFull (sampleRateHz))
        return addSidebands (frame, model, noiseVariance, mean);

    const auto usesShortFrames = frame.support.widthHz() >= fewestShortBins * shortFrames.binHz();
    const auto weight = usesShortFrames ? 0.5f : 1.0f;
    if (usesShortFrames && frame.wantsShortFrames)
        for (int part = 0; part < hopsInFrame; ++part)
        {
            const auto offset = part * shortFrames.frameSamples() / hopsInFrame;
            shortFrames.shrink (hopsInFrame * frame.hopIndex + part, frame.noisy + offset,
                                frame.noiseVariances[part / 2], { frame.support }, weight, mean + offset);
        }
    return longFrames.shrink (frame.hopIndex, frame.noisy, noiseVariance, { frame.support }, weight, mean);
}

float FramePosterior::addSidebands (const Frame& frame, const Model& model, float noiseVariance, float* mean) noexcept
{
    if (const auto tunedHz = model.settings.carrierHz + model.settings.carrierFineHz; tunedHz != carrierHz)
    {
        carrierHz = tunedHz;
        Oscillator carrier (carrierHz / sampleRateHz);
        for (std::size_t n = 0; n < cosines.size(); ++n)
        {
            const auto phasor = std::complex<float> (carrier.next());
            cosines[n] = phasor.real();
            sines[n] = phasor.imag();
        }
    }

    // No frequency may be counted twice: neither by the channels and the rest, nor by a sideband that folds over.
    const auto spreadHz = FrameShrinker::spreadBins * longFrames.binHz();
    const auto roomHz = std::min (carrierHz, sampleRateHz / 2.0 - carrierHz) - spreadHz;
    const auto channelHz = std::min (model.band.widthHz() / 2.0, roomHz);
    if (channelHz <= 0.0)
        return longFrames.shrink (frame.hopIndex, frame.noisy, noiseVariance, { frame.support }, 1.0f, mean);

    const Band sidebands { carrierHz - channelHz - spreadHz, carrierHz + channelHz + spreadHz };
    auto gain =
        longFrames.shrink (frame.hopIndex, frame.noisy, noiseVariance, { frame.support, sidebands }, 1.0f, mean);

    auto cycles = cyclesAt (frame.timelinePosition, carrierHz, sampleRateHz) + model.settings.phaseDegrees / 360.0;
    for (auto& frames : channelFrames)
    {
        // With an amplitude of root 2, mixing keeps the noise's variance, and mixing back undoes it.
        const auto start = std::complex<float> (std::numbers::sqrt2 * phasorAt (cycles));
        for (std::size_t n = 0; n < wave.size(); ++n)
            wave[n] = start.real() * cosines[n] - start.imag() * sines[n];
        multiplyEach ({ frame.noisy, wave.size() }, wave, mixed);

        std::fill (channelMean.begin(), channelMean.end(), 0.0f);
        gain += frames.shrink (frame.hopIndex, mixed.data(), noiseVariance, { { 0.0, channelHz } }, 1.0f,
                               channelMean.data());
        addProduct (channelMean, wave, { mean, wave.size() });
        cycles -= 0.25;
    }
    return gain;
}
} // namespace sincere
