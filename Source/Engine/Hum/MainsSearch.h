#pragma once

#include "Engine/Dsp/ComplexFft.h"
#include "Engine/Hum/HumSpectrogram.h"

#include <array>

namespace sincere
{
inline constexpr std::array<double, 2> nominalMainsHz { 50.0, 60.0 };

/// How far from those the mains is looked for, as a share: a tape or a generator may run this far off speed.
inline constexpr double mainsRange = 0.04;

/// The log of how much likelier hum is at this frequency than at just any in the range. `lastHz` is where it was last
/// heard, or 0.
float mainsLogPrior (double frequencyHz, double lastHz) noexcept;

/// Proposes mains frequencies near 50 Hz and near 60 Hz. A second transform, along the frames of each bin,
/// gives a fine spectrum of the steady lines, and each frequency collects those on its harmonics.
class MainsSearch
{
public:
    explicit MainsSearch (const HumSpectrogram&);

    /// Frames of the view before `firstFrame` are left out.
    void begin (int firstFrame, double lastHz) noexcept;

    /// A small piece of work. False once all of its `steps` are done.
    bool step() noexcept;
    int steps() const noexcept;

    /// For each nominal frequency, the best by all harmonics and the best by the fundamental, which may be alone.
    static constexpr int proposals = 2 * nominalMainsHz.size();

    /// 0 if nothing stands out, or nothing new.
    double proposalHz (int index) const noexcept;

private:
    struct Proposal
    {
        double frequencyHz = 0.0;
        float score = 0.0f;
    };

    void measureLines (int bin) noexcept;
    void scoreFrequencies (int mains, int piece) noexcept;

    const HumSpectrogram& spectrogram;
    ComplexFft fft;
    double lineHz;
    int bins;
    Buffer<std::complex<float>> series, transform;
    /// By frame from `firstIndex` on, after one of margin: 1 if it counts, and its power if so.
    Buffer<float> mask, powers;
    Buffer<float> scores, lines;
    int firstIndex = 0, frameCount = 0;

    std::array<Proposal, proposals> best;
    double rememberedHz = 0.0;
    int stepsDone = 0;
};
} // namespace sincere
