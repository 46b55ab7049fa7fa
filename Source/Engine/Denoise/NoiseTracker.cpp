#include "Engine/Denoise/NoiseTracker.h"

#include "Engine/Dsp/RoughLog.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Prior/Rebin.h"

#include <numeric>

namespace sincere
{
namespace
{
/// A new floor costs every pass two transforms, so after the first few frames only every third is stated, or every
/// sixth for `master`'s long frames.
constexpr int framesOfNewFloor = 6;

/// A line's steady level is a minimum, so it is stated higher. Training/floor assumes the same factor.
constexpr float lineMargin = 2.0f;

/// The first three bands reach to 70 Hz, and hiss is what lies above 2 kHz.
constexpr int rumbleBands = 3, firstHissBin = 170;

/// Rumble is left while it has less than the first share of the hiss's power, and all taken from the second.
constexpr float maskedRumble = 0.4f, exposedRumble = 1.0f;

/// Under louder hiss, rumble cannot be heard and is as likely the hall's as a fault. Its bands then get no more than
/// the floor just above them.
void spareMaskedRumble (std::span<float> floors, std::span<const int> edges) noexcept
{
    auto rumble = 0.0f, hiss = 1e-30f;
    for (int band = 0; band < std::ssize (floors); ++band)
    {
        const auto power = roughExp2 (floors[band]) * static_cast<float> (edges[band + 1] - edges[band]);
        rumble += band < rumbleBands ? power : 0.0f;
        hiss += edges[band] >= firstHissBin ? power : 0.0f;
    }

    const auto spared = std::clamp ((exposedRumble - rumble / hiss) / (exposedRumble - maskedRumble), 0.0f, 1.0f);
    const auto above = std::reduce (&floors[rumbleBands], &floors[2 * rumbleBands]) / rumbleBands;
    for (auto& floor : floors.first (rumbleBands))
        floor -= spared * std::max (0.0f, floor - above);
}

/// A line's mean remembers about a second. The line is no noise while the lesser of the two is under the first share of
/// the greater, and may be all noise from the second. That spares a new note, and one that is dying away.
constexpr float newestLineShare = 0.04f, unsettledLine = 0.55f, settledLine = 0.75f;

constexpr Vectorised addSettledLines =
    [] (const float* lines, const float* means, float gain, float* levels, int count) noexcept
{
#pragma omp simd
    for (int bin = 0; bin < count; ++bin)
    {
        const auto line = lines[bin], mean = means[bin];
        const auto likeness = (line < mean ? line : mean) / ((line < mean ? mean : line) + 1e-30f);
        const auto settled = (likeness - unsettledLine) / (settledLine - unsettledLine);
        levels[bin] += gain * line * (settled < 0.0f ? 0.0f : settled > 1.0f ? 1.0f : settled);
    }
};

/// Lines below 900 Hz are all taken while together they lie 21 dB under the loudest frame, and none from 18 dB.
constexpr float faintLines = 0.008f, loudLines = 0.016f;
constexpr std::size_t droneBands = 15;

/// How far the low lines may be taken at all: if loud, they are as likely a pedal note as a machine.
float faintnessOfLowLines (const FloorFeatures& features, std::span<const float> shares) noexcept
{
    const auto underLoudest = features.row (FloorFeatures::linesUnderLoudest);
    auto power = 0.0f;
    for (std::size_t band = 0; band < droneBands; ++band)
        power += shares[band] * roughExp2 (underLoudest[band]);
    return std::clamp ((loudLines - power) / (loudLines - faintLines), 0.0f, 1.0f);
}

/// levels[n] = 2^(first + n * slope)
constexpr Vectorised fillGeometrically = [] (float first, float slope, float* levels, int count) noexcept
{
#pragma omp simd
    for (int n = 0; n < count; ++n)
        levels[n] = roughExp2 (first + slope * static_cast<float> (n));
};
} // namespace

NoiseTracker::Channel::Channel (const Timing& timing)
    : features (timing), network (features.bandCount()), bandFloors (features.bandCount()), floor (features.bins()),
      meanLines (floor)
{
}

NoiseTracker::NoiseTracker (const Timing& timing, int channelCount)
    : tick (timing.tickSamples), framesPerStatement (timing.window == Window::master ? 6 : 3)
{
    channels.reserve (channelCount);
    for (int channel = 0; channel < channelCount; ++channel)
        channels.emplace_back (timing);

    const auto bins = channels.front().features.bins();
    for (int bin = 0; bin <= bins; ++bin)
        binEdges.push_back (std::max (0.0f, static_cast<float> (bin) - 0.5f) / static_cast<float> (bins - 1));
}

void NoiseTracker::reset() noexcept
{
    for (auto& channel : channels)
    {
        channel.features.reset();
        std::fill (channel.floor.begin(), channel.floor.end(), 0.0f);
        std::fill (channel.meanLines.begin(), channel.meanLines.end(), 0.0f);
        ++channel.revision;
    }
}

void NoiseTracker::resume (std::span<const float> recentPeaks) noexcept
{
    for (std::size_t channel = 0; channel < std::min (recentPeaks.size(), channels.size()); ++channel)
        channels[channel].features.resume (recentPeaks[channel]);
}

void NoiseTracker::advance (int index, const Ring<float>& input, std::int64_t end) noexcept
{
    // A tick after the hop, so that it does not fall in the same block as the denoiser's frames.
    auto& channel = channels[index];
    auto& features = channel.features;
    if ((end - tick) % (frameSamples() / 2) != 0 || ! features.measure (input, end - tick))
        return;

    channel.network.advance (features.rows(), features.references(), features.age() == 1);
    blendInto (features.lines(), newestLineShare, channel.meanLines);
    if (features.age() <= framesOfNewFloor || features.age() % framesPerStatement == 0)
        stateFloor (channel);
}

void NoiseTracker::stateFloor (Channel& channel) noexcept
{
    const auto edges = channel.features.bandEdges();
    auto& floors = channel.bandFloors;
    std::copy_n (channel.network.floors().begin(), floors.size(), floors.begin());
    spareMaskedRumble (floors, edges);

    // Straight in decibels between the bands' centres, and level beyond the outer two.
    int bin = 0;
    auto fromBin = -1.0f, fromFloor = floors.front();
    for (std::size_t band = 0; band < floors.size(); ++band)
    {
        const auto toBin = 0.5f * static_cast<float> (edges[band] + edges[band + 1] - 1);
        const auto slope = (floors[band] - fromFloor) / (toBin - fromBin);
        const auto endBin = static_cast<int> (toBin) + 1;
        fillGeometrically (fromFloor + slope * (static_cast<float> (bin) - fromBin), slope, &channel.floor[bin],
                           endBin - bin);
        bin = endBin;
        fromBin = toBin;
        fromFloor = floors[band];
    }
    std::fill (channel.floor.begin() + bin, channel.floor.end(), roughExp2 (fromFloor));

    const auto lines = channel.features.lines(), shares = channel.network.lineShares();
    const auto faintness = faintnessOfLowLines (channel.features, shares);
    for (std::size_t band = 0; band < floors.size(); ++band)
        addSettledLines (&lines[edges[band]], &channel.meanLines[edges[band]],
                         lineMargin * shares[band] * (band < droneBands ? faintness : 1.0f),
                         &channel.floor[edges[band]], edges[band + 1] - edges[band]);
    ++channel.revision;
}

void NoiseTracker::fillLevels (int channel, std::span<float> levels) const noexcept
{
    meanOverBins (channels[channel].floor, binEdges, 1.0 / static_cast<double> (levels.size() - 1), levels);
}
} // namespace sincere
