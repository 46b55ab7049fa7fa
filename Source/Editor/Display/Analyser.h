#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Prior/Periodogram.h"
#include "Handoff/DisplayFeed.h"

namespace sincere
{
/// The spectrum of the last third of a second of one signal.
class Analyser
{
public:
    Analyser (double sampleRate, int channels);

    // clang-format off
    enum class Source { allChannels, firstChannel, iq, swappedIq };
    // clang-format on

    /// Samples that are not finite count as zero.
    void add (const DisplayAudio::Channels&, int samples);

    /// Takes one more frame from the newest samples.
    void measure (Source);

    /// I and Q have negative frequencies too. Audio that shares their axis is laid out around `carrierHz`.
    std::vector<double> levelsDb (std::span<const double> frequenciesHz, double carrierHz) const;

    /// The newest `count` samples of a channel.
    std::vector<float> newest (int channel, int count) const;

private:
    std::span<const std::complex<float>> transform (int channel);
    void measureChannels (int count, std::span<float> levels);
    void measureIq (bool swapped, std::span<float> levels);

    double sampleRateHz;
    Periodogram periodogram;
    Buffer<float> taper, frame;
    float levelScale;
    std::vector<Ring<float>> recent;
    std::int64_t position = 0;

    /// Newest first. An average that forgets outright lets a removed band fall 100 dB at once.
    std::array<std::vector<float>, 8> frames;
    bool twoSided = false;
};
} // namespace sincere
