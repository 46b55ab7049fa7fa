#include "Engine/Denoise/NoiseTracker.h"

#include "Engine/Denoise/RoughLog.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
/// Frames last from half of this up to all of it, and overlap by half.
constexpr double longestTrackingFrameMs = 130.0;
constexpr int framesAveraged = 3, narrowestBandBins = 3, mostBinsCounted = 64;

constexpr double floorMemoryMs = 3000.0;

/// A step is a third of a doubling, about 1 dB, from -220 dBFS up.
constexpr int histogramSteps = 256;
constexpr float stepsPerDoubling = 3.0f, lowestDoubling = -73.0f;

/// Noise averaged over three frames has a gamma distribution. 5% of it lies 5.6 steps or more below its mean.
constexpr float lowQuantile = 0.05f, stepsFromQuantile = 5.6f;

/// 82.6% of it lies below 1.5 times its mean, and that part averages 0.796 times the mean.
constexpr float stepsToPeakEnd = 1.76f, shareInPeak = 0.826f, meanOfPeak = 0.796f;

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
      periodogram (
          static_cast<int> (std::bit_floor (static_cast<unsigned> (timing.samplesIn (longestTrackingFrameMs))))),
      retainedPerFrame (std::exp (-0.5f * periodogram.size() / static_cast<float> (timing.samplesIn (floorMemoryMs)))),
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
    // A tick after the hop, so that it does not fall in the same block as the denoiser's frames.
    const auto hop = periodogram.size() / 2;
    auto& channel = channels[index];
    if (((end - tick) & (hop - 1)) != 0 || ! measure (channel, input, end - tick))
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
    const auto slot = [&] (int framesAgo)
    { return &channel.frames[(end / (periodogram.size() / 2) + framesAveraged - framesAgo) % framesAveraged * bins]; };
    periodogram.measure (frame, taper, { slot (0), static_cast<std::size_t> (bins) });
    channel.usableFrames = std::min (channel.usableFrames + 1, framesAveraged);

    // So that there is a floor at once, the bins on either side stand in for the two frames before the first.
    if (channel.framesCounted == 0.0f)
    {
        for (int bin = 0; bin < bins; ++bin)
        {
            slot (1)[bin] = slot (0)[bin >= 2 ? bin - 2 : bin];
            slot (2)[bin] = slot (0)[bin + 2 < bins ? bin + 2 : bin];
        }
        channel.usableFrames = framesAveraged;
    }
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
    auto level = quantile + stepsFromQuantile;
    float below = 0.0f;
    for (int round = 0; round < 4; ++round)
    {
        float sum = 0.0f;
        below = 0.0f;
        const auto limit = std::min (level + stepsToPeakEnd, float { histogramSteps });
        for (step = std::max (lowest, static_cast<int> (level) - 12); step < limit; ++step)
        {
            const auto part = counts[step] * std::min (1.0f, limit - static_cast<float> (step));
            below += part;
            sum += part * levelAt (static_cast<float> (step) + 0.5f);
        }
        level = std::max (quantile, stepOf (sum / (below + 1e-9f) * (1.0f / meanOfPeak)));
    }

    // The reading is believed where the peak holds nearly all of the band, and is as wide as noise makes it:
    // a steady tone's is narrower.
    const auto width = std::clamp (0.5f * (level - quantile) - 1.0f, 0.1f, 1.0f);
    const auto share = width * std::min (1.0f, below / (shareInPeak * total) + 0.3f / std::sqrt (total));
    const auto belief = std::pow (share, 6.0f), support = std::min (total / 30.0f, 8.0f);
    return { level, support * (belief * belief + 0.001f * share * share), belief * std::min (1.0f, 0.25f * support),
             level + 12.0f / std::sqrt (total) };
}

void NoiseTracker::joinBands (Channel& channel) noexcept
{
    // Signal only ever raises a reading, so one that lies under the curve is believed after all.
    for (std::size_t band = 0; band < bands.size(); ++band)
        weights[band] = readings[band].weight;
    for (int round = 0; round < 4; ++round)
    {
        fitCurve();
        for (std::size_t band = 0; band < bands.size(); ++band)
            weights[band] =
                readings[band].weight + std::clamp (0.5f * (curve[band] - readings[band].highestStep), 0.0f, 4.0f);
    }

    // A floor that is a little low lets chance peaks through, so it errs upwards, most while it is new.
    const auto margin = 0.3f + 2.0f / (channel.framesCounted + 2.0f);
    for (std::size_t band = 0; band < bands.size(); ++band)
    {
        const auto& reading = readings[band];
        const auto step = std::min (std::lerp (curve[band], reading.step, reading.belief), reading.highestStep + 2.0f);
        channel.floor[band] = levelAt (step + margin);
    }
}

void NoiseTracker::fitCurve() noexcept
{
    // Minimises the weighted squared distances to the readings plus the curve's squared steps: a tridiagonal system.
    float pivot = 0.0f, sum = 0.0f;
    for (std::size_t band = 0; band < bands.size(); ++band)
    {
        curve[band] = sum = weights[band] * readings[band].step + sum / (pivot + 1.0f);
        pivots[band] = pivot = weights[band] + pivot / (pivot + 1.0f);
    }

    curve.back() /= pivot;
    for (auto band = bands.size() - 1; band-- > 0;)
        curve[band] = (curve[band] + curve[band + 1]) / (pivots[band] + 1.0f);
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

    // Nothing was measured at 0 Hz, where rumble is strongest.
    levels.front() *= 2.0f;
}
} // namespace sincere
