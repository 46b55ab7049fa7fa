#include "Editor/Display/Analyser.h"

#include "Engine/Dsp/VectorOps.h"
#include "Engine/Prior/Tapers.h"
#include "Plots/Spectrum.h"

#include <cmath>
#include <utility>

namespace sincere
{
Analyser::Analyser (double sampleRate, int channels)
    : sampleRateHz (sampleRate), periodogram (plot::spectrumFrameSamples (sampleRate)),
      taper (hannTaper (periodogram.size())), frame (taper.size()), levelScale (1.0f / energyOf (taper)),
      recent (channels, Ring<float> (periodogram.size()))
{
    frames.fill (std::vector<float> (periodogram.bins()));
}

void Analyser::add (const DisplayAudio::Channels& audio, int samples)
{
    for (std::size_t channel = 0; channel < recent.size(); ++channel)
        for (int index = 0; index < samples; ++index)
            recent[channel][position + index] = std::isfinite (audio[channel][index]) ? audio[channel][index] : 0.0f;
    position += samples;
}

void Analyser::measure (Source source)
{
    const auto isIq = source == Source::iq || source == Source::swappedIq;
    if (std::exchange (twoSided, isIq) != isIq)
        frames.fill (std::vector<float> (isIq ? 2 * periodogram.bins() - 1 : periodogram.bins()));

    std::rotate (frames.begin(), frames.end() - 1, frames.end());
    if (isIq)
        measureIq (source == Source::swappedIq, frames.front());
    else
        measureChannels (source == Source::firstChannel ? 1 : static_cast<int> (recent.size()), frames.front());
}

std::vector<double> Analyser::levelsDb (std::span<const double> frequenciesHz, double carrierHz) const
{
    const auto count = static_cast<float> (frames.size());
    std::vector<float> mean (frames.front().size());
    for (std::size_t age = 0; age < frames.size(); ++age)
        addScaled (frames[age], 2.0f * (count - static_cast<float> (age)) / (count * (count + 1.0f)), mean);
    if (! twoSided && frequenciesHz.front() < 0.0)
        return plot::sidebandsDb (mean, carrierHz, sampleRateHz / 2.0, frequenciesHz);
    return plot::spectrumDb (mean, twoSided ? -sampleRateHz / 2.0 : 0.0, sampleRateHz / 2.0, frequenciesHz);
}

std::vector<float> Analyser::newest (int channel, int count) const
{
    std::vector<float> samples (std::min (count, periodogram.size()));
    recent[std::min<std::size_t> (channel, recent.size() - 1)].read (position - std::ssize (samples), samples);
    return samples;
}

std::span<const std::complex<float>> Analyser::transform (int channel)
{
    recent[std::min<std::size_t> (channel, recent.size() - 1)].read (position - periodogram.size(), frame);
    return periodogram.transform (frame, taper);
}

void Analyser::measureChannels (int count, std::span<float> levels)
{
    std::fill (levels.begin(), levels.end(), 0.0f);
    for (int channel = 0; channel < count; ++channel)
        addPower (transform (channel), levelScale / static_cast<float> (count), levels);
}

void Analyser::measureIq (bool swapped, std::span<float> levels)
{
    const auto first = transform (swapped ? 1 : 0);
    const std::vector inPhase (first.begin(), first.end());
    const auto quadrature = transform (swapped ? 0 : 1);

    // The spectrum of I + jQ, halved so that white noise of one level in each still reads that level.
    const auto centre = inPhase.size() - 1;
    for (std::size_t bin = 0; bin <= centre; ++bin)
    {
        const std::complex turned (-quadrature[bin].imag(), quadrature[bin].real());
        levels[centre + bin] = 0.5f * levelScale * std::norm (inPhase[bin] + turned);
        levels[centre - bin] = 0.5f * levelScale * std::norm (inPhase[bin] - turned);
    }
}
} // namespace sincere
