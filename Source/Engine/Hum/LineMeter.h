#pragma once

#include "Engine/Hum/FrameSeries.h"
#include "Engine/Hum/NarrowBand.h"

namespace sincere
{
/// Measures one harmonic at a time, after it has been mixed down to 0 Hz. The programme is its noise, whose level in
/// each frame is taken from what the last estimate leaves there, so that pauses count most.
class LineMeter
{
public:
    struct Line
    {
        std::complex<float> mean;
        /// Of the mean.
        float variance = 0.0f;

        float power() const noexcept { return mean.real() * mean.real() + mean.imag() * mean.imag(); }
    };

    /// The amplitude's rate of change, as a share of itself for each frame.
    struct Trend
    {
        std::complex<float> slope;
        float variance = 0.0f;
    };

    explicit LineMeter (int frameCount);

    /// Fill this with 1 for each frame that counts and 0 for the rest, then call `prepare`.
    std::span<float> mask() noexcept { return std::span (padded).subspan (margin, frames); }
    void prepare() noexcept;

    /// Set this to 0 for any of those frames that should be judged by the line but not shape it, and otherwise to 1.
    std::span<float> trust() noexcept { return std::span (trusted).first (frames); }

    /// Mixes `observed` down by `carrier`, and improves on a guess of its steady amplitude.
    Line measure (FrameSeries observed, FrameSeries carrier, std::complex<float> guess) noexcept;

    // The rest concern the harmonic last measured.

    NarrowBand::Observations observations() const noexcept;
    Trend trend (const Line&) const noexcept;

    /// Gives, for each frame, the log of how much likelier it is with the line in it than without.
    std::span<const float> logRatios() noexcept;

    /// The frame after which the line is plainly absent, if it is so at `frame` or later. Otherwise the largest float.
    float lastSounding (int frame) noexcept;

    /// Adds, with a weight, what this harmonic says of the phase of the mains in each frame.
    void addPhaseErrors (const Line&, int harmonic, float weight, std::span<float> phasePrecisions,
                         std::span<float> weightedErrors) const noexcept;

private:
    static constexpr int margin = 1;

    /// The local mean of the squared distance from `centre`.
    void measureLevels (std::complex<float> centre, std::span<float> result) noexcept;

    /// The noise close to the line, as a multiple of what the levels imply: more if a note lies beside it.
    float colourAround (std::complex<float> mean, float totalPrecision) noexcept;

    std::size_t frames;

    /// Rows of frames, padded to whole vectors with frames that do not count.
    Buffer<float> real, imaginary, trusted, normalisers, levels, precisions, ratios, padded, squares;

    /// Sums over blocks of frames, with an empty block at each end.
    Buffer<float> blockShares, blockReal, blockImaginary;
    float levelFloor = 0.0f;
};
} // namespace sincere
