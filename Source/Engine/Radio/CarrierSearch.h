#pragma once

#include "Engine/Dsp/RealFft.h"
#include "Engine/Dsp/Ring.h"

#include <optional>

namespace sincere
{
/// Looks for a carrier within 200 Hz of zero in the last quarter second or so of slowly sampled baseband.
class CarrierSearch
{
public:
    struct Find
    {
        double offsetHz;
        /// The carrier's phase at the newest value, and the mean envelope.
        double phaseCycles, level;
    };

    explicit CarrierSearch (double valueRateHz);
    void reset() noexcept;

    /// Takes the means of the baseband and of its magnitude over one short group of samples.
    void push (std::complex<float> mean, float meanEnvelope) noexcept;

    /// Searches a few times per window, and is empty in between.
    std::optional<Find> find() noexcept;

private:
    double strongestFrequencyHz() noexcept;

    double rateHz;
    int length;
    RealFft<float> fft;
    Ring<std::complex<float>> values;
    Ring<float> envelopes;
    Buffer<float> taper, inPhase, quadrature;
    Buffer<std::complex<float>> inPhaseSpectrum, quadratureSpectrum;
    std::int64_t count = 0;
};
} // namespace sincere
