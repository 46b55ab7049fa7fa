#include "Engine/Denoise/NoiseLearner.h"

#include "Engine/Dsp/VectorOps.h"
#include "Engine/Prior/Rebin.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>
#include <numeric>

namespace sincere
{
namespace
{
constexpr double learningFrameSeconds = 0.17, shortestLessonSeconds = 0.005;

/// Louder samples are not audio, and their squares could overflow.
constexpr float loudestNoise = 1e6f;

/// A steady tone looks like signal to the denoiser unless the noise is said to be clearly stronger.
constexpr float humMargin = 4.0f;

/// The cells within `reach` of one, or fewer at the ends, where it stays in the middle.
struct Neighbourhood
{
    Neighbourhood (std::span<const float> all, int cell, int reach, double secondsHeard) noexcept
    {
        reach = std::min ({ reach, cell, static_cast<int> (all.size()) - 1 - cell });
        cells = all.subspan (cell - reach, 2 * reach + 1);
        const auto edges = NoiseSpectrum::edgesHz();
        const auto widthHz = edges[cell + reach + 1] - edges[cell - reach] + 1.0 / learningFrameSeconds;
        tolerance = 1.0 + 4.0 / std::sqrt (secondsHeard * widthHz);
    }

    std::span<const float> cells;

    /// The factor by which sampling error can put their mean out.
    double tolerance;
};

/// The mean of the widest neighbourhood that agrees with all narrower ones (Lepski's rule), so that hiss comes out
/// smooth from a short lesson.
float smoothedCell (std::span<const float> raw, int cell, double secondsHeard) noexcept
{
    double lowest = 0.0, highest = HUGE_VAL, accepted = 0.0;
    for (const auto reach : { 0, 1, 2, 4, 8, 16 })
    {
        const Neighbourhood around (raw, cell, reach, secondsHeard);
        const auto mean =
            std::reduce (around.cells.begin(), around.cells.end(), 0.0) / static_cast<double> (around.cells.size());
        if (mean < lowest || mean > highest)
            break;
        accepted = mean;
        lowest = std::max (lowest, mean / around.tolerance);
        highest = std::min (highest, mean * around.tolerance);
    }
    return static_cast<float> (accepted);
}

/// Whether the cell stands far above the median of its neighbours.
bool isHumLine (std::span<const float> raw, int cell, double secondsHeard) noexcept
{
    const auto limit = raw[cell] / (2.5 * Neighbourhood (raw, cell, 0, secondsHeard).tolerance);
    const auto around = Neighbourhood (raw, cell, 12, secondsHeard).cells;
    return 2 * std::count_if (around.begin(), around.end(), [limit] (float other) { return other < limit; })
           > std::ssize (around);
}
} // namespace

NoiseLearner::NoiseLearner (double sampleRateHz, int channelCount)
    : rateHz (sampleRateHz),
      periodogram (static_cast<int> (std::bit_ceil (static_cast<unsigned> (learningFrameSeconds * rateHz)))),
      hop (periodogram.size() / 4), taper (hannTaper (periodogram.size())), frame (taper.size()),
      scratch (taper.size() + periodogram.bins()),
      heard (channelCount, { Ring<float> (periodogram.size()), Buffer<float> (periodogram.bins()) }),
      spectra (channelCount)
{
}

void NoiseLearner::reset() noexcept
{
    for (auto& channel : heard)
    {
        std::fill (channel.power.begin(), channel.power.end(), 0.0f);
        channel.weight = 0.0;
        channel.frames = 0;
        channel.audibleSamples = 0;
    }
    position = 0;
}

void NoiseLearner::push (const float* const* channels, int samples) noexcept
{
    const auto channelCount = static_cast<int> (heard.size());
    for (int n = 0; n < samples; ++n)
    {
        ++position;
        for (int index = 0; index < channelCount; ++index)
        {
            auto& channel = heard[index];
            const auto sample = channel.input[position - 1] = channels[index][n];
            channel.audibleSamples += std::abs (sample) > 1e-15f && std::abs (sample) < loudestNoise;

            // Channels take turns, so that no block pays for them all.
            const auto sinceFirstFrame = position - periodogram.size() - index * hop / channelCount;
            if (sinceFirstFrame >= 0 && (sinceFirstFrame & (hop - 1)) == 0)
            {
                const auto weight = addFrame (channel, taper, channel.power);
                channel.weight += weight;
                channel.frames += weight > 0.0;
            }
        }
    }
}

bool NoiseLearner::heardAnything() const noexcept
{
    return std::any_of (heard.begin(), heard.end(),
                        [this] (const Channel& channel)
                        { return static_cast<double> (channel.audibleSamples) >= shortestLessonSeconds * rateHz; });
}

std::span<const NoiseSpectrum> NoiseLearner::profile() noexcept
{
    for (std::size_t index = 0; index < heard.size(); ++index)
        summarise (heard[index], spectra[index]);
    return spectra;
}

double NoiseLearner::addFrame (const Channel& channel, std::span<const float> frameTaper, std::span<float> sum) noexcept
{
    const auto samples = std::span (frame).first (frameTaper.size());
    channel.input.read (position - std::ssize (samples), samples);

    float weight = 0.0f, peak = 0.0f;
    for (std::size_t n = 0; n < samples.size(); ++n)
    {
        const auto isAudio = std::abs (samples[n]) < loudestNoise;
        samples[n] = isAudio ? samples[n] : 0.0f;
        weight += isAudio ? frameTaper[n] * frameTaper[n] : 0.0f;
        peak = std::max (peak, std::abs (samples[n]));
    }
    if (peak == 0.0f)
        return 0.0;

    addPower (periodogram.transform (samples, frameTaper), 1.0f, sum);
    return weight;
}

void NoiseLearner::summarise (const Channel& channel, NoiseSpectrum& spectrum) noexcept
{
    const auto levels = std::span (scratch).last (periodogram.bins());
    std::copy (channel.power.begin(), channel.power.end(), levels.begin());
    auto weight = channel.weight;
    if (channel.frames == 0)
    {
        const auto shortTaper = std::span (scratch).first (std::min<std::int64_t> (position, periodogram.size()));
        fillHannTaper (shortTaper);
        weight = addFrame (channel, shortTaper, levels);
    }

    spectrum = {};
    if (weight <= 0.0)
        return;

    const auto edges = NoiseSpectrum::edgesHz();
    const auto cellsHeard = std::upper_bound (edges.begin(), edges.end(), rateHz / 2.0) - edges.begin() - 1;
    NoiseSpectrum measured;
    const auto raw = std::span (measured.powerPerHz).first (cellsHeard),
               cells = std::span (spectrum.powerPerHz).first (cellsHeard);
    meanOverCells (levels, rateHz / periodogram.size(), edges, raw);

    const auto secondsHeard = static_cast<double> (channel.audibleSamples + 1) / rateHz;
    const auto perHz = static_cast<float> (2.0 / (rateHz * weight));
    for (int cell = 0; cell < cellsHeard; ++cell)
        cells[cell] =
            perHz
            * (isHumLine (raw, cell, secondsHeard) ? humMargin * raw[cell] : smoothedCell (raw, cell, secondsHeard));

    // Above what was heard, the best guess for a higher sample rate is that the noise goes on.
    std::fill (spectrum.powerPerHz.begin() + cellsHeard, spectrum.powerPerHz.end(),
               std::accumulate (cells.end() - 4, cells.end(), 0.0f) / 4.0f);
}
} // namespace sincere
