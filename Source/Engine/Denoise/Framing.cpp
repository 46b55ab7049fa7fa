#include "Engine/Denoise/Framing.h"

#include "Engine/Prior/Periodogram.h"
#include "Engine/Prior/Tapers.h"

#include <cmath>

namespace sincere
{
namespace
{
constexpr double shortFrameMs = 11.7;

/// As many of `length` samples from `position` on as lie together in the ring's memory.
template <typename Stream>
auto unbrokenPart (Stream& ring, std::int64_t position, int length) noexcept
{
    const auto untilWrap = ring.capacity() - static_cast<int> (position & (ring.capacity() - 1));
    return std::span (&ring[position], std::min (length, untilWrap));
}
} // namespace

std::vector<FrameShape> denoisingShapes (const Timing& timing)
{
    // From 4 to 7 times a power of two, so that hops are whole ticks and transforms have only small factors.
    const auto tick = timing.tickSamples, longestUnit = timing.samplesIn (shortFrameMs);
    const auto unit = longestUnit - longestUnit % static_cast<int> (std::bit_floor (unsigned (longestUnit / 4)));
    const FrameShape shortest { unit, unit, unit / 2 };

    std::vector<FrameShape> shapes;
    if (timing.window == Window::live)
        shapes = { { unit, 0, 2 * tick } };
    else if (timing.window == Window::mix)
        shapes = { { 4 * unit, 0, 3 * unit / 2 }, shortest };
    else
        shapes = { { 20 * unit, 0, 4 * unit }, { 4 * unit, 4 * unit, unit }, shortest };

    // The first pass has whatever latency the others leave.
    shapes.front().synthesis = timing.denoiseSamples + tick;
    for (const auto& shape : std::span (shapes).subspan (1))
        shapes.front().synthesis -= shape.synthesis - tick;
    shapes.front().synthesis = std::min (shapes.front().synthesis, shapes.front().size);
    return shapes;
}

Framing::Framing (FrameShape frameShape)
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
            overlap[n % shape.hop] * analysisTaper[shape.size - shape.synthesis + n] * (0.5f * shape.size);

    Spectrum spectrum (shape.bins());
    fft.forward (analysisTaper.data(), spectrum.data());
    for (auto& bin : spectrum)
        bin = std::norm (bin) / (0.25f * shape.size * shape.size);
    fft.inverse (spectrum.data(), taperCorrelation.data());
}

void Framing::analyse (const Ring<float>& stream, std::int64_t end, Spectrum& spectrum) noexcept
{
    for (int done = 0; done < shape.size;)
    {
        const auto part = unbrokenPart (stream, end - shape.size + done, shape.size - done);
        multiplyEach (part, std::span (analysisTaper).subspan (done), { &frame[done], part.size() });
        done += static_cast<int> (part.size());
    }
    fft.forward (frame.data(), spectrum.data());
}

void Framing::synthesise (const Spectrum& spectrum, std::int64_t end, Ring<float>& stream) noexcept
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

void Framing::addLeakage (std::span<float> levels, Spectrum& scratch) noexcept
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
