#include "Engine/Denoise/NoiseTracker.h"

#include "Engine/Denoise/RoughLog.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>
#include <cstdlib>

namespace sincere
{
namespace
{
float P (const char* n, float d)
{
    auto* s = getenv (n);
    return s ? atof (s) : d;
}
constexpr int framesAveraged = 3;
const float retainedPerFrame = P ("RET", 0.985f);
const int narrowestBandBins = P ("NB", 3);
constexpr int mostBinsCounted = 32;

/// A step is a third of a doubling, about 1 dB, from -220 dBFS up.
constexpr int histogramSteps = 256;
constexpr float stepsPerDoubling = 3.0f, lowestDoubling = -73.0f;

const float lowQuantile = P ("Q", 0.05f), quantileOffset = P ("QO", 5.6f), meanOffset = P ("MO", 2.1f),
            top = P ("TOP", 1.76f);
const float stiffness = P ("ST", 1), shapePower = P ("SP", 4), belowWeight = P ("BW", 1), bias = P ("BI", 0),
            minW = P ("MW", 0.001f);

float stepOf (float level) noexcept
{
    return std::clamp ((roughLog2 (level) - lowestDoubling) * stepsPerDoubling, 0.0f, histogramSteps - 1.0f);
}

float levelAt (float step) noexcept
{
    return roughExp2 (std::clamp (step, 0.0f, float { histogramSteps }) / stepsPerDoubling + lowestDoubling);
}

int strideOver (int bins) noexcept
{
    return (bins + mostBinsCounted - 1) / mostBinsCounted;
}
} // namespace

NoiseTracker::NoiseTracker (const Timing& timing, int channelCount)
    : tick (timing.tickSamples),
      periodogram (static_cast<int> (std::bit_floor (static_cast<unsigned> (timing.samplesIn (P ("FR", 130.0)))))),
      taper (hannTaper (periodogram.size())), frame (taper.size())
{
    // The first and last bins are real, so their levels scatter differently.
    const auto end = periodogram.bins() - 1;
    for (int first = 1; first < end;)
    {
        const auto wanted = std::max (narrowestBandBins, first / 4);
        bands.push_back ({ first, first + 3 * wanted / 2 > end ? end - first : wanted });
        first += bands.back().count;
    }

    readings.resize (bands.size());
    weights = pivots = curve = std::vector<float> (bands.size());
    channels.assign (channelCount, { .frames = Buffer<float> (framesAveraged * periodogram.bins()),
                                     .counts = Buffer<float> (bands.size() * histogramSteps),
                                     .lowestSteps = std::vector<int> (bands.size()),
                                     .floor = curve });
}

void NoiseTracker::reset() noexcept
{
    for (auto& channel : channels)
    {
        // With no frames counted, the next count clears the histograms.
        channel.usableFrames = 0;
        channel.framesCounted = 0.0f;
        std::fill (channel.floor.begin(), channel.floor.end(), 0.0f);
        ++channel.revision;
    }
}

void NoiseTracker::advance (int index, const Ring<float>& input, std::int64_t end) noexcept
{
    // Channels take turns, so that no block pays for them all.
    const auto hop = periodogram.size() / 2, turn = index * 3 * tick % hop;
    auto& channel = channels[index];
    if (((end - tick) & (hop - 1)) != turn || ! measure (channel, input, end - tick - turn))
        return;

    count (channel);
    for (int band = 0; band < std::ssize (bands); ++band)
        readings[band] = read (channel, band);
    joinBands (channel);
    ++channel.revision;
}

bool NoiseTracker::measure (Channel& channel, const Ring<float>& input, std::int64_t end) noexcept
{
    // Digital silence says nothing of the noise, and a frame that is partly silent would understate it.
    input.read (end - periodogram.size(), frame);
    if (std::search_n (frame.begin(), frame.end(), periodogram.size() / 8, 0.0f) != frame.end())
    {
        channel.usableFrames = 0;
        return false;
    }

    const auto bins = periodogram.bins();
    const auto slot = end / (periodogram.size() / 2) % framesAveraged;
    periodogram.measure (frame, taper, std::span (channel.frames).subspan (slot * bins, bins));
    channel.usableFrames = std::min (channel.usableFrames + 1, framesAveraged);
    return channel.usableFrames == framesAveraged;
}

void NoiseTracker::count (Channel& channel) const noexcept
{
    const auto retained = channel.framesCounted > 0.0f ? retainedPerFrame : 0.0f;
    for (auto& value : channel.counts)
        value *= retained;
    channel.framesCounted = retained * channel.framesCounted + 1.0f;

    for (std::size_t band = 0; band < bands.size(); ++band)
    {
        const auto [first, binCount] = bands[band];
        const auto stride = strideOver (binCount);
        for (int bin = first; bin < first + binCount; bin += stride)
        {
            float sum = 0.0f;
            for (int slot = 0; slot < framesAveraged; ++slot)
                sum += channel.frames[slot * periodogram.bins() + bin];
            const auto step = static_cast<int> (stepOf (sum * (1.0f / framesAveraged)));
            channel.counts[band * histogramSteps + step] += 1.0f;
            channel.lowestSteps[band] = std::min (channel.lowestSteps[band], step);
        }
    }
}

NoiseTracker::Reading NoiseTracker::read (Channel& channel, int band) const noexcept
{
    const auto counts = std::span (channel.counts).subspan (band * histogramSteps, histogramSteps);
    const auto stride = strideOver (bands[band].count), binsCounted = (bands[band].count + stride - 1) / stride;
    const auto total = channel.framesCounted * static_cast<float> (binsCounted);

    auto& lowest = channel.lowestSteps[band];
    for (; lowest + 1 < histogramSteps && counts[lowest] < 1e-3f; ++lowest)
        counts[lowest] = 0.0f;

    auto step = lowest;
    auto wanted = lowQuantile * total;
    for (; step + 1 < histogramSteps && counts[step] < wanted; ++step)
        wanted -= counts[step];
    const auto quantile = static_cast<float> (step) + wanted / std::max (counts[step], wanted);

    // Where signal covers most of the band, the quantile lies higher in the noise's peak. The mean level of the
    // peak's lower side corrects for that.
    auto level = quantile + quantileOffset;
    float below = 0.0f;
    for (int round = 0; round < 4; ++round)
    {
        float sum = 0.0f;
        below = 0.0f;
        const auto limit = std::min (level + top, float { histogramSteps });
        for (step = std::max (lowest, static_cast<int> (level) - 12); step < limit; ++step)
        {
            const auto part = counts[step] * std::min (1.0f, limit - static_cast<float> (step));
            below += part;
            sum += part * levelAt (static_cast<float> (step) + 0.5f);
        }
        level = std::max (quantile, stepOf (sum / (below + 1e-9f) * (1.0f / 0.796f)));
    }

    const auto share = std::min (1.0f, below / (0.826f * total));
    return { level, std::min (total * (1.0f / 30.0f), 8.0f) * (std::pow (share, shapePower) + minW) };
}

void NoiseTracker::joinBands (Channel& channel) noexcept
{
    // The curve minimises the weighted squared distances to the readings plus its own squared steps. Signal only
    // ever raises a reading, so those that lie under the curve are believed.
    const auto last = static_cast<int> (bands.size()) - 1;
    for (int band = 0; band <= last; ++band)
        weights[band] = readings[band].weight;

    for (int round = 0; round < 4; ++round)
    {
        for (int band = 0; band <= last; ++band)
        {
            const auto carried = band > 0 ? stiffness / (pivots[band - 1] + stiffness) : 0.0f;
            pivots[band] = weights[band] + (band > 0 ? carried * pivots[band - 1] : 0.0f);
            curve[band] = weights[band] * readings[band].levelDb + (band > 0 ? carried * curve[band - 1] : 0.0f);
        }
        curve[last] /= pivots[last];
        for (int band = last - 1; band >= 0; --band)
            curve[band] = (curve[band] + stiffness * curve[band + 1]) / (pivots[band] + stiffness);

        for (int band = 0; band <= last; ++band)
            weights[band] = readings[band].weight
                            + belowWeight * std::clamp ((curve[band] - readings[band].levelDb) * 0.5f, 0.0f, 4.0f);
    }

    for (int band = 0; band <= last; ++band)
        channel.floor[band] = levelAt (std::min (curve[band], readings[band].levelDb + 3.0f) + bias);
}

void NoiseTracker::fillLevels (int channel, std::span<float> levels) const noexcept
{
    const auto& floor = channels[channel].floor;
    const auto binsPerOwnBin = static_cast<float> (levels.size() - 1) / static_cast<float> (periodogram.bins() - 1);

    int bin = 0;
    auto fromBin = -1.0f, fromLevel = floor.front();
    for (std::size_t band = 0; band < bands.size(); ++band)
    {
        const auto toBin = binsPerOwnBin * (bands[band].first + 0.5f * (bands[band].count - 1));
        const auto slope = (floor[band] - fromLevel) / (toBin - fromBin);
        for (const auto endBin = static_cast<int> (toBin) + 1; bin < endBin; ++bin)
            levels[bin] = std::max (0.0f, fromLevel + slope * (static_cast<float> (bin) - fromBin));
        fromBin = toBin;
        fromLevel = floor[band];
    }
    std::fill (levels.begin() + bin, levels.end(), fromLevel);
}
} // namespace sincere
