#include "Engine/Repair/Solvers/Spectral/SpectralSolver.h"

#include "Engine/Dsp/RealFft.h"
#include "Engine/Dsp/VectorOps.h"

#include <cmath>
#include <numbers>

namespace sincere
{
namespace
{
constexpr int hopsInFrame = 4, contextFrames = 24;
constexpr double faintestPower = 1e-30;

/// The kernel links frames that half overlap. Nearer ones are alike whatever the audio is.
constexpr int lagFrames = 2;

/// The share of a bin's power that no kernel is believed to predict.
constexpr double unpredictableShare = 0.05;

/// Programme strays from its prediction by up to this many variances, so only what exceeds that is damage.
constexpr double ordinaryExcess = 3.0;

/// The band's level follows that of the bins beside it, to this power and within this factor.
constexpr double levelExponent = 0.7, mostLevelChange = 30.0;

int frameSamplesFor (const SpectralMark& mark, double rateHz)
{
    // The frame that suits a typical mark grows by a power law for longer and narrower ones.
    constexpr double typicalSeconds = 0.3, typicalWidthHz = 250.0, lengthExponent = 0.35, widthExponent = 0.25;
    constexpr double shortestFrameMs = 6.0, typicalFrameMs = 70.0, longestFrameMs = 140.0;
    const auto seconds = static_cast<double> (mark.range.length()) / rateHz;
    const auto widthHz = std::max (std::min (mark.highHz, rateHz / 2.0) - mark.lowHz, 1.0);
    const auto frameMs = typicalFrameMs * std::pow (seconds / typicalSeconds, lengthExponent)
                         * std::pow (typicalWidthHz / widthHz, widthExponent);

    // Three significant bits keep the transform quick.
    const auto samples =
        static_cast<unsigned> (std::clamp (frameMs, shortestFrameMs, longestFrameMs) * rateHz / 1000.0);
    const auto step = std::max (std::bit_floor (samples) / 4, 4U * hopsInFrame);
    return static_cast<int> ((samples + step / 2) / step * step);
}

/// Each value with a little of its neighbours.
std::vector<double> smoothedOverFrames (const std::vector<double>& values)
{
    constexpr auto share = 0.22;
    std::vector<double> result (values.size());
    for (std::size_t n = 0; n < values.size(); ++n)
        result[n] = (1.0 - 2.0 * share) * values[n]
                    + share * (values[n == 0 ? n : n - 1] + values[std::min (n + 1, values.size() - 1)]);
    return result;
}

/// From 0 at 0 to 1 at 1, and level beyond.
double raisedCosine (double x)
{
    return std::pow (std::sin (std::numbers::pi / 2.0 * std::clamp (x, 0.0, 1.0)), 2.0);
}

/// Keeps the bins, and one more on each side, of frames of the given length. The length is a power of two.
void confineToBins (Buffer<float>& samples, SampleRange bins, int frameSamples, double skirtBins)
{
    const RealFft<float> fft (static_cast<int> (samples.size()));
    Stft::Spectrum spectrum (fft.bins());
    fft.forward (samples.data(), spectrum.data());
    for (int index = 0; index < fft.bins(); ++index)
    {
        const auto bin = static_cast<double> (index) * frameSamples / fft.size();
        const auto beyond = std::max (static_cast<double> (bins.start - 1) - bin, bin - static_cast<double> (bins.end));
        spectrum[index] *= static_cast<float> (raisedCosine (1.0 - beyond / skirtBins) / fft.size());
    }
    fft.inverse (spectrum.data(), samples.data());
}
} // namespace

SpectralSolver::Layout::Layout (const SpectralMark& mark, double sampleRateHz)
{
    const auto size = frameSamplesFor (mark, sampleRateHz), hop = size / hopsInFrame;
    const auto changed = changedBy (mark, sampleRateHz);
    shape = { size, size, hop };
    markedFrames = static_cast<int> ((changed.length() + size - 1) / hop);
    heard.start = changed.start - std::int64_t { contextFrames + hopsInFrame - 1 } * hop;
    heard.end = heard.start + std::int64_t { markedFrames + 2 * contextFrames - 1 } * hop + size;
}

SpectralSolver::SpectralSolver (const SpectralMark& marked, double sampleRateHz)
    : mark (marked), rateHz (sampleRateHz), layout (mark, rateHz), frameCount (layout.markedFrames + 2 * contextFrames),
      stft (layout.shape), isDistrusted (static_cast<std::size_t> (frameCount) * layout.shape.bins())
{
    distrust (mark);
}

SampleRange SpectralSolver::changedBy (const SpectralMark& mark, double sampleRateHz) noexcept
{
    // A quicker fade would spread the change beyond the band.
    const auto fade = frameSamplesFor (mark, sampleRateHz) / hopsInFrame;
    return { mark.range.start - fade, mark.range.end + fade };
}

SampleRange SpectralSolver::heardFor (const SpectralMark& mark, double sampleRateHz) noexcept
{
    return Layout (mark, sampleRateHz).heard;
}

bool SpectralSolver::isTooShortForFrames (const SpectralMark& mark, double sampleRateHz) noexcept
{
    // Up to here a gap's solver is the nearer one, even for a click of 2 ms.
    constexpr double longestSeconds = 0.012;
    return static_cast<double> (mark.range.length()) <= longestSeconds * sampleRateHz;
}

SampleRange SpectralSolver::binsOf (const SpectralMark& marked) const noexcept
{
    const auto binHz = rateHz / layout.shape.size;
    return SampleRange { std::llround (std::floor (marked.lowHz / binHz)),
                         std::llround (std::ceil (marked.highHz / binHz)) + 1 }
        .within ({ 0, layout.shape.bins() });
}

void SpectralSolver::distrust (const SpectralMark& other)
{
    const auto bins = binsOf (other);
    for (std::int64_t frame = 0; frame < frameCount && ! bins.isEmpty(); ++frame)
        if (const auto start = layout.heard.start + frame * layout.shape.hop;
            ! other.range.within ({ start, start + layout.shape.size }).isEmpty())
            std::fill_n (isDistrusted.begin() + frame * layout.shape.bins() + bins.start, bins.length(), true);
}

double SpectralSolver::weightAt (int frame, int bin) const noexcept
{
    constexpr double memoryFrames = contextFrames / 1.5;
    const auto distance = std::max (contextFrames - 1 - frame, frame - contextFrames - layout.markedFrames);
    return isDistrusted[frame * layout.shape.bins() + bin] ? 0.0 : std::exp (-distance / memoryFrames);
}

SpectralSolver::Side SpectralSolver::sideOf (const Frames& frames, int bin, int firstFrame) const
{
    Side side { .floor = HUGE_VAL };
    for (auto frame = firstFrame; frame < firstFrame + contextFrames; ++frame)
    {
        const std::complex<double> value = frames[frame][bin];
        side.weight += weightAt (frame, bin);
        side.power += weightAt (frame, bin) * std::norm (value);
        if (frame < firstFrame + lagFrames)
            continue;

        const std::complex<double> earlier = frames[frame - lagFrames][bin];
        const auto weight = std::min (weightAt (frame, bin), weightAt (frame - lagFrames, bin));
        side.lagProduct += weight * value * std::conj (earlier);
        side.lagPower += weight * (std::norm (value) + std::norm (earlier)) / 2.0;
    }

    constexpr int floorFrames = contextFrames / 2;
    for (auto start = firstFrame; start + floorFrames <= firstFrame + contextFrames; start += floorFrames / 2)
    {
        auto power = 0.0;
        auto isTrusted = true;
        for (auto frame = start; frame < start + floorFrames; ++frame)
        {
            power += std::norm (frames[frame][bin]) / floorFrames;
            isTrusted = isTrusted && ! isDistrusted[frame * layout.shape.bins() + bin];
        }
        side.floor = isTrusted ? std::min (side.floor, power) : side.floor;
    }
    return side;
}

SpectralSolver::Neighbours SpectralSolver::neighboursOf (const Frames& frames) const
{
    const auto bins = binsOf (mark);
    const auto width = std::max<std::int64_t> (3, bins.length() / 2);
    std::vector<double> levels (layout.markedFrames), counts (layout.markedFrames);
    auto logSum = 0.0, cells = 0.0;
    for (const SampleRange beside :
         { SampleRange { bins.start - 1 - width, bins.start - 1 }, SampleRange { bins.end + 1, bins.end + 1 + width } })
        for (auto bin = static_cast<int> (std::max<std::int64_t> (beside.start, 1));
             bin < std::min<std::int64_t> (beside.end, layout.shape.bins()); ++bin)
        {
            const auto before = sideOf (frames, bin, 0), after = sideOf (frames, bin, frameCount - contextFrames);
            const auto power = before.power + after.power;
            for (int n = 0; n < layout.markedFrames; ++n)
                if (! isDistrusted[(contextFrames + n) * layout.shape.bins() + bin])
                {
                    const auto found = std::norm (frames[contextFrames + n][bin]) + faintestPower;
                    levels[n] += power > 0.0 ? found * (before.weight + after.weight) / power : 1.0;
                    ++counts[n];
                    logSum += std::log (found);
                    ++cells;
                }
        }

    std::ranges::transform (levels, counts, levels.begin(),
                            [] (double sum, double count) { return count > 0.0 ? sum / count : 1.0; });
    levels = smoothedOverFrames (levels);
    for (auto& level : levels)
        level = std::pow (std::clamp (level, 1.0 / mostLevelChange, mostLevelChange), levelExponent);

    // The geometric mean passes over partials. Euler's constant makes it right for noise.
    return { levels, cells > 0.0 ? std::exp (logSum / cells + std::numbers::egamma) : 0.0 };
}

void SpectralSolver::solveBin (const Frames& frames, int bin, const Neighbours& neighbours, Frames& removed,
                               std::span<double> variances) const
{
    const auto count = layout.markedFrames, afterFrame = contextFrames + count;
    const auto before = sideOf (frames, bin, 0), after = sideOf (frames, bin, afterFrame);
    const auto step = (before.lagProduct + after.lagProduct) / (before.lagPower + after.lagPower + faintestPower);
    const auto correlationWith = [&] (int frame, int steps)
    { return isDistrusted[frame * layout.shape.bins() + bin] ? 0.0 : std::pow (step, steps); };

    std::vector<std::complex<double>> predictions (count);
    std::vector<double> priorVariances (count), residuals (count);
    for (int n = 0; n < count; ++n)
    {
        // The nearer side counts for up to four times the farther.
        const auto share = std::lerp (0.2, 0.8, (n + 0.5) / count);
        const auto weight = std::lerp (before.weight, after.weight, share);
        const auto power = weight > 0.0 ? neighbours.levels[n] * std::lerp (before.power, after.power, share) / weight
                                        : neighbours.power;

        // The process is Markov, so the nearest frame on each side says all that is known.
        const auto stepsBack = n / lagFrames + 1, stepsOn = (count - 1 - n) / lagFrames + 1;
        const auto last = contextFrames + n - stepsBack * lagFrames, next = contextFrames + n + stepsOn * lagFrames;
        const auto a = correlationWith (last, stepsBack), b = std::conj (correlationWith (next, stepsOn));
        const auto unknownFromLast = 1.0 - std::norm (a), unknownFromNext = 1.0 - std::norm (b);
        const auto scale = 1.0 / std::max (1.0 - std::norm (a * b), 1e-9);
        predictions[n] = scale
                         * (a * unknownFromNext * std::complex<double> (frames[last][bin])
                            + b * unknownFromLast * std::complex<double> (frames[next][bin]));
        priorVariances[n] = power * (scale * unknownFromLast * unknownFromNext + unpredictableShare);
        residuals[n] = std::norm (std::complex<double> (frames[contextFrames + n][bin]) - predictions[n]);
    }

    const auto expected = smoothedOverFrames (priorVariances), found = smoothedOverFrames (residuals);
    const auto floor = std::min (before.floor, after.floor);
    const auto donorFrame = before.floor <= after.floor ? 0 : afterFrame;
    for (int n = 0; n < count; ++n)
    {
        const auto gain = std::min (1.0, ordinaryExcess * expected[n] / (found[n] + faintestPower));
        const auto lost = (1.0 - gain) * priorVariances[n];

        // The mean alone would leave a hole in the room's noise. A neighbour's phases keep the channels' relation.
        const auto fill = std::isfinite (floor) ? (1.0 - gain) * std::min (floor, priorVariances[n]) : 0.0;
        const auto phase = std::arg (std::complex<double> (frames[donorFrame + n % contextFrames][bin]));
        removed[n][bin] = (1.0 - gain) * (std::complex<double> (frames[contextFrames + n][bin]) - predictions[n])
                          - std::polar (std::sqrt (fill), phase);
        variances[n] += 2.0 * (lost + gain * gain * std::max (found[n] - expected[n], 0.0) + fill) / layout.shape.size;
    }
}

Buffer<float> SpectralSolver::addedSound (std::span<const float> samples, std::span<double> frameVariances)
{
    const auto [size, synthesis, hop] = layout.shape;
    const Stft::Spectrum silence (layout.shape.bins());
    Frames frames (frameCount, silence), removed (layout.markedFrames, silence);
    const auto startOf = [hopSamples = hop] (int frame) { return static_cast<std::size_t> (frame) * hopSamples; };
    for (int frame = 0; frame < frameCount; ++frame)
        stft.analyse (samples.subspan (startOf (frame), size), frames[frame]);

    const auto neighbours = neighboursOf (frames);
    const auto bins = binsOf (mark);
    for (auto bin = static_cast<int> (bins.start); bin < bins.end; ++bin)
        solveBin (frames, bin, neighbours, removed, frameVariances);

    Buffer<float> damage (std::bit_ceil (samples.size()));
    for (int n = 0; n < layout.markedFrames; ++n)
        stft.synthesise (removed[n], std::span (damage).subspan (startOf (contextFrames + n), synthesis));

    // The corners of the frames' taper leak far beyond their bins, which would be heard in a quiet treble.
    constexpr auto skirtBins = 5.0;
    confineToBins (damage, bins, size, skirtBins);
    return damage;
}

void SpectralSolver::repair (std::span<float> samples, Filled filled, std::span<float> variances)
{
    const auto [size, synthesis, hop] = layout.shape;
    std::vector<double> frameVariances (layout.markedFrames);
    Buffer<float> inBand (std::bit_ceil (samples.size())), gaps (inBand.size());
    const auto added = isTooShortForFrames (mark, rateHz) ? gaps : addedSound (filled.samples, frameVariances);

    std::ranges::transform (samples, filled.samples, gaps.begin(), std::minus());
    std::ranges::copy (filled.samples, inBand.begin());
    for (auto* part : { &gaps, &inBand })
        confineToBins (*part, binsOf (mark), size, 1.0);

    // A gap's error is whiter than the audio, so a faint band has more than its share of it.
    const auto powerShare = energyOf (inBand) / (energyOf (filled.samples) + faintestPower);
    const auto widthShare = static_cast<double> (binsOf (mark).length()) / layout.shape.bins();
    const auto bandShare = std::sqrt (powerShare * std::max (powerShare, widthShare));

    const auto changed = changedBy (mark, rateHz);
    const auto fade = static_cast<double> (mark.range.start - changed.start + 1);
    for (auto position = changed.start; position < changed.end; ++position)
    {
        const auto edge = static_cast<double> (std::min (position - changed.start + 1, changed.end - position));
        const auto weight = raisedCosine (edge / fade);
        const auto n = position - layout.heard.start, nearestFrame = (n - (size - hop) / 2) / hop - contextFrames;
        samples[n] -= static_cast<float> (weight) * (added[n] + gaps[n]);
        variances[n] += static_cast<float> (
            weight * weight * (frameVariances[nearestFrame] + bandShare * std::pow (filled.deviations[n], 2.0)));
    }
}
} // namespace sincere
