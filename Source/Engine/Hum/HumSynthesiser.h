#pragma once

#include "Engine/Hum/HarmonicFit.h"

namespace sincere
{
/// Plays a fitted hum. Each hop brings a wavetable of one cycle of the mains, which fades in over the next hop and out
/// over the one after, so the cost of a sample does not depend on the number of harmonics.
class HumSynthesiser
{
public:
    HumSynthesiser (int hopSamples, const NarrowBand&);
    void reset() noexcept;

    /// Prepares the table that will be loudest at the end of the next hop, from the fit at this index. Null is no hum.
    void prepare (const HarmonicFit*, double index) noexcept;
    void beginHop() noexcept;

    bool isSounding() const noexcept { return cycles[0].power > 0.0f || cycles[1].power > 0.0f; }

    /// Writes the next tick, and returns the variance of its error.
    float play (std::span<float> tick) noexcept;

    /// While it is sounding.
    double frequencyHz() const noexcept { return cycles[cycles[1].power > 0.0f ? 1 : 0].frequencyHz; }

private:
    struct Cycle
    {
        Buffer<float> table;
        /// A whole cycle is 2^32. `phase` is that at the table's loudest.
        std::uint32_t phase = 0, phasePerSample = 0;
        float power = 0.0f, variance = 0.0f;
        double frequencyHz = 0.0;
    };

    int hop, samplesPlayed = 0;
    const NarrowBand& band;
    PackedFft fft;
    Buffer<std::complex<float>> spectrum;
    /// Fading out, fading in, and in preparation.
    std::array<Cycle, 3> cycles;
};
} // namespace sincere
