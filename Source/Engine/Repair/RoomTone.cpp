#include "Engine/Repair/RoomTone.h"

#include "Engine/Prior/Tapers.h"

#include <numbers>
#include <random>

namespace sincere
{
namespace
{
/// An excerpt fits in a pause between words. The quietest is kept for one to two times this many, about 4 s.
constexpr double longestExcerptMs = 100.0;
constexpr int excerptsInMemory = 48;

/// Every eighth sample is enough to rank the excerpts.
constexpr int energyStride = 8;

/// The floor is a band's median, which passes over partials as long as they take less than half of it.
constexpr int narrowestFloorBins = 16, floorBandsPerOctave = 4;

/// Where they take more, the valleys between them are deeper than those of any noise.
constexpr float mostFloorOverValley = 50.0f;
constexpr int binsPerValleyBin = 12;

constexpr double roomFadeMs = 3.0;
constexpr float noExcerpt = std::numeric_limits<float>::max();
} // namespace

RoomTone::RoomTone (SampleRate rate, int channelIndex, int longestGapSamples, int lookAheadSamples)
    : channel (channelIndex), longestSamples (longestGapSamples),
      fadeSamples (std::clamp (lookAheadSamples, 1, rate.samplesIn (roomFadeMs))),
      fft (static_cast<int> (std::bit_floor (static_cast<unsigned> (rate.samplesIn (longestExcerptMs))))),
      present { Buffer<float> (fft.size()), noExcerpt }, earlier (present), taper (fft.size()), frame (fft.size()),
      hop (fft.size() / 2), floor (fft.bins()), spectrum (fft.bins())
{
    fillSineTaper (taper);
}

void RoomTone::reset() noexcept
{
    present.energy = earlier.energy = noExcerpt;
    excerptsSeen = 0;
    gap = {};
    filledFrom.reset();
}

void RoomTone::considerExcerpt (const Region& region) noexcept
{
    const auto& data = region.channels[channel];
    const SampleRange range { region.extent.end - fft.size(), region.extent.end };
    if (data.damage.has (range, Damage::missing | Damage::dropout | Damage::thinned))
        return;

    auto energy = 0.0f;
    for (auto position = range.start; position < range.end; position += energyStride)
        energy += data.observed[position] * data.observed[position];
    if (energy == 0.0f || (energy < present.energy && ! region.findSilence (channel, range).isEmpty()))
        return;

    if (energy < present.energy)
    {
        data.observed.read (range.start, present.samples);
        present.energy = energy;
    }
    if (++excerptsSeen % excerptsInMemory == 0)
    {
        std::swap (present, earlier);
        present.energy = noExcerpt;
    }
}

void RoomTone::fill (Region& region, SampleRange range, std::int64_t timelineOffset) noexcept
{
    auto& data = region.channels[channel];
    for (auto run = data.damage.findRun (range, Damage::missing); ! run.isEmpty();
         run = data.damage.findRun ({ run.end, range.end }, Damage::missing))
    {
        if (run.start > gap.end || ! data.damage.is (run.start - 1, Damage::missing))
        {
            gap = run;
            filledFrom.reset();
        }
        gap = data.damage.extended (gap, Damage::missing, { gap.start, region.extent.end });
        if (gap.length() <= longestSamples)
            continue;

        if (! filledFrom)
        {
            filledFrom = run.start;
            learnFloor();
        }
        for (auto position = run.start; position < run.end; ++position)
        {
            const auto onTimeline = position + timelineOffset, inHop = onTimeline & (std::ssize (hop) - 1);
            draw ((onTimeline - inHop) / std::ssize (hop));
            const auto inside = std::min ({ position - *filledFrom, gap.end - position, std::int64_t { fadeSamples } });
            const auto gain = static_cast<float> (inside) / static_cast<float> (fadeSamples);
            data.mean[position] += gain * hop[inHop];
            data.variance[position] += gain * gain * floorPower;
        }
    }
}

/// Each bin keeps the excerpt's phase, so channels that were alike get like noise, and others do not.
void RoomTone::learnFloor() noexcept
{
    const auto& quietest = present.energy < earlier.energy ? present : earlier;
    drawnHop.reset();
    floorPower = 0.0f;
    std::ranges::fill (floor, 0.0f);
    if (quietest.energy == noExcerpt)
        return;

    // The cube of the sine leaks little from a partial into the floor.
    constexpr auto meanSquareOfTaper = 5.0f / 16.0f;
    for (int n = 0; n < fft.size(); ++n)
        frame[n] = quietest.samples[n] * taper[n] * taper[n] * taper[n];
    fft.forward (frame.data(), spectrum.data());

    const auto size = static_cast<float> (fft.size());
    for (int first = 1, end = 0; first < fft.size() / 2; first = end)
    {
        end = std::min (first + std::max (narrowestFloorBins, first / floorBandsPerOctave), fft.size() / 2);
        const auto powers = std::span (frame).first (end - first);
        std::transform (&spectrum[first], &spectrum[end], powers.begin(), [] (auto bin) { return std::norm (bin); });
        std::ranges::sort (powers);
        const auto level = std::min (powers[powers.size() / 2] / std::numbers::ln2_v<float>,
                                     mostFloorOverValley * powers[powers.size() / binsPerValleyBin]);
        const auto binPower = level / (meanSquareOfTaper * size * size);
        floorPower += 2.0f * binPower * static_cast<float> (powers.size());
        for (auto bin = first; bin < end; ++bin)
            if (const auto power = std::norm (spectrum[bin]); power > 0.0f)
                floor[bin] = spectrum[bin] / std::sqrt (power) * std::sqrt (binPower);
    }
}

/// A hop is the fall of one frame and the rise of the next. In each, every bin is turned by random quarters of a cycle.
void RoomTone::draw (std::int64_t hopIndex) noexcept
{
    if (drawnHop == hopIndex)
        return;
    drawnHop = hopIndex;

    constexpr std::array<std::complex<float>, 4> turns {
        { { 1.0f, 0.0f }, { 0.0f, 1.0f }, { -1.0f, 0.0f }, { 0.0f, -1.0f } }
    };
    std::ranges::fill (hop, 0.0f);
    for (const auto half : { 0, 1 })
    {
        std::mt19937 random (static_cast<std::uint32_t> (hopIndex - half));
        std::ranges::transform (floor, spectrum.begin(),
                                [&] (auto bin) { return bin * turns[random() % turns.size()]; });
        fft.inverse (spectrum.data(), frame.data());
        for (std::size_t n = 0, from = half * hop.size(); n < hop.size(); ++n)
            hop[n] += taper[from + n] * frame[from + n];
    }
}
} // namespace sincere
