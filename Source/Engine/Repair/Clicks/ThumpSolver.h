#pragma once

#include "Engine/Prior/ShortPrior.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// A scratch knocks the tone arm, which rings for tens of milliseconds. This takes the bass after a loud tick as the
/// programme's, an autoregression, plus a damped sinusoid whose amplitude and drift are Gaussian. It searches for the
/// pitch and the decay by their evidence, a few in each step. Only the constructor allocates.
class ThumpSolver
{
public:
    explicit ThumpSolver (ScanFormat);
    void reset() noexcept { tickPeak = 0.0; }

    /// It takes one tick at a time, and gives that up only for a much louder one.
    void offer (std::int64_t position, double peak) noexcept;

    /// Once in each step of the scan. True if it has just found a thump.
    bool advance (const Ring<float>& audio, std::int64_t end) noexcept;

    /// 0 if there is too little look-ahead for any thump.
    int longestSamples() const noexcept { return spanSamples; }
    SampleRange range() const noexcept { return { onset, onset + foundSamples }; }

    /// Writes the thump's posterior mean over range(), and returns its variance at the start and the share of that
    /// which is left after each sample.
    struct Uncertainty
    {
        double variance, decayPerSample;
    };
    Uncertainty write (std::span<float> thump) const noexcept;

private:
    /// First what the tick's repair may have left: a bump at each of the first points, and the tail that RIAA playback
    /// gives a tick. Then the ringing: a sine and a cosine, and each times the time.
    static constexpr int bumpTerms = 5, tickTerms = bumpTerms + 1, ringTerms = 4, terms = tickTerms + ringTerms;

    struct Fit
    {
        double pitchHz = 0.0, decayMs = 1.0, logEvidence = 0.0, variance = 0.0;
        std::array<double, terms> amplitudes {};
    };

    template <typename Visit>
    void visitTerms (const Fit&, int count, int stepSamples, Visit) const noexcept;
    bool beginSearch (const Ring<float>& audio) noexcept;
    void decimate (const Ring<float>& audio) noexcept;
    void findErrors (const Ring<float>& points, std::int64_t fitEnd) noexcept;
    double surpriseOf (int first, int count) const noexcept;
    void beginPass (std::int64_t fitEnd) noexcept;
    void whitenTerms (const Fit&, int firstTerm) noexcept;
    void tryFit (Fit) noexcept;
    void takeOutBest() noexcept;
    bool isConvincing() noexcept;

    SampleRate rate;
    int factor, spanSamples, spanPoints;
    ShortPrior prior;

    /// The bass, and that less the best thump so far. The tick is at position 0.
    Ring<float> bass, programme;
    Buffer<double> column, errors, whitened;

    std::int64_t onset = 0;
    double tickPeak = 0.0;
    int stepsDone = 0, foundSamples = 0;
    Fit best;
};
} // namespace sincere
