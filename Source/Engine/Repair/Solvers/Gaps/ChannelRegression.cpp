#include "Engine/Repair/Solvers/Gaps/ChannelRegression.h"

#include "Engine/Prior/Tapers.h"

#include <functional>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// Long enough to part the instruments of a mix, and to hold the delay between two microphones; and short enough
/// that several fit in the context.
constexpr double longestRegressionFrameMs = 100.0;
constexpr int fewestFramesInContext = 6;

/// A frame this far from the span counts half.
constexpr double halfWeightMs = 70.0;

/// A bin's gain departs from that of this many on each side as far as the square of the difference exceeds this many
/// times its variance.
constexpr int neighbouringBins = 8;
constexpr double gainOverVariance = 2.0;

/// The span is faded out of both channels over this long.
constexpr double maskFadeMs = 7.0;

/// The share that a reference must predict in the frames that it was not fitted to. Chance reaches further in few
/// frames.
constexpr double leastPredictedShare = 0.04, chanceShareInOneFrame = 1.6;

/// A reference that has less than this share of its power nearby has lost the span too, though it is not marked.
constexpr double leastReferenceShare = 0.05, referenceSideMs = 15.0;

constexpr int mostReferences = 7, fewestRegressionFrames = 4;
constexpr Cost costPerRegressionSample = 8.0;
constexpr auto lostKinds = Damage::missing | Damage::dropout | Damage::thinned;
} // namespace

void ChannelRegression::Sums::add (std::complex<double> x, std::complex<double> y, double weight) noexcept
{
    const auto xPower = weight * std::norm (x), yPower = weight * std::norm (y);
    const auto product = weight * x * std::conj (y);
    *this = *this + Sums { xPower, yPower, product, yPower * xPower, yPower * yPower, yPower * product };
}

ChannelRegression::Sums ChannelRegression::Sums::operator+ (const Sums& more) const noexcept
{
    return { xx + more.xx,           yy + more.yy,           xy + more.xy,
             xxAgain + more.xxAgain, yyAgain + more.yyAgain, xyAgain + more.xyAgain };
}

std::complex<double> ChannelRegression::Sums::gain (std::complex<double> expected) const noexcept
{
    const auto deviation = std::norm (xy - expected * yy);
    if (deviation == 0.0)
        return expected;

    // White's estimate of the variance, which holds when a few loud frames decide the gain.
    const auto fitted = xy / yy;
    const auto scatter = xxAgain - 2.0 * (std::conj (fitted) * xyAgain).real() + std::norm (fitted) * yyAgain;
    return expected + (fitted - expected) * std::clamp (1.0 - gainOverVariance * scatter / deviation, 0.0, 1.0);
}

ChannelRegression::ChannelRegression (SampleRate sampleRate, int longestContext)
    : rate (sampleRate), fft (static_cast<int> (std::bit_floor (static_cast<unsigned> (std::min (
                             rate.samplesIn (longestRegressionFrameMs), longestContext / fewestFramesInContext))))),
      hop (fft.size() / 2), taper (fft.size()), frame (fft.size()), predicted (longestContext), own (fft.bins()),
      other (own), gains (own), halves { std::vector<Sums> (fft.bins()), std::vector<Sums> (fft.bins()) }
{
    fillSineTaper (taper);
    references.reserve (mostReferences);
    frameStarts.reserve (longestContext / hop + 1);
}

Cost ChannelRegression::start (const Region& region, int channelIndex, SampleRange lostSpan,
                               SampleRange contextRange) noexcept
{
    channel = channelIndex;
    span = lostSpan;
    context = contextRange;
    isPredicted = false;
    stepsTaken = 0;

    frameStarts.clear();
    const auto& damage = region.channels[channel].damage;
    for (auto start = context.start; start + fft.size() <= context.end; start += hop)
        if (const SampleRange range { start, start + fft.size() };
            ! damage.has (range.within ({ start, span.start }), lostKinds)
            && ! damage.has (range.within ({ span.end, range.end }), lostKinds))
            frameStarts.push_back (start);

    // Those of its own group of eight, with the other of its pair first.
    references.clear();
    for (auto flip = mostReferences; flip > 0 && std::ssize (frameStarts) >= fewestRegressionFrames; --flip)
        if (const auto index = channel ^ flip;
            index < std::ssize (region.channels) && isIntact (region.channels[index]))
            references.push_back (index);

    const auto steps = std::ssize (frameStarts) + context.length() / hop + 3;
    return static_cast<double> (std::ssize (references) * steps) * nextStepCost();
}

bool ChannelRegression::isIntact (const Region::Channel& reference) const noexcept
{
    if (reference.damage.has (span, lostKinds))
        return false;

    const auto side = rate.samplesIn (referenceSideMs);
    const auto quarter = span.length() / 4;
    return powerOf (reference.observed, { span.start + quarter, span.end - quarter })
           > leastReferenceShare
                 * std::min (powerOf (reference.observed, { span.start - side, span.start }),
                             powerOf (reference.observed, { span.end, span.end + side }));
}

Cost ChannelRegression::nextStepCost() const noexcept
{
    return costPerRegressionSample * fft.size();
}

void ChannelRegression::step (const Region& region) noexcept
{
    if (stepsTaken == 0)
        for (auto& half : halves)
            std::ranges::fill (half, Sums {});

    const auto frames = static_cast<int> (frameStarts.size()), index = stepsTaken++;
    if (index < frames)
        learnFrom (region, frameStarts[index], halves[2 * index / frames]);
    else if (index == frames && ! findGains())
        nextReference();
    else if (index > frames)
        predict (region, context.start + std::int64_t { index - frames - 2 } * hop);
}

void ChannelRegression::learnFrom (const Region& region, std::int64_t frameStart, std::vector<Sums>& sums) noexcept
{
    const auto fadeStep = 1.0f / static_cast<float> (rate.samplesIn (maskFadeMs));
    const auto transform = [&] (int index, bool lessPrediction, Buffer<std::complex<float>>& spectrum)
    {
        region.channels[index].mean.read (frameStart, frame);
        const auto* explained = &predicted[frameStart - context.start];
        for (int n = 0; n < fft.size(); ++n)
        {
            const auto outside =
                static_cast<float> (std::max (span.start - 1 - frameStart - n, frameStart + n - span.end));
            const auto kept = std::clamp (outside * fadeStep, 0.0f, 1.0f);
            frame[n] = (frame[n] - (lessPrediction ? explained[n] : 0.0f)) * taper[n] * taper[n] * kept * kept
                       * (3.0f - 2.0f * kept);
        }
        fft.forward (frame.data(), spectrum.data());
    };
    transform (channel, isPredicted, own);
    transform (references.back(), false, other);

    const auto distance =
        std::max ({ span.start - frameStart - fft.size(), frameStart - span.end, std::int64_t { 0 } });
    const auto weight = 1.0 / (1.0 + static_cast<double> (distance) / rate.samplesIn (halfWeightMs));
    for (int bin = 0; bin < fft.bins(); ++bin)
        sums[bin].add (own[bin], other[bin], weight);
}

/// False if the reference is of no use.
bool ChannelRegression::findGains() noexcept
{
    // Bins count by their amplitude, so that neither the bass nor the empty treble decides alone.
    double predictedSum = 0.0, amplitudeSum = 0.0;
    for (int bin = 0; bin < fft.bins(); ++bin)
    {
        const auto &early = halves[0][bin], &late = halves[1][bin], both = early + late;
        const auto earlyGain = early.gain ({}), lateGain = late.gain ({});
        const auto agreement = (early.xy * std::conj (lateGain) + late.xy * std::conj (earlyGain)).real();
        const auto power = early.yy * std::norm (lateGain) + late.yy * std::norm (earlyGain);
        const auto amplitude = std::sqrt (both.xx);
        predictedSum += agreement > 0.0 ? agreement * agreement / (power * amplitude) : 0.0;
        amplitudeSum += amplitude;
        const auto scale = amplitude * std::sqrt (both.yy);
        other[bin] = scale > 0.0 ? both.xy / scale : 0.0;
        frame[bin] = scale > 0.0 ? static_cast<float> (both.yy / scale) : 0.0f;
    }
    const auto leastShare = leastPredictedShare + chanceShareInOneFrame / static_cast<double> (frameStarts.size());
    if (! (predictedSum > leastShare * amplitudeSum))
        return false;

    for (int bin = 0; bin < fft.bins(); ++bin)
    {
        const auto first = std::max (bin - neighbouringBins, 0),
                   end = std::min (bin + neighbouringBins + 1, fft.bins());
        const auto weight = std::reduce (frame.begin() + first, frame.begin() + end);
        const auto nearby = weight > 0.0f ? std::reduce (other.begin() + first, other.begin() + end) / weight : 0.0f;
        gains[bin] = (halves[0][bin] + halves[1][bin]).gain (nearby) / static_cast<double> (fft.size());
    }
    if (! std::exchange (isPredicted, true))
        std::fill_n (predicted.begin(), context.length(), 0.0f);
    return true;
}

void ChannelRegression::predict (const Region& region, std::int64_t frameStart) noexcept
{
    const auto inside = context.within ({ frameStart, frameStart + fft.size() });
    std::ranges::fill (frame, 0.0f);
    region.channels[references.back()].mean.read (
        inside.start, std::span (frame).subspan (inside.start - frameStart, inside.length()));
    std::ranges::transform (frame, taper, frame.begin(), std::multiplies());
    fft.forward (frame.data(), other.data());
    std::ranges::transform (other, gains, other.begin(), std::multiplies());
    fft.inverse (other.data(), frame.data());
    for (auto position = inside.start; position < inside.end; ++position)
        predicted[position - context.start] += taper[position - frameStart] * frame[position - frameStart];

    if (frameStart + hop >= context.end)
        nextReference();
}

void ChannelRegression::nextReference() noexcept
{
    references.pop_back();
    stepsTaken = 0;
}
} // namespace sincere
