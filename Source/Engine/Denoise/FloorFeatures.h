#pragma once

#include "Engine/Denoise/Framing.h"

#include <array>

namespace sincere
{
/// What one channel's recent spectra say about its noise floor, in bands of a third of an octave.
/// Levels are base-2 logarithms, and every feature is a ratio, so none depends on the recording's level.
class FloorFeatures
{
public:
    /// A band's level is the geometric mean of its bins, and its *reference* the lowest level of the last 1.4 s.
    /// The *steady* spectrum follows each bin down at once and up at 6 dB a second. *Lines* are its narrow peaks.
    // clang-format off
    enum Feature
    {
        // Levels over the reference.
        levelNow, levelSmoothed, levelInValleys, levelOfSteady, levelOfLines, lowestLevel, highestPower,
        referenceBelow, referenceAbove,
        // How the bins differ from Gaussian noise.
        peakiness, smoothedPeakiness, flux, lineFlux, phaseSteadiness, weightedPhaseSteadiness,
        // How the power changes between frames, and within one.
        levelChange, powerChange, lineChange, envelopeBulge, envelopeSlope, envelopeRipple,
        // Powers under the loudest recent frame.
        referenceUnderLoudest, linesUnderLoudest, frameUnderLoudest,
        // Where and when.
        bandNumber, depth, narrowness, youth, nearnessToGap,
        featureCount
    };
    // clang-format on

    explicit FloorFeatures (const Timing&);

    /// Frames last about 85 ms at any rate, and overlap by half.
    int frameSamples() const noexcept { return fft.size(); }
    int bins() const noexcept { return fft.bins(); }

    /// The first bin of each band, then one past the last.
    std::span<const int> bandEdges() const noexcept { return edges; }
    int bandCount() const noexcept { return static_cast<int> (edges.size()) - 1; }

    void reset() noexcept;

    /// The next first frame is taken to follow sound whose loudest moment, less what has been forgotten of it at this
    /// rate, had this mean square.
    static constexpr double forgettingDbPerSecond = 1.0;
    void resume (float recentPeak) noexcept { earlierPeak = recentPeak; }

    /// Takes in the frame that ends just before `end`, unless it is digital or dithered silence, which says nothing of
    /// the noise. Returns whether it did.
    bool measure (const Ring<float>& input, std::int64_t end) noexcept;

    /// The frames taken in. The count starts again with a noisier take, and when all before now was silence.
    int age() const noexcept { return framesHeard; }

    /// One padded row of bands after another.
    std::span<const float> rows() const noexcept { return features; }
    std::span<const float> row (Feature feature) const noexcept
    {
        return rows().subspan (feature * bandReferences.size(), bandReferences.size());
    }
    std::span<const float> references() const noexcept { return bandReferences; }

    /// By bin, the spectral level by which lines stand over their surroundings.
    std::span<const float> lines() const noexcept;

private:
    static constexpr int referenceFrames = 32;

    struct BandMemory
    {
        std::array<float, referenceFrames> recentLevels;
        float level, smoothed, lowest, power, highestPower, lines, recentFall;
    };

    bool transform (const Ring<float>& input, std::int64_t end) noexcept;
    bool isProgramme() noexcept;
    bool hasRisen() const noexcept;
    void describeBand (int band) noexcept;
    float meanOver (int binRow, int firstBin, int endBin) const noexcept;

    PackedFft fft;
    int width;
    Buffer<float> taper, frame, tapered;
    Stft::Spectrum spectrum;
    Buffer<float> binRows;

    std::vector<int> edges;
    std::vector<BandMemory> bands;
    Buffer<float> features, bandReferences;

    /// Levels in the band of the test for silence, and the whole frame's power now and at its recent peak.
    float loudestMidLevel = 0.0f, lastMidLevel = 0.0f, framePower = 0.0f, loudestPower = 0.0f;
    float earlierPeak = 0.0f;
    int framesHeard = 0, framesSinceGap = 0, framesRisen = 0;
    bool wasSilent = false;
};
} // namespace sincere
