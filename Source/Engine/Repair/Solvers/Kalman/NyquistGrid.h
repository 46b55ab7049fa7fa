#pragma once

#include "Engine/Band/BandPlan.h"

#include <array>
#include <complex>
#include <cstdint>
#include <span>

namespace sincere
{
/// The variables that fix a band: one every spacing() samples, half as many again as Nyquist asks, so that a short
/// sinc interpolates them to 110 dB. For a band from 0 Hz they are values of the signal. For any other they are the
/// two demodulated channels in turn, which is the band moved to a quarter of the variables' rate.
/// A wide band has a spacing of 1, and its variables are the samples themselves.
class NyquistGrid
{
public:
    static constexpr int mostTaps = 48;

    /// A sample, or a sum of samples, as a weighted sum of the variables from `first` on.
    struct Row
    {
        std::int64_t first = 0;
        std::array<double, mostTaps> weights {};
    };

    /// The first call tabulates the sinc, so make it off the audio thread.
    NyquistGrid (Band, double sampleRate) noexcept;

    int spacing() const noexcept { return spacingSamples; }
    int taps() const noexcept { return tapCount; }

    /// Whether the band fits on this grid without wasting most of it.
    bool suits (Band) const noexcept;

    /// Where a frequency of the signal lies among the variables, in cycles per variable.
    double cyclesPerVariable (double frequencyHz) const noexcept;

    /// Samples within one cell say nearly the same about the variables, up to the carrier's phase.
    /// A cell never spans two spacings.
    bool beginsCell (std::int64_t position) const noexcept;
    double rowsPerSample() const noexcept;

    std::int64_t firstVariableAt (std::int64_t position) const noexcept;

    /// Returns the carrier at that position: 1 for a band from 0 Hz.
    std::complex<double> fillRow (std::int64_t position, Row&) const noexcept;

private:
    bool isShifted() const noexcept { return tapCount == mostTaps; }

    double sampleRateHz, carrierHz = 0.0;
    int spacingSamples = 1, tapCount = 1, cellSamples = 1;
    const float* table = nullptr;
};
} // namespace sincere
