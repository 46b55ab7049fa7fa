#pragma once

#include "Engine/Prior/ShortPrior.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Marks as untrusted the samples beside a gap that the audio beyond them does not predict: a short fade, what a filter
/// made of the step, or the rest of damage that was marked too tightly. Taken as exact, one such sample has a solver
/// swing wildly to meet it.
class EdgeDetector
{
public:
    struct Config
    {
        /// How far an edge may reach, and the order of the predictor.
        int reachSamples = 0, order = 0;

        /// An edge is judged this long after it arrives, which must be at least the sum of those two.
        int lagSamples = 0;
    };

    EdgeDetector (SampleRate, Config);

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;

private:
    void judgeStart (Scan&, SampleRange gap) noexcept;
    void judgeEnd (Scan&, SampleRange gap) noexcept;

    bool isFaded (const Scan&, std::int64_t nearest, int direction) const noexcept;

    /// Predicts the `count` samples that lead up to an edge, in the given direction of time. Returns how many of the
    /// last `reach` of them lie from the first outlier on.
    int samplesInEdge (const Scan&, std::int64_t nearest, int direction, int count, int reach) noexcept;

    Config config;
    int fadeSamples, longestDropoutSamples;
    ShortPrior prior;
    Buffer<double> samples, errors;

    /// All before this has been judged.
    std::int64_t cursor = 0, gapStart = 0;

    /// Of the fade after the latest gap, what has not arrived yet.
    SampleRange fadeIn;

    /// The largest squared error that the audio before the latest gap showed by itself.
    double ordinaryError = 0.0;
};
} // namespace sincere
