#include "Plots/MeanSpectrum.h"

#include "Engine/Prior/Tapers.h"
#include "Plots/Spectrum.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace sincere::plot
{
MeanSpectrum::MeanSpectrum (double sampleRate, int channels)
    : sampleRateHz (sampleRate), periodogram (spectrumFrameSamples (sampleRate)),
      taper (hannTaper (periodogram.size())), frames (channels, Buffer<float> (taper.size())),
      levels (periodogram.bins()), sum (levels.size())
{
}

void MeanSpectrum::add (const float* const* audio, int samples)
{
    for (int index = 0; index < samples; ++index)
    {
        for (std::size_t channel = 0; channel < frames.size(); ++channel)
            frames[channel][filled] = std::isfinite (audio[channel][index]) ? audio[channel][index] : 0.0f;
        if (++filled == taper.size())
            measure();
    }
}

std::vector<double> MeanSpectrum::finishDb (std::span<const double> frequenciesHz)
{
    if (measured == 0)
    {
        taper = hannTaper (static_cast<int> (std::max<std::size_t> (filled, 1)));
        measure();
    }
    std::transform (sum.begin(), sum.end(), levels.begin(),
                    [&] (double total) { return static_cast<float> (total / static_cast<double> (measured)); });
    return spectrumDb (levels, 0.0, sampleRateHz / 2.0, frequenciesHz);
}

void MeanSpectrum::measure()
{
    filled = taper.size() / 2;
    for (auto& frame : frames)
    {
        periodogram.measure (frame, taper, levels);
        std::transform (sum.begin(), sum.end(), levels.begin(), sum.begin(), std::plus<>());
        std::copy_n (frame.data() + frame.size() - filled, filled, frame.begin());
        ++measured;
    }
}
} // namespace sincere::plot
