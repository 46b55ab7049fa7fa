#include "Recording/Picture/Tile.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Dsp/VectorOps.h"
#include "Engine/Prior/Periodogram.h"
#include "Engine/Prior/Tapers.h"
#include "Recording/Picture/FrequencyAxis.h"

#include <numeric>

namespace sincere
{
namespace
{
/// About 170 ms, which draws the harmonics of hum as lines.
int longestWindowBits (double rateHz)
{
    constexpr double longestWindowSeconds = 0.17;
    return std::clamp (static_cast<int> (std::lround (std::log2 (longestWindowSeconds * rateHz))), 8, 16);
}

/// The window shortens as the root of the column, so that zooming in sharpens a click without losing all pitch at once.
int windowFramesFor (double rateHz, int zoom)
{
    const auto longest = longestWindowBits (rateHz);
    return 1 << std::clamp ((zoom + longest + 2) / 2, 6, longest);
}

/// Reads forwards only, as a compressed file is slow to seek in.
class SlidingAudio
{
public:
    SlidingAudio (TapReader& source, Tap wanted, std::int64_t aheadUntil)
        : reader (source), tap (wanted), readAheadEnd (aheadUntil)
    {
    }

    void moveTo (SampleRange range)
    {
        constexpr std::int64_t readAheadFrames = 1 << 15;
        if (range.within (held) == range)
            return;

        const auto kept = std::max<std::int64_t> (audio.empty() ? 0 : held.end - range.start, 0);
        held = { range.start, std::max (range.end, std::min (range.end + readAheadFrames, readAheadEnd)) };
        reader.read (tap, { range.start + kept, held.end }, fresh);
        audio.resize (fresh.size());
        for (std::size_t channel = 0; channel < audio.size(); ++channel)
        {
            auto& samples = audio[channel];
            samples.erase (samples.begin(), samples.end() - std::min<std::int64_t> (kept, std::ssize (samples)));
            samples.resize (kept);
            samples.insert (samples.end(), fresh[channel].begin(), fresh[channel].end());
        }
    }

    int channels() const noexcept { return static_cast<int> (audio.size()); }
    const float* at (int channel, std::int64_t frame) const { return audio[channel].data() + (frame - held.start); }

private:
    TapReader& reader;
    Tap tap;
    std::int64_t readAheadEnd;
    SampleRange held;
    TapReader::Channels audio, fresh;
};

/// The mean of the windows and channels that make one column.
class ColumnAnalyser
{
public:
    ColumnAnalyser (int windowFrames, int fftSize)
        : periodogram (fftSize), window (hannTaper (windowFrames)), power (periodogram.bins())
    {
        const FrequencyAxis inBins { fftSize / 2.0 };
        for (int row = 0; row <= Tile::rows; ++row)
            rowEdges[row] = static_cast<float> (inBins.hzAt (static_cast<double> (row) / Tile::rows));
    }

    void addWindow (const float* samples)
    {
        addPower (periodogram.transform ({ samples, window.size() }, window), 1.0f, power);
        ++windows;
    }

    void addToEnvelope (const float* samples, std::int64_t count)
    {
        auto low = envelopeSamples == 0 ? *samples : envelope.low, high = envelopeSamples == 0 ? low : envelope.high;
        auto energy = 0.0f;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : energy)
        for (std::int64_t n = 0; n < count; ++n)
        {
            low = samples[n] < low ? samples[n] : low;
            high = samples[n] > high ? samples[n] : high;
            energy += samples[n] * samples[n];
        }
        envelope = { low, high, envelope.meanSquare + energy };
        envelopeSamples += count;
    }

    /// And starts the next.
    void finish (Tile& tile, int column)
    {
        const auto scale = 1.0f / (windowEnergy * static_cast<float> (windows));
        for (int row = 0; row < Tile::rows; ++row)
        {
            const auto steps = (dbFromPower (scale * powerOfRow (row)) - Tile::lowestDb) / Tile::stepDb;
            tile.levels[row * TileKey::columns + column] =
                static_cast<std::uint8_t> (steps > 0.0f ? std::min (steps + 0.5f, 255.0f) : 0.0f);
        }
        envelope.meanSquare /= static_cast<float> (envelopeSamples);
        tile.envelopes[column] = envelope;

        std::ranges::fill (power, 0.0f);
        envelope = {};
        windows = envelopeSamples = 0;
    }

private:
    float powerOfRow (int row) const
    {
        const auto low = rowEdges[row], high = rowEdges[row + 1];
        if (high - low < 1.0f)
        {
            const auto centre = (low + high) / 2.0f;
            const auto bin = std::min (static_cast<int> (centre), periodogram.bins() - 2);
            return power[bin] + (centre - static_cast<float> (bin)) * (power[bin + 1] - power[bin]);
        }
        const auto first = static_cast<int> (low) + 1,
                   last = std::min (static_cast<int> (high), periodogram.bins() - 1);
        return std::accumulate (power.begin() + first, power.begin() + last + 1, 0.0f)
               / static_cast<float> (last + 1 - first);
    }

    Periodogram periodogram;
    Buffer<float> window, power;
    std::array<float, Tile::rows + 1> rowEdges {};
    float windowEnergy = energyOf (window);
    Envelope envelope;
    std::int64_t windows = 0, envelopeSamples = 0;
};
} // namespace

int tileReachFrames (double sampleRateHz) noexcept
{
    return 1 << (longestWindowBits (sampleRateHz) - 1);
}

std::unique_ptr<Tile> analyseTile (TapReader& reader, double sampleRateHz, const TileKey& key, TileEffort effort,
                                   const std::function<bool()>& isWanted)
{
    // Up to this many windows a column, they overlap by half and a sketch would save little.
    constexpr int fewWindows = 2, mostPadding = 4;
    const auto windowFrames = windowFramesFor (sampleRateHz, key.zoom);
    const auto columnFrames = key.columnFrames();
    const auto isShort = columnFrames <= fewWindows * windowFrames;
    const auto step = std::min<std::int64_t> (columnFrames, isShort ? windowFrames / 2 : windowFrames);

    auto tile = std::make_unique<Tile>();
    tile->isExact = isShort || effort == TileEffort::exact;
    SlidingAudio audio (reader, key.tap, tile->isExact ? key.frames().end + windowFrames / 2 : key.frames().start);
    ColumnAnalyser analyser (
        windowFrames, std::max (windowFrames, std::min (mostPadding * windowFrames, tileReachFrames (sampleRateHz))));

    for (int column = 0; column < TileKey::columns; ++column)
    {
        const auto first = key.frames().start + column * columnFrames;
        for (auto start = first; start < first + (tile->isExact ? columnFrames : step); start += step)
        {
            const auto windowStart = start + (step - windowFrames) / 2;
            audio.moveTo ({ windowStart, windowStart + windowFrames });
            const auto last = audio.channels() - 1;
            for (int channel = 0; channel <= last; ++channel)
            {
                if (key.channel != TileKey::allChannels && channel != std::min (key.channel, last))
                    continue;
                analyser.addWindow (audio.at (channel, windowStart));
                analyser.addToEnvelope (audio.at (channel, start), step);
            }
        }
        analyser.finish (*tile, column);
        if (! isWanted())
            return nullptr;
        if (first + columnFrames >= reader.frames())
            break;
    }
    return tile;
}
} // namespace sincere
