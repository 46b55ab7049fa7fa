#include "Engine/Dsp/Stft.h"

#include "Engine/Dsp/VectorOps.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
/// As many of `length` samples from `position` on as lie together in the ring's memory.
template <typename Stream>
auto unbrokenPart (Stream& ring, std::int64_t position, int length) noexcept
{
    const auto untilWrap = ring.capacity() - static_cast<int> (position & (ring.capacity() - 1));
    return std::span (&ring[position], std::min (length, untilWrap));
}
} // namespace

Stft::Stft (FrameShape frameShape)
    : shape (frameShape), fft (shape.size), analysisTaper (shape.size), synthesisTaper (hannTaper (shape.synthesis)),
      taperCorrelation (shape.size), frame (shape.size)
{
    fillAsymmetricTaper (analysisTaper, shape.synthesis / 2);
    for (auto& value : analysisTaper)
        value = std::sqrt (value / (0.5f * static_cast<float> (shape.size)));

    std::vector<float> overlap (shape.hop);
    for (int n = 0; n < shape.synthesis; ++n)
        overlap[n % shape.hop] += synthesisTaper[n];
    for (int n = 0; n < shape.synthesis; ++n)
        synthesisTaper[n] /=
            overlap[n % shape.hop] * analysisTaper[shape.size - shape.synthesis + n] * static_cast<float> (shape.size);

    Spectrum spectrum (shape.bins());
    fft.forward (analysisTaper.data(), spectrum.data());
    for (auto& bin : spectrum)
        bin = std::norm (bin) / static_cast<float> (std::int64_t { shape.size } * shape.size);
    fft.inverse (spectrum.data(), taperCorrelation.data());
}

void Stft::analyse (const Ring<float>& stream, std::int64_t end, Spectrum& spectrum) noexcept
{
    for (int done = 0; done < shape.size;)
    {
        const auto part = unbrokenPart (stream, end - shape.size + done, shape.size - done);
        multiplyEach (part, std::span (analysisTaper).subspan (done), { &frame[done], part.size() });
        done += static_cast<int> (part.size());
    }
    fft.forward (frame.data(), spectrum.data());
}

void Stft::synthesise (const Spectrum& spectrum, std::int64_t end, Ring<float>& stream) noexcept
{
    fft.inverse (spectrum.data(), frame.data());

    const auto overlapping = shape.synthesis - shape.hop;
    for (int done = 0; done < shape.synthesis;)
    {
        const auto position = end - shape.synthesis + done;
        const auto overlaps = done < overlapping;
        const auto part = unbrokenPart (stream, position, (overlaps ? overlapping : shape.synthesis) - done);
        const auto combine = overlaps ? addProduct : multiplyEach;
        combine (std::span (frame).last (shape.synthesis - done), std::span (synthesisTaper).subspan (done), part);
        done += static_cast<int> (part.size());
    }
}

void Stft::analyse (std::span<const float> samples, Spectrum& spectrum) noexcept
{
    multiplyEach (samples, analysisTaper, frame);
    fft.forward (frame.data(), spectrum.data());
}

void Stft::synthesise (const Spectrum& spectrum, std::span<float> sum) noexcept
{
    fft.inverse (spectrum.data(), frame.data());
    addProduct (std::span (frame).last (shape.synthesis), synthesisTaper,
                sum.subspan (shape.size - shape.synthesis, shape.synthesis));
}

void Stft::addLeakage (std::span<float> levels, Spectrum& scratch) noexcept
{
    std::copy (levels.begin(), levels.end(), scratch.begin());
    fft.inverse (scratch.data(), frame.data());
    for (int lag = 0; lag < shape.size; ++lag)
        frame[lag] *= taperCorrelation[lag];
    fft.forward (frame.data(), scratch.data());

    for (std::size_t bin = 0; bin < levels.size(); ++bin)
        levels[bin] = std::max (levels[bin], scratch[bin].real());
}
} // namespace sincere
