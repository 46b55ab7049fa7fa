#pragma once

#include "Engine/Prior/Periodogram.h"

#include <cstdint>

namespace sincere::plot
{
/// The mean spectrum of a stream, over all its channels, from frames that overlap by half.
class MeanSpectrum
{
public:
    MeanSpectrum (double sampleRate, int channels);

    /// Samples that are not finite count as zero.
    void add (const float* const* audio, int samples);

    /// Call it once, after the last audio.
    std::vector<double> finishDb (std::span<const double> frequenciesHz);

private:
    void measure();

    double sampleRateHz;
    Periodogram periodogram;
    Buffer<float> taper;
    std::vector<Buffer<float>> frames;
    std::vector<float> levels;
    std::vector<double> sum;
    std::size_t filled = 0;
    std::int64_t measured = 0;
};
} // namespace sincere::plot
