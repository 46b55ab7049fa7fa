#include "Engine/Repair/Solvers/Censored/BoundedDescent.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
constexpr float unbounded = 1e12f;
constexpr int samplesBesideCut = 16, mostCuts = 16;
constexpr double longestGuessMs = 20.0;

constexpr Vectorised descend = [] (const float* lower, const float* upper, float momentum, float topSpeed,
                                   std::int64_t count, float* gradient, float* velocity, float* mean,
                                   float* probe) noexcept
{
#pragma omp simd
    for (std::int64_t n = 0; n < count; ++n)
    {
        const auto carried = momentum * velocity[n], slowed = carried > topSpeed ? topSpeed : carried;
        const auto moved = mean[n] + (slowed < -topSpeed ? -topSpeed : slowed) - gradient[n];
        const auto low = lower[n], high = upper[n];
        const auto raised = moved < low ? low : moved, next = raised > high ? high : raised;
        velocity[n] = next - mean[n];
        mean[n] = next;
        probe[n] = next + BoundedDescent::probeReach * velocity[n];
        gradient[n] = 0.0f;
    }
};
} // namespace

BoundedDescent::BoundedDescent (SampleRate rate, int stretchSamples)
    : longestGuessSamples (rate.samplesIn (longestGuessMs)), lower (stretchSamples), upper (lower), means (lower),
      velocities (lower), gradients (lower), probes (lower)
{
    cuts.reserve (mostCuts);
    cells.reserve (stretchSamples / DamageMap::cellSamples + 1);
}

void BoundedDescent::layOut (const Region& region, int channel, std::int64_t start, SampleRange solved,
                             bool isAllUnknown) noexcept
{
    whole = { start, start + std::ssize (means) };
    open = solved.start;
    arrived = std::min (whole.end, region.extent.end);
    findCuts (region, channel);

    cells.clear();
    for (auto position = whole.start; position < solved.end; position += DamageMap::cellSamples)
    {
        const auto cell = whole.within ({ position, position + DamageMap::cellSamples });
        const auto isUnknown =
            isAllUnknown || cell.end > arrived || region.channels[channel].damage.has (cell, Damage::any);
        if (! (cell.end > open && isUnknown)
            && std::ranges::all_of (cuts, [&] (SampleRange cut) { return cut.within (cell).isEmpty(); }))
            continue;

        if (cells.empty() || cells.back().end < cell.start - start)
            cells.push_back ({ cell.start - start, 0 });
        cells.back().end = cell.end - start;
    }
}

/// Sound that starts from silence, or dies away into it, does so in steps like its others.
void BoundedDescent::findCuts (const Region& region, int index) noexcept
{
    const auto& channel = region.channels[index];
    const auto isCut = [&] (std::int64_t edge, SampleRange sound)
    {
        sound = sound.within ({ whole.start, arrived });
        return ! sound.isEmpty()
               && (channel.damage.has (sound, Damage::any)
                   || std::abs (channel.observed[edge]) > extremesOf (channel.observed, sound).largestStep);
    };

    cuts.clear();
    for (auto silence = region.findSilence (index, { whole.start, arrived });
         ! silence.isEmpty() && cuts.size() < mostCuts; silence = region.findSilence (index, { silence.end, arrived }))
        if (isCut (silence.start - 1, { silence.start - samplesBesideCut, silence.start })
            || isCut (silence.end, { silence.end, silence.end + samplesBesideCut }))
            cuts.push_back (silence);
}

SampleRange BoundedDescent::sound() const noexcept
{
    SampleRange found { whole.start, arrived };
    for (const auto cut : cuts)
        found = found.within (cut.start == whole.start ? SampleRange { cut.end, arrived }
                                                       : SampleRange { whole.start, cut.start });
    return found;
}

void BoundedDescent::load (const Region::Channel& channel, SampleRange part) noexcept
{
    const auto in = [&] (Buffer<float>& values, SampleRange range)
    {
        range = range.within (part);
        return range.isEmpty() ? std::span<float>()
                               : std::span (values).subspan (range.start - whole.start, range.length());
    };
    const auto setFree = [&] (SampleRange range)
    {
        std::ranges::fill (in (lower, range), -unbounded);
        std::ranges::fill (in (upper, range), unbounded);
    };

    for (auto* values : { &means, &velocities, &gradients })
        std::ranges::fill (in (*values, part), 0.0f);
    channel.mean.read (part.start, in (means, { part.start, arrived }));
    loadedEnd = std::min (part.end, arrived);
    const auto unsettled = part.within ({ open, arrived });
    guess (channel, unsettled);
    for (auto* values : { &lower, &upper, &probes })
        std::ranges::copy (in (means, part), in (*values, part).begin());

    for (const auto cell : cells)
        observe (channel, unsettled.within ({ whole.start + cell.start, whole.start + cell.end }));
    setFree ({ arrived, whole.end });
    std::ranges::for_each (cuts, setFree);
}

/// A line across a run of thinned samples, and over a clipped one the cubic that takes up the slopes at its ends. From
/// zeros or flat tops, the prior of a steady note would learn the damage's harmonics as its own.
void BoundedDescent::guess (const Region::Channel& channel, SampleRange part) noexcept
{
    const auto& damage = channel.damage;
    const SampleRange limits { part.start - longestGuessSamples, std::min (part.end + longestGuessSamples, arrived) };
    for (const auto kinds : { Damage::thinned, Damage::clipped })
        for (auto piece = damage.findRun (part, kinds); ! piece.isEmpty();
             piece = damage.findRun ({ piece.end, part.end }, kinds))
        {
            // Slopes over a quarter of the run's length are little swayed by noise.
            const auto run = damage.extended (piece, kinds, limits);
            const auto reach = (run.length() + 3) / 4;
            if (run.start == limits.start || run.end + reach >= limits.end
                || (kinds == Damage::clipped
                    && damage.has ({ run.start - reach, run.end + reach }, Damage::gap | Damage::thinned)))
                continue;

            const auto& input = channel.observed;
            const auto scale = static_cast<float> (run.length()) / static_cast<float> (reach);
            const auto isLine = kinds == Damage::thinned;
            const auto early =
                isLine ? channel.mean[run.start - 1] : scale * (input[run.start] - input[run.start - reach]);
            const auto late =
                isLine ? channel.mean[run.end] : scale * (input[run.end - 1] - input[run.end - 1 + reach]);
            const auto stride = 1.0f / static_cast<float> (run.length() + 1);
            for (auto position = piece.start; position < piece.end; ++position)
                if (const auto x = stride * static_cast<float> (position + 1 - run.start);
                    channel.mean[position] == input[position])
                    means[position - whole.start] += (isLine ? 1.0f : x * (1.0f - x)) * (early + x * (late - early));
        }
}

void BoundedDescent::observeArrivals (const Region& region, int channel) noexcept
{
    const SampleRange arrivals { arrived, std::min (whole.end, region.extent.end) };
    observe (region.channels[channel], { arrivals.start, region.findSilence (channel, arrivals).start });
    arrived = arrivals.end;
}

void BoundedDescent::release (std::int64_t position) noexcept
{
    const auto n = position - whole.start;
    lower[n] = -unbounded;
    upper[n] = unbounded;
    probes[n] = means[n] = (means[n - 1] + means[position + 1 < loadedEnd ? n + 1 : n - 1]) / 2.0f;
}

void BoundedDescent::observe (const Region::Channel& channel, SampleRange part) noexcept
{
    for (auto position = part.start; position < part.end; ++position)
    {
        const auto n = position - whole.start;
        const auto isClick = channel.damage[position] == Damage::click;
        const auto kind = isClick ? Damage::none : channel.damage[position];
        const auto sample = isClick ? channel.mean[position] : channel.observed[position];
        lower[n] = (kind == Damage::none) | (kind == Damage::clippedHigh) ? sample : -unbounded;
        upper[n] = (kind == Damage::none) | (kind == Damage::clippedLow) ? sample : unbounded;
        probes[n] = means[n] = std::min (std::max (means[n], lower[n]), upper[n]);
    }
}

void BoundedDescent::step (float momentum, float topSpeed) noexcept
{
    for (const auto [n, end] : cells)
        descend (&lower[n], &upper[n], momentum, topSpeed, end - n, &gradients[n], &velocities[n], &means[n],
                 &probes[n]);
}
} // namespace sincere
