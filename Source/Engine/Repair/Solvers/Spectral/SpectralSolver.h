#pragma once

#include "Engine/Dsp/Stft.h"
#include "Engine/Repair/Solvers/Spectral/SpectralMark.h"

#include <vector>

namespace sincere
{
/// Replaces one mark by its posterior. Each bin of a short-time spectrum is a Gaussian process with an exponential
/// kernel, fitted to the audio on both sides. Inside the mark it is seen through added noise, whose variance is
/// whatever that prediction cannot explain: so what the damage did not cover is kept. It allocates.
class SpectralSolver
{
public:
    SpectralSolver (const SpectralMark&, double sampleRateHz);

    /// The mark and a short fade on each side. Nothing else changes.
    static SampleRange changedBy (const SpectralMark&, double sampleRateHz) noexcept;

    /// All that the answer depends on.
    static SampleRange heardFor (const SpectralMark&, double sampleRateHz) noexcept;

    /// Keeps other damage, or what lies beyond the recording, out of the prior.
    void distrust (const SpectralMark&);

    /// No frame is short enough to tell such a mark's damage from the rest, so all of it should come as a gap.
    static bool isTooShortForFrames (const SpectralMark&, double sampleRateHz) noexcept;

    /// The audio with its gaps repaired at all frequencies, and the standard deviation of that.
    struct Filled
    {
        std::span<const float> samples, deviations;
    };

    /// Each span covers heardFor(). The band takes its part of the filling, since a gap adds nothing that could be
    /// taken off. The posterior's variance is added to that of each sample.
    void repair (std::span<float> samples, Filled, std::span<float> variances);

private:
    using Frames = std::vector<Stft::Spectrum>;

    /// What one side of the mark says of a bin.
    struct Side
    {
        double weight = 0.0, power = 0.0, floor = 0.0;
        std::complex<double> lagProduct;
        double lagPower = 0.0;
    };

    /// What the bins above and below the mark say: its level in each frame, relative to the sides', and a typical
    /// power.
    struct Neighbours
    {
        std::vector<double> levels;
        double power = 0.0;
    };

    struct Layout
    {
        Layout (const SpectralMark&, double sampleRateHz);

        FrameShape shape;
        int markedFrames;
        SampleRange heard;
    };

    SampleRange binsOf (const SpectralMark&) const noexcept;
    double weightAt (int frame, int bin) const noexcept;
    Side sideOf (const Frames&, int bin, int firstFrame) const;
    Neighbours neighboursOf (const Frames&) const;
    void solveBin (const Frames&, int bin, const Neighbours&, Frames& removed, std::span<double> variances) const;
    Buffer<float> addedSound (std::span<const float> samples, std::span<double> frameVariances);

    SpectralMark mark;
    double rateHz;
    Layout layout;
    int frameCount;
    Stft stft;

    /// By frame, then bin.
    std::vector<bool> isDistrusted;
};
} // namespace sincere
