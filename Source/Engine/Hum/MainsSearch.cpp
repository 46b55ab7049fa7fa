#include "Engine/Hum/MainsSearch.h"

#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
/// Over more frames than this, drift would smear the highest harmonics searched.
constexpr int searchedFrames = 80, searchFftSize = 256, searchedHarmonics = 20;

/// The frequencies tried around each nominal one: 0.005 Hz apart at 50 Hz, half a line at the highest harmonic.
constexpr int piecesOfRange = 50, frequenciesInPiece = 16;

/// A line's score is its power over what chance would give. Noise often reaches the first of these; past the second, a
/// line counts less, since one loud note should not outweigh several harmonics.
constexpr float chanceLineScore = 2.5f;
constexpr float strongLineScore = 6.0f;
constexpr float leastProposalScore = 2.0f;
/// The worth of the log prior in those scores.
constexpr float priorWeight = 2.0f;

/// The log prior on the nominal frequency, and how far off it has fallen to half.
constexpr float nominalLogPrior = 4.0f;
constexpr double nominalSpread = 0.002;
constexpr float rememberedLogPrior = 5.0f;
constexpr double rememberedSpread = 0.0015;

/// Notes tuned to A = 440 Hz fall on the harmonics of a few frequencies in the range, such as 49 Hz.
constexpr float temperedLogPrior = -1.5f;
constexpr double temperedSpread = 0.003;

float peakAround (double centreHz, double spread, double frequencyHz) noexcept
{
    const auto distance = (frequencyHz - centreHz) / (spread * frequencyHz);
    return static_cast<float> (1.0 / (1.0 + distance * distance));
}

/// No less than mainsLogPrior, and much quicker.
float logPriorForMains (double frequencyHz, double lastHz) noexcept
{
    auto logPrior = rememberedLogPrior * peakAround (lastHz, rememberedSpread, frequencyHz);
    for (const auto nominalHz : nominalMainsHz)
        logPrior = std::max (logPrior, nominalLogPrior * peakAround (nominalHz, nominalSpread, frequencyHz));
    return logPrior;
}

/// Each frame counts by the inverse of its power and its neighbours', so that pauses count most. `mask` and `powers`
/// have a margin on each side. Returns the power that chance would give a line.
constexpr Vectorised weighFrames = [] (float* values, const float* mask, float* powers) noexcept -> float
{
#pragma omp simd
    for (std::ptrdiff_t n = 0; n < searchedFrames; ++n)
        powers[n] = mask[n] * (values[2 * n] * values[2 * n] + values[2 * n + 1] * values[2 * n + 1]);

    auto chancePower = 1e-30f;
#pragma omp simd reduction(+ : chancePower)
    for (std::ptrdiff_t n = 0; n < searchedFrames; ++n)
    {
        // A frame stands in for a neighbour that does not count.
        const auto around = powers[n - 1] + (3.0f - mask[n - 1] - mask[n + 1]) * powers[n] + powers[n + 1];
        const auto weight = mask[n] / (around + 1e-16f);
        values[2 * n] *= weight;
        values[2 * n + 1] *= weight;
        chancePower += weight * (weight * powers[n]);
    }
    return chancePower;
};

constexpr Vectorised scoreLines = [] (const float* transform, float chancePower, float* scores) noexcept
{
    const auto scale = 1.0f / std::sqrt (chancePower);
#pragma omp simd
    for (std::ptrdiff_t line = 0; line < searchFftSize; ++line)
    {
        const auto x = scale * transform[2 * line], y = scale * transform[2 * line + 1];
        const auto excess = x * x + y * y - chanceLineScore, score = excess > 0.0f ? excess : 0.0f;
        const auto tempered = std::sqrt (score * strongLineScore);
        scores[line] = score < tempered ? score : tempered;
    }
};

using PieceScores = std::array<float, frequenciesInPiece>;

/// The scores of the lines on the first harmonics, for a piece of evenly spaced fundamentals, given in lines.
PieceScores combLines (const float* lines, float first, float step, int harmonics) noexcept
{
    PieceScores sums {};
    for (int harmonic = 1; harmonic <= harmonics; ++harmonic)
        for (int n = 0; n < frequenciesInPiece; ++n)
        {
            const auto place = static_cast<float> (harmonic) * (first + step * static_cast<float> (n));
            const auto below = static_cast<int> (place);
            sums[n] += lines[below] + (place - static_cast<float> (below)) * (lines[below + 1] - lines[below]);
        }
    return sums;
}
} // namespace

float mainsLogPrior (double frequencyHz, double lastHz) noexcept
{
    const auto temperedHz = 440.0 * std::exp2 (std::round (12.0 * std::log2 (frequencyHz / 440.0)) / 12.0);
    return logPriorForMains (frequencyHz, lastHz)
           + temperedLogPrior * peakAround (temperedHz, temperedSpread, frequencyHz);
}

MainsSearch::MainsSearch (const HumSpectrogram& source)
    : spectrogram (source), fft (searchFftSize), lineHz (1.0 / (searchFftSize * source.hopSeconds)),
      bins (static_cast<int> (searchedHarmonics * nominalMainsHz.back() * (1.0 + mainsRange) * source.binsPerHz) + 2),
      series (searchFftSize), transform (searchFftSize), mask (searchedFrames + 2), powers (mask),
      scores (searchFftSize), lines (static_cast<std::size_t> (bins / source.binsPerHz / lineHz) + 1)
{
}

void MainsSearch::begin (int firstFrame, double lastHz) noexcept
{
    auto end = spectrogram.viewFrames;
    while (end > firstFrame && ! spectrogram.isUsable (end - 1))
        --end;
    firstIndex = std::min (std::max (firstFrame, end - searchedFrames), end);
    frameCount = end - firstIndex;

    for (int n = 0; n < searchedFrames; ++n)
        mask[n + 1] = n < frameCount && spectrogram.isUsable (firstIndex + n) ? 1.0f : 0.0f;

    best.fill ({ 0.0, leastProposalScore });
    rememberedHz = lastHz;
    stepsDone = 0;
}

int MainsSearch::steps() const noexcept
{
    return bins + static_cast<int> (nominalMainsHz.size()) * piecesOfRange;
}

double MainsSearch::proposalHz (int index) const noexcept
{
    const auto repeats = index % 2 == 1 && std::abs (best[index].frequencyHz - best[index - 1].frequencyHz) < lineHz;
    return repeats ? 0.0 : best[index].frequencyHz;
}

bool MainsSearch::step() noexcept
{
    if (stepsDone < bins)
        measureLines (stepsDone);
    else
        scoreFrequencies ((stepsDone - bins) / piecesOfRange, (stepsDone - bins) % piecesOfRange);
    return ++stepsDone < steps();
}

void MainsSearch::measureLines (int bin) noexcept
{
    spectrogram.read (bin, firstIndex, std::span (series).first (frameCount));
    const auto chancePower = weighFrames (reinterpret_cast<float*> (series.data()), &mask[1], &powers[1]);
    fft.forward (series.data(), transform.data());
    scoreLines (reinterpret_cast<const float*> (transform.data()), chancePower, scores.data());

    const auto firstLineOf = [this] (int index)
    { return std::max (0, static_cast<int> (std::ceil ((index - 0.5) / spectrogram.binsPerHz / lineHz))); };
    for (int line = firstLineOf (bin), end = firstLineOf (bin + 1), count = 0; line < end; line += count)
    {
        count = std::min (end - line, searchFftSize - line % searchFftSize);
        std::copy_n (&scores[line % searchFftSize], count, &lines[line]);
    }
}

void MainsSearch::scoreFrequencies (int mains, int piece) noexcept
{
    const auto stepHz = 2.0 * mainsRange * nominalMainsHz[mains] / (piecesOfRange * frequenciesInPiece);
    const auto firstHz = nominalMainsHz[mains] * (1.0 - mainsRange) + stepHz * piece * frequenciesInPiece;
    const auto comb = [&] (int harmonics)
    {
        return combLines (lines.data(), static_cast<float> (firstHz / lineHz), static_cast<float> (stepHz / lineHz),
                          harmonics);
    };
    const auto byAll = comb (searchedHarmonics), byFundamental = comb (1);

    auto &bestByAll = best[2 * mains], &bestByFundamental = best[2 * mains + 1];
    for (int n = 0; n < frequenciesInPiece; ++n)
    {
        const auto frequencyHz = firstHz + stepHz * n;
        const auto propose = [frequencyHz] (Proposal& proposal, float score)
        {
            if (score > proposal.score)
                proposal = { frequencyHz, score };
        };
        const auto couldWin = [&] (float logPrior) { return byAll[n] + priorWeight * logPrior > bestByAll.score; };
        if (byAll[n] > 0.0f && couldWin (rememberedLogPrior) && couldWin (logPriorForMains (frequencyHz, rememberedHz)))
            propose (bestByAll, byAll[n] + priorWeight * mainsLogPrior (frequencyHz, rememberedHz));
        propose (bestByFundamental, byFundamental[n]);
    }
}
} // namespace sincere
