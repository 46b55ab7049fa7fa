#include "Engine/Hum/HumSpectrogram.h"

#include <numbers>

namespace sincere
{
namespace
{
/// A frame then holds four cycles of 50 Hz, which keeps each harmonic out of its neighbours and fits between words.
constexpr double humHopMs = 40.0;

/// How far the view reaches behind the sample that is put out.
constexpr double humPastMs = 4000.0;

constexpr double highestHarmonicHz = 12000.0;

/// The input is heard before its repair, so it may hold samples that are no number or would overflow.
constexpr float loudestHeard = 1e10f;

int humHopSamples (const Timing& timing) noexcept
{
    return (timing.samplesIn (humHopMs) + timing.tickSamples / 2) / timing.tickSamples * timing.tickSamples;
}

int humFftSize (int hopSamples) noexcept
{
    return static_cast<int> (std::bit_ceil (static_cast<unsigned> (2 * hopSamples)));
}

/// To a tone that is off by this many cycles in the taper's length, more than 0 and less than 1.
double hannResponse (double cycles) noexcept
{
    return std::sin (std::numbers::pi * cycles) / (std::numbers::pi * cycles * (1.0 - cycles * cycles));
}
} // namespace

HumSpectrogram::HumSpectrogram (const Timing& timing, int lookAheadSamples)
    : hopSamples (humHopSamples (timing)), hopSeconds (hopSamples / timing.sampleRateHz),
      viewFrames ((timing.samplesIn (humPastMs) + lookAheadSamples) / hopSamples),
      topHz (static_cast<float> (std::min (highestHarmonicHz, 0.5 * timing.sampleRateHz - 1.0 / hopSeconds))),
      binsPerHz (static_cast<float> (humFftSize (hopSamples) / timing.sampleRateHz)), fft (humFftSize (hopSamples)),
      bins (static_cast<int> (topHz * binsPerHz) + 2), taper (2 * hopSamples), frame (fft.size()),
      transform (fft.bins()), spectra (viewFrames * bins), input (2 * hopSamples), peakPowers (viewFrames),
      usable (viewFrames), silence (timing)
{
    // Symmetric about a sample, unlike the shared tapers, and scaled so that a tone's bin is its amplitude.
    for (int n = 0; n < 2 * hopSamples; ++n)
        taper[n] = static_cast<float> ((1.0 - std::cos (std::numbers::pi * n / hopSamples)) / hopSamples);

    const auto lossOverSpread = [cyclesPerBin = 2.0 * hopSamples / fft.size()] (double u)
    {
        const auto gain = (1.0 - u) * hannResponse (u * cyclesPerBin) + u * hannResponse ((1.0 - u) * cyclesPerBin);
        return (1.0 / gain - 1.0) / (u * (1.0 - u));
    };
    squareLoss = static_cast<float> ((lossOverSpread (0.5) - lossOverSpread (0.1)) / (0.25 - 0.09));
    linearLoss = static_cast<float> (lossOverSpread (0.5)) - 0.25f * squareLoss;
}

void HumSpectrogram::reset() noexcept
{
    input.clear();
    usable.clear();
    silence.reset();
    position = silenceEnd = 0;
    newestFrame = -1;
}

bool HumSpectrogram::push (std::span<const float> tick) noexcept
{
    input.write (position, tick);
    position += std::ssize (tick);
    if (silence.isSilent (tick))
        silenceEnd = position;
    return position % hopSamples == 0;
}

void HumSpectrogram::analyse() noexcept
{
    ++newestFrame;
    oldestRow = (oldestRow + 1) % viewFrames;
    usable[newestFrame] = static_cast<char> (silenceEnd <= position - 2 * hopSamples);

    // The frame's centre goes to index 0.
    const auto earlier = std::span (frame).last (hopSamples), later = std::span (frame).first (hopSamples);
    input.read (position - 2 * hopSamples, earlier);
    input.read (position - hopSamples, later);
    const auto tapered = [] (float sample, float weight)
    { return std::abs (sample) <= loudestHeard ? sample * weight : 0.0f; };
    std::transform (earlier.begin(), earlier.end(), taper.begin(), earlier.begin(), tapered);
    std::transform (later.begin(), later.end(), taper.begin() + hopSamples, later.begin(), tapered);

    fft.forward (frame.data(), transform.data());
    std::copy_n (transform.data(), bins, &spectra[rowOf (viewFrames - 1)]);

    auto peak = 0.0f;
    for (const auto bin : spectrum (viewFrames - 1))
        peak = std::max (peak, bin.real() * bin.real() + bin.imag() * bin.imag());
    peakPowers[newestFrame] = peak;
}

std::size_t HumSpectrogram::rowOf (int index) const noexcept
{
    const auto row = oldestRow + index;
    return static_cast<std::size_t> (row < viewFrames ? row : row - viewFrames) * bins;
}

std::span<const std::complex<float>> HumSpectrogram::spectrum (int index) const noexcept
{
    return std::span (spectra).subspan (rowOf (index), bins);
}

std::complex<float> HumSpectrogram::amplitudeAt (int index, float frequencyHz) const noexcept
{
    if (! (frequencyHz > 0.0f && frequencyHz <= topHz) || ! isUsable (index))
        return {};

    const auto place = frequencyHz * binsPerHz;
    const auto below = static_cast<int> (place);
    const auto u = place - static_cast<float> (below), spread = u * (1.0f - u);
    const auto* const pair = &spectra[rowOf (index) + below];
    return ((1.0f - u) * pair[0] + u * pair[1]) * (1.0f + spread * (linearLoss + spread * squareLoss));
}
} // namespace sincere
