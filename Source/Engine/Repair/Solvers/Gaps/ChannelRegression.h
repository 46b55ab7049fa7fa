#pragma once

#include "Engine/Dsp/RealFft.h"
#include "Engine/Repair/Region.h"
#include "Engine/Repair/Solvers/Cost.h"

namespace sincere
{
/// Predicts one channel from the others, its references. For each in turn, what is still unexplained is
/// regressed on it bin by bin, in the frames around the span. A reference is used only if the gains from the earlier
/// half of those frames predict the later half, and the other way round.
/// The work comes in steps of one frame each. Only the constructor allocates.
class ChannelRegression
{
public:
    ChannelRegression (SampleRate, int longestContext);

    /// Returns the most that it will cost. With no channel to go by, it is finished at once.
    Cost start (const Region&, int channelIndex, SampleRange lostSpan, SampleRange contextRange) noexcept;

    bool isFinished() const noexcept { return references.empty(); }
    void step (const Region&) noexcept;
    Cost nextStepCost() const noexcept;

    bool hasPrediction() const noexcept { return isPredicted; }

    /// Of a part of the context.
    std::span<const float> prediction (SampleRange range) const noexcept
    {
        return std::span (predicted).subspan (range.start - context.start, range.length());
    }

private:
    /// One bin's weighted sums over frames, for the channel x and its reference y.
    struct Sums
    {
        void add (std::complex<double> x, std::complex<double> y, double weight) noexcept;
        Sums operator+ (const Sums&) const noexcept;

        /// The least-squares gain, drawn towards the expected one by its own variance.
        std::complex<double> gain (std::complex<double> expected) const noexcept;

        double xx = 0.0, yy = 0.0;
        std::complex<double> xy;

        /// The same, each weighted again by its share of `yy`.
        double xxAgain = 0.0, yyAgain = 0.0;
        std::complex<double> xyAgain;
    };

    bool isIntact (const Region::Channel&) const noexcept;
    void learnFrom (const Region&, std::int64_t frameStart, std::vector<Sums>&) noexcept;
    bool findGains() noexcept;
    void predict (const Region&, std::int64_t frameStart) noexcept;
    void nextReference() noexcept;

    SampleRate rate;
    RealFft<float> fft;
    int hop;
    Buffer<float> taper, frame, predicted;
    Buffer<std::complex<float>> own, other, gains;
    std::array<std::vector<Sums>, 2> halves;

    int channel = 0;
    SampleRange span, context;

    /// The last is the present one.
    std::vector<int> references;
    std::vector<std::int64_t> frameStarts;
    int stepsTaken = 0;
    bool isPredicted = false;
};
} // namespace sincere
