#include "Gp/Periodogram.h"

#include "Gp/Rank.h"

#include <bit>
#include <numeric>
#include <unsupported/Eigen/FFT>

namespace sincere::gp
{
double highestResolvableFrequency (const Observations& data)
{
    std::vector<double> gaps;
    for (size_t i = 1; i < data.size(); ++i)
        gaps.push_back (data.times[i] - data.times[i - 1]);
    return 0.5 / std::max (valueAtRank (gaps, gaps.size() / 4), valueAtRank (gaps, gaps.size() / 2) / 4.0);
}

Periodogram::Periodogram (const Observations& data, double highestFrequency)
{
    // Readings go to the nearest point of a fine grid. Should the record not fit, it wraps round, which only
    // samples the same periodogram more coarsely.
    const size_t pointsPerCycle = data.size() < 100000 ? 16 : 4;
    const double rate = highestFrequency * pointsPerCycle;
    const auto size = std::bit_ceil (static_cast<size_t> (std::clamp (1.5 * data.duration() * rate, 256.0, 0x1p22)));

    std::vector<double> grid (size);
    double taperEnergy = 0.0;
    for (size_t i = 0; i < data.size(); ++i)
    {
        const double taper = data.weights[i] * std::sin (std::numbers::pi * (i + 0.5) / data.size());
        const double position = std::round ((data.times[i] - data.times.front()) * rate);
        grid[static_cast<size_t> (std::fmod (position, size))] += taper * data.values[i];
        taperEnergy += taper * taper / data.weights[i];
    }

    std::vector<std::complex<double>> spectrum (size / 2 + 1);
    Eigen::FFT<double> fft;
    fft.SetFlag (Eigen::FFT<double>::HalfSpectrum);
    fft.fwd (spectrum.data(), grid.data(), std::ssize (grid));

    step = rate / size;
    independentPerBin = std::min (1.0, step * data.duration() / 1.5);
    const double scale = data.duration() / (taperEnergy * data.totalWeight());
    cumulative = { 0.0 };
    for (size_t k = 0; k < size / pointsPerCycle; ++k)
    {
        bins.push_back (scale * (std::norm (spectrum[k]) + std::norm (spectrum[k + 1])));
        cumulative.push_back (cumulative.back() + bins.back());
    }
    floorDensity = std::max (valueAtRank (bins, bins.size() / 2) / 0.75, 1.0e-12 * cumulative.back() / bins.size());
}

size_t Periodogram::binOf (double frequency) const
{
    return static_cast<size_t> (std::clamp (std::round (frequency / step), 0.0, static_cast<double> (bins.size())));
}

double Periodogram::averageDensity (Band band) const
{
    const auto begin = std::min (binOf (band.low), bins.size() - 1), end = std::max (begin + 1, binOf (band.high));
    return powerBetween (begin, end) / (end - begin);
}

double Periodogram::quantile (double share, Band band) const
{
    const double level = std::lerp (cumulative[binOf (band.low)], cumulative[binOf (band.high)], share);
    return step * (std::lower_bound (cumulative.begin(), cumulative.end(), level) - cumulative.begin());
}

double Periodogram::whittle (double power, size_t binCount) const
{
    return binCount == 0 ? 0.0 : -independentPerBin * binCount * std::log (power / binCount + 1.0e-3 * floorDensity);
}

std::vector<size_t> Periodogram::candidateEdges() const
{
    constexpr int count = 96;
    std::vector<size_t> edges { 0 };
    for (int i = 0; i <= count; ++i)
    {
        const double share = static_cast<double> (i) / count, atShare = quantile (share, {});
        for (const double frequency : { step * std::pow (bins.size(), share), step * bins.size() * share,
                                        atShare - 4.0 * step, atShare, atShare + 4.0 * step })
            edges.push_back (binOf (frequency));
    }
    std::sort (edges.begin(), edges.end());
    edges.erase (std::unique (edges.begin(), edges.end()), edges.end());
    return edges;
}

Band Periodogram::strongestBand (std::optional<double> carrier, std::optional<double> bandwidth) const
{
    if (carrier && bandwidth)
        return Band::around (*carrier, *bandwidth);

    const double top = step * bins.size();
    auto best =
        carrier ? Band::around (*carrier, *carrier > 0.0 ? *carrier : top) : Band { 0.0, bandwidth.value_or (top) };
    double bestScore = whittle (cumulative.back(), bins.size());
    const auto consider = [&] (Band band)
    {
        const auto count = binOf (band.high) - binOf (band.low);
        const double inside = powerBetween (binOf (band.low), binOf (band.high));
        const double score = whittle (inside, count) + whittle (cumulative.back() - inside, bins.size() - count);
        if (inside * bins.size() > cumulative.back() * count && score > bestScore)
            std::tie (best, bestScore) = std::pair (band, score);
    };

    const auto edges = candidateEdges();
    for (const auto edge : edges)
        if (const double f = step * edge; carrier && (*carrier == 0.0 || f <= 2.0 * *carrier))
            consider (Band::around (*carrier, 2.0 * std::abs (f - *carrier)));
        else if (bandwidth)
            consider ({ f, f + *bandwidth });
        else if (! carrier)
            for (auto high = std::upper_bound (edges.begin(), edges.end(), edge); high != edges.end(); ++high)
                consider ({ f, step * *high });
    return best;
}

Band Periodogram::occupiedBand() const
{
    auto occupied = strongestBand ({}, {});
    const double logTrials = std::log (bins.size()) + 5.0;
    for (size_t width = 1; width < bins.size() / 4; width *= 4)
    {
        // A tail bound for the average of exponential variables, with room for a floor that is not quite flat.
        const double ratio = logTrials / std::max (1.0, independentPerBin * width);
        const double threshold = floorDensity * width * (1.3 + std::sqrt (2.0 * ratio) + ratio);
        for (size_t begin = 0; begin + width <= bins.size(); begin += width)
        {
            const auto end = begin + width;
            const bool isNew = step * begin >= occupied.high || step * end <= occupied.low;
            if (isNew && powerBetween (begin, end) > threshold)
                occupied = { std::min (occupied.low, step * begin), std::max (occupied.high, step * end) };
        }
    }
    return occupied;
}

std::vector<double> Periodogram::peaks (size_t count, double separation) const
{
    std::vector<double> found;
    for (auto left = bins; found.size() < count;)
    {
        const auto highest = std::max_element (left.begin(), left.end());
        if (*highest <= floorDensity)
            break;
        const double frequency = found.emplace_back (step * (static_cast<double> (highest - left.begin()) + 0.5));
        const auto begin = binOf (frequency - separation);
        std::fill_n (left.data() + begin, binOf (frequency + separation) - begin, 0.0);
        *highest = 0.0;
    }
    return found;
}

std::vector<double> Periodogram::changePoints (size_t most) const
{
    const auto edges = candidateEdges();
    for (double costOfChange = 3.0;; costOfChange *= 2.0)
    {
        // The best partition of each prefix, by dynamic programming.
        std::vector<double> scores (edges.size());
        std::vector<size_t> previous (edges.size());
        for (size_t j = 1; j < edges.size(); ++j)
            for (size_t i = 0; i < j; ++i)
            {
                const double score =
                    scores[i] + whittle (powerBetween (edges[i], edges[j]), edges[j] - edges[i]) - costOfChange;
                if (i == 0 || score > scores[j])
                    std::tie (scores[j], previous[j]) = std::pair (score, i);
            }

        std::vector<double> points;
        for (auto i = previous.back(); i > 0; i = previous[i])
            points.push_back (step * edges[i]);
        if (points.size() <= most)
            return points;
    }
}
} // namespace sincere::gp
