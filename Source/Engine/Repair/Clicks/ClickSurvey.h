#pragma once

#include "Engine/Repair/Clicks/Click.h"
#include "Engine/Repair/Clicks/ClickShape.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// The variance of prediction errors, from their quieter stretches, so that clicks among them do not raise it.
double usualVarianceOf (std::span<const double> errors) noexcept;

/// Measures the audio around a rise in the prediction error, before and after the noise in it is taken out.
///
/// A click is something added: without it the audio on both sides joins up and goes on as before. An attack or a
/// sawtooth's step changes what follows it. Only the constructor allocates.
class ClickSurvey
{
public:
    ClickSurvey (ScanFormat, int filterOrder);

    /// Samples to a point of the features; the most in a click; and those before the one that raised the alarm.
    const int stride, longestSamples, leadInSamples;

    /// How much it needs to see after that sample, and how much tells what errors are usual.
    const int aheadSamples, usualSamples;

    /// Fills the traces and the context. `end` is that of the audio.
    void measure (const Ring<float>& audio, const ShortPrior&, std::int64_t onset, std::int64_t end) noexcept;

    /// Whether the two channels have the suspect in the same measure as they have the programme.
    void compareWith (const Ring<float>& partner, const ShortPrior&) noexcept;

    /// Takes the click out of its own copy of the audio, and measures what that did.
    void remove (const Click&, const ShortPrior&) noexcept;

    /// Whether its waveform, or the repaired one, also lies a cycle or so before or after it. Call it last.
    void compareWithCycles (const Ring<float>& observed, const Ring<float>& audio) noexcept;

    /// Whether the window begins and ends in digital silence. Ask before remove().
    bool isInSilence() const noexcept;

    /// Whether what was removed is about as bright as white noise: a digital fault, which has no tail.
    bool isWhite() const noexcept;

    /// The samples that may hold the click, and their errors with the click left in.
    SampleRange window() const noexcept { return { origin + backSamples, origin + windowEnd }; }
    std::span<const double> windowErrors() const noexcept
    {
        return std::span (firstErrors).first (windowEnd - backSamples);
    }

    /// The errors that belong to the suspect if it is left alone: how many samples after its onset they end, and their
    /// largest square. They end early where a far larger one begins, as at a click just after a consonant.
    struct Transient
    {
        int samples;
        double peakError;
    };
    Transient transientWithin (int mostSamples) const noexcept;

    ClickFeatures features;

    /// The usual squared error, the window's largest, and the mean square of the audio before it.
    double usualError = 0.0, peakError = 0.0, power = 0.0;

    /// The sum of the squares of the filter's taps: the precision of a lone sample, over that of an error.
    double filterGain = 1.0;

private:
    std::span<const double> errorsIn (int start, int end) const noexcept;
    std::span<const double> samplesIn (int start, int end) const noexcept;
    void measureContext (const ShortPrior&) noexcept;
    void measureShape (const Click&, int end) noexcept;
    void traceWaveform (std::span<const double> filter) noexcept;
    void setTrace (int trace, std::span<const double> values, double variance) noexcept;
    double matchPulse (std::span<const double> filter, int width) noexcept;

    double samplesPerMs;
    int order, backSamples;
    ClickShape shape;

    /// The position of the first error, and where the window and the errors end after it.
    std::int64_t origin = 0;
    int windowEnd = 0, errorCount = 0;
    double polarity = 1.0;
    Buffer<double> samples, errors, partnerSamples, partnerErrors, firstErrors, twoSided, matched, sums;
    Buffer<float> slopes;
};
} // namespace sincere
