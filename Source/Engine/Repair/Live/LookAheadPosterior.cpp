#include "Engine/Repair/Live/LookAheadPosterior.h"

#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Live/Products.h"

#include <limits>

namespace sincere
{
namespace
{
/// Clipped samples that were just released are solved again, or their errors would be taken for signal.
constexpr int lookBackSamples = 32;

/// Real audio often brings this many times the innovations' energy that a fitted model expects.
constexpr double ordinaryMisfit = 30.0;

/// With A the whitening filter as a matrix over `length` samples, Q is A' A at the unknowns' rows and columns. The
/// products for a row are those of the row after it and a few more, so the rows are filled from the last.
SINCERE_VECTORISED void fillPrecision (const double* whitener, std::span<const int> offsets, int length,
                                       double* lagProducts, CensoredGaussian& gaussian) noexcept
{
    std::fill_n (lagProducts, length, 0.0);
    auto tap = 0;
    for (auto i = static_cast<int> (offsets.size()) - 1; i >= 0; --i)
    {
        for (; tap < length - offsets[i]; ++tap)
            addMultiple (whitener + tap, whitener[tap], offsets[i] + 1, lagProducts);

        auto* row = gaussian.precisionRow (i);
        for (int j = 0; j <= i; ++j)
            row[j] = lagProducts[offsets[i] - offsets[j]];
    }
}

SINCERE_VECTORISED void fillPull (const double* whitener, std::span<const int> offsets,
                                  std::span<const double> innovations, double* pull) noexcept
{
    for (const auto offset : offsets)
        *pull++ = -dotProduct (whitener, &innovations[offset], std::ssize (innovations) - offset);
}

float bendAt (const Ring<float>& samples, std::int64_t position) noexcept
{
    return std::abs (samples[position - 1] - 2.0f * samples[position] + samples[position + 1]);
}

/// How sharply the audio may bend and still be taken as sound, from how it did just before `end`.
float sharpestUsualBend (const Track& track, std::int64_t end) noexcept
{
    // A forecast is smoother than the audio that will end it, so mostly forecast says nothing.
    constexpr int recentSamples = 256;
    if (track.findRun ({ end - recentSamples / 2, end }, Damage::gap).length() == recentSamples / 2)
        return std::numeric_limits<float>::infinity();

    // Clipping often comes with an attack, which bends sharply too.
    const auto sharpestOverMean = isAmong (track.damageAt (end), Damage::clipped) ? 40.0f : 20.0f;
    auto sum = 0.0f;
    for (auto position = end - recentSamples; position < end; ++position)
        sum += bendAt (track.estimate(), position - 1);
    return sharpestOverMean * sum / recentSamples;
}

/// Clicks are marked only as they leave the look-ahead, and some never. Taken as sound, one would be magnified.
bool mayBeClick (const Track& track, std::int64_t position, float sharpestBend) noexcept
{
    for (auto centre = position - 1; centre <= position + 1 && centre + 1 < track.end(); ++centre)
        if (bendAt (track.received(), centre) > sharpestBend
            && ! track.hasDamage ({ centre - 1, centre + 2 }, Damage::any))
            return true;
    return false;
}

double sideOf (Damage kind) noexcept
{
    return isAmong (kind, Damage::clipped) ? (kind == Damage::clippedHigh ? 1.0 : -1.0) : 0.0;
}
} // namespace

LookAheadPosterior::LookAheadPosterior (const Timing& timing, int highestOrder)
    : tickSamples (timing.tickSamples),
      longestSamples (std::min (lookBackSamples + timing.tickSamples + timing.repairSamples, highestOrder)),
      mostUnknowns (std::max (96, lookBackSamples + tickSamples + 32)), samples (highestOrder + longestSamples),
      innovations (longestSamples), pull (mostUnknowns), lagProducts (longestSamples), gaussian (mostUnknowns)
{
    offsets.reserve (mostUnknowns);
    bounds.reserve (mostUnknowns);
}

void LookAheadPosterior::solve (const Track& track, const Autoregression& model, SampleRange gap,
                                const Ring<float>& forecasts) noexcept
{
    findUnknowns (track);

    const auto order = model.order();
    const SampleRange read { start - order, start + length };
    for (auto position = read.start; position < read.end; ++position)
        samples[position - read.start] = track.estimate()[position];
    for (auto position = gap.within (read).start; position < gap.within (read).end; ++position)
        samples[position - read.start] = forecasts[position];
    for (const auto offset : offsets)
        samples[order + offset] = 0.0;

    const auto known = std::span (innovations).first (length);
    model.whiten (samples, known);
    fillPull (model.whitener().data(), offsets, known, pull.data());
    fillPrecision (model.whitener().data(), offsets, length, lagProducts.data(), gaussian);
    gaussian.solve (std::span (pull).first (offsets.size()), bounds, std::max (model.innovationVariance(), 1e-60));
    const auto unexplained = dotProduct (known.data(), known.data(), length) - gaussian.energyExplained();
    misfit = std::max (0.0, unexplained - ordinaryMisfit * length * model.innovationVariance());
}

double LookAheadPosterior::innovationAt (std::int64_t position, const Autoregression& model) const noexcept
{
    const auto offset = position - start;
    if (offset >= length)
        return 0.0;

    auto innovation = innovations[offset];
    for (int i = 0; i < size() && offsets[i] <= offset; ++i)
        innovation += model.whitener()[offset - offsets[i]] * meanOf (i);
    return innovation;
}

void LookAheadPosterior::findUnknowns (const Track& track) noexcept
{
    const auto pending = track.pending();
    start = track.findDamage ({ pending.start - lookBackSamples, pending.start }, Damage::clipped);
    if (start == pending.start)
        start = track.findDamage (pending, Damage::any);

    const auto sharpestBend = sharpestUsualBend (track, start);
    const auto reach = static_cast<int> (std::min<std::int64_t> (track.end() - start, longestSamples));
    offsets.clear();
    bounds.clear();

    // Missing samples after the last that says anything would only cost time, unless they are due.
    length = static_cast<int> (pending.start + tickSamples - start);
    for (int offset = 0; offset < reach; ++offset)
    {
        auto kind = track.damageAt (start + offset);
        const auto isSuspect = kind == Damage::none && mayBeClick (track, start + offset, sharpestBend);
        kind = isSuspect ? Damage::click : kind;
        if (isSuspect || isAmong (kind, start + offset < pending.start ? Damage::clipped : Damage::any))
        {
            if (size() == mostUnknowns)
                break;
            offsets.push_back (offset);
            bounds.push_back ({ track.received()[start + offset], sideOf (kind) });
        }
        if (! isAmong (kind, Damage::gap | Damage::thinned))
            length = std::max (length, offset + 1);
    }

    while (offsets.back() >= length)
    {
        offsets.pop_back();
        bounds.pop_back();
    }
}
} // namespace sincere
