#include "Engine/Hum/HumSpectrogram.h"

#include "Engine/Dsp/Vectorised.h"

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

/// Tapers in place.
constexpr Vectorised taperHeard = [] (const float* taper, std::span<float> samples) noexcept
{
#pragma omp simd
    for (std::size_t n = 0; n < samples.size(); ++n)
        samples[n] = taper[n] * (std::abs (samples[n]) <= loudestHeard ? samples[n] : 0.0f);
};

constexpr Vectorised peakPowerOf = [] (const float* parts, std::ptrdiff_t bins) noexcept -> float
{
    auto peak = 0.0f;
#pragma omp simd reduction(max : peak)
    for (std::ptrdiff_t bin = 0; bin < bins; ++bin)
    {
        const auto power = parts[2 * bin] * parts[2 * bin] + parts[2 * bin + 1] * parts[2 * bin + 1];
        peak = power > peak ? power : peak;
    }
    return peak;
};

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
    oldestSlot = 0;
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
    usable[newestFrame] = static_cast<char> (silenceEnd <= position - 2 * hopSamples);

    // The frame's centre goes to index 0.
    const auto earlier = std::span (frame).last (hopSamples), later = std::span (frame).first (hopSamples);
    input.read (position - 2 * hopSamples, earlier);
    input.read (position - hopSamples, later);
    taperHeard (taper.data(), earlier);
    taperHeard (&taper[hopSamples], later);
    fft.forward (frame.data(), transform.data());
    peakPowers[newestFrame] = peakPowerOf (reinterpret_cast<const float*> (transform.data()), bins);

    for (int bin = 0; bin < bins; ++bin)
        spectra[bin * viewFrames + oldestSlot] = transform[bin];
    oldestSlot = slotOf (1);
}

void HumSpectrogram::read (int bin, int firstIndex, std::span<std::complex<float>> values) const noexcept
{
    const auto* row = &spectra[bin * viewFrames];
    const auto slot = slotOf (firstIndex), beforeWrap = std::min (viewFrames - slot, static_cast<int> (values.size()));
    std::copy_n (row, values.size() - beforeWrap, std::copy_n (row + slot, beforeWrap, values.begin()));
}

void HumSpectrogram::measure (std::span<const float> frequenciesHz, int harmonic, float offsetHz,
                              FrameSeries result) const noexcept
{
    runVectorised (
        [=, this]() noexcept
        {
            const auto count = static_cast<int> (frequenciesHz.size());
            const auto scale = binsPerHz * static_cast<float> (harmonic), offset = binsPerHz * offsetHz;
            const auto top = binsPerHz * topHz, linear = linearLoss, square = squareLoss;
            auto lowest = top, highest = 0.0f;
#pragma omp simd reduction(min : lowest) reduction(max : highest)
            for (std::ptrdiff_t n = 0; n < count; ++n)
            {
                const auto place = scale * frequenciesHz[n] + offset;
                lowest = place < lowest ? place : lowest;
                highest = place > highest ? place : highest;
                result.real[n] = result.imaginary[n] = 0.0f;
            }

            const auto addBetween = [=, this] (int below, std::ptrdiff_t first, std::ptrdiff_t end, int slot)
            {
                const auto* lower = reinterpret_cast<const float*> (&spectra[below * viewFrames + slot]);
                const auto* upper = lower + 2 * viewFrames;
#pragma omp simd
                for (std::ptrdiff_t n = 0; n < end - first; ++n)
                {
                    const auto place = scale * frequenciesHz[first + n] + offset;
                    const auto u = place - static_cast<float> (below), spread = u * (1.0f - u);
                    const auto isHere =
                        (u >= 0.0f ? 1.0f : 0.0f) * (u < 1.0f ? 1.0f : 0.0f) * (place <= top ? 1.0f : 0.0f);
                    const auto gain = isHere * (1.0f + spread * (linear + spread * square));
                    result.real[first + n] += gain * (lower[2 * n] + u * (upper[2 * n] - lower[2 * n]));
                    result.imaginary[first + n] +=
                        gain * (lower[2 * n + 1] + u * (upper[2 * n + 1] - lower[2 * n + 1]));
                }
            };

            // The tone seldom crosses from one pair of bins to the next.
            const auto slot = slotOf (viewFrames - count), beforeWrap = std::min (viewFrames - slot, count);
            const auto last = static_cast<int> (std::min (highest, top));
            for (auto below = static_cast<int> (std::max (lowest, 0.0f)); below <= last; ++below)
            {
                addBetween (below, 0, beforeWrap, slot);
                addBetween (below, beforeWrap, count, 0);
            }
        });
}
} // namespace sincere
