#include "Engine/Hum/MainsSearch.h"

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
} // namespace

float mainsLogPrior (double frequencyHz, double lastHz) noexcept
{
    auto logPrior = rememberedLogPrior * peakAround (lastHz, rememberedSpread, frequencyHz);
    for (const auto nominalHz : nominalMainsHz)
        logPrior = std::max (logPrior, nominalLogPrior * peakAround (nominalHz, nominalSpread, frequencyHz));

    const auto temperedHz = 440.0 * std::exp2 (std::round (12.0 * std::log2 (frequencyHz / 440.0)) / 12.0);
    return logPrior + temperedLogPrior * peakAround (temperedHz, temperedSpread, frequencyHz);
}

MainsSearch::MainsSearch (const HumSpectrogram& source)
    : spectrogram (source), fft (searchFftSize), lineHz (1.0 / (searchFftSize * source.hopSeconds)),
      bins (static_cast<int> (searchedHarmonics * nominalMainsHz.back() * (1.0 + mainsRange) * source.binsPerHz) + 2),
      series (searchFftSize), transform (searchFftSize), powers (searchedFrames),
      lines (static_cast<std::size_t> (bins / source.binsPerHz / lineHz) + 1)
{
    frames.reserve (searchedFrames);
}

void MainsSearch::begin (int firstFrame, double lastHz) noexcept
{
    frames.clear();
    for (auto frame = spectrogram.viewFrames - 1; frame >= firstFrame; --frame)
        if (spectrogram.isUsable (frame) && (frames.empty() || frames.front() - frame < searchedFrames))
            frames.push_back (frame);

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
    // Newest first, so that time runs backwards and the inverse transform is the one that finds the lines.
    const auto count = static_cast<int> (frames.size());
    std::fill (series.begin(), series.end(), 0.0f);
    for (int n = 0; n < count; ++n)
    {
        const auto value = series[frames[0] - frames[n]] = spectrogram.spectrum (frames[n])[bin];
        powers[n] = value.real() * value.real() + value.imag() * value.imag();
    }

    // Each frame counts by the inverse of its power, so that pauses count most.
    auto chancePower = 1e-30f;
    for (int n = 0; n < count; ++n)
    {
        const auto weight =
            1.0f / (powers[std::max (n - 1, 0)] + powers[n] + powers[std::min (n + 1, count - 1)] + 1e-16f);
        series[frames[0] - frames[n]] *= weight;
        chancePower += weight * (weight * powers[n]);
    }
    fft.inverse (series.data(), transform.data());

    const auto firstLineOf = [this] (int index)
    { return std::max (0, static_cast<int> (std::ceil ((index - 0.5) / spectrogram.binsPerHz / lineHz))); };
    for (int line = firstLineOf (bin), end = firstLineOf (bin + 1); line < end; ++line)
    {
        const auto value = transform[line % searchFftSize] / std::sqrt (chancePower);
        const auto score = std::max (0.0f, value.real() * value.real() + value.imag() * value.imag() - chanceLineScore);
        lines[line] = std::min (score, std::sqrt (score * strongLineScore));
    }
}

void MainsSearch::scoreFrequencies (int mains, int piece) noexcept
{
    for (int n = piece * frequenciesInPiece; n < (piece + 1) * frequenciesInPiece; ++n)
    {
        const auto offset = 2.0 * n / (piecesOfRange * frequenciesInPiece) - 1.0;
        const auto frequencyHz = nominalMainsHz[mains] * (1.0 + mainsRange * offset), spacing = frequencyHz / lineHz;

        const auto lineOf = [&] (int harmonic)
        {
            const auto place = harmonic * spacing;
            const auto below = static_cast<std::size_t> (place);
            return lines[below]
                   + static_cast<float> (place - static_cast<double> (below)) * (lines[below + 1] - lines[below]);
        };
        auto comb = 0.0f;
        for (int harmonic = 1; harmonic <= searchedHarmonics; ++harmonic)
            comb += lineOf (harmonic);
        if (comb <= 0.0f)
            continue;

        const auto propose = [frequencyHz] (Proposal& proposal, float score)
        {
            if (score > proposal.score)
                proposal = { frequencyHz, score };
        };
        if (comb + priorWeight * rememberedLogPrior > best[2 * mains].score)
            propose (best[2 * mains], comb + priorWeight * mainsLogPrior (frequencyHz, rememberedHz));
        propose (best[2 * mains + 1], lineOf (1));
    }
}
} // namespace sincere
