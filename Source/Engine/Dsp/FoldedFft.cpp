#include "Engine/Dsp/FoldedFft.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/Vectorised.h"

namespace sincere
{
namespace
{
constexpr Vectorised foldHalves = [] (const float* first, const float* second, const float* cosines, const float* sines,
                                      float* __restrict folded, std::size_t count) noexcept
{
    for (std::size_t n = 0; n < count; ++n)
    {
        folded[2 * n] = first[n] * cosines[n] - second[n] * sines[n];
        folded[2 * n + 1] = -first[n] * sines[n] - second[n] * cosines[n];
    }
};

constexpr Vectorised unfoldHalves = [] (const float* folded, const float* cosines, const float* sines,
                                        float* __restrict first, float* __restrict second, std::size_t count) noexcept
{
    if (first != nullptr)
        for (std::size_t n = 0; n < count; ++n)
            first[n] = 2.0f * (folded[2 * n] * cosines[n] - folded[2 * n + 1] * sines[n]);

    for (std::size_t n = 0; n < count; ++n)
        second[n] = -2.0f * (folded[2 * n] * sines[n] + folded[2 * n + 1] * cosines[n]);
};
} // namespace

FoldedFft::FoldedFft (int size) : fft (size / 2), cosines (size / 2), sines (size / 2), folded (size / 2)
{
    Oscillator twist (0.5 / size);
    for (int n = 0; n < size / 2; ++n)
    {
        const auto phasor = twist.next();
        cosines[n] = static_cast<float> (phasor.real());
        sines[n] = static_cast<float> (phasor.imag());
    }
}

void FoldedFft::forward (const float* firstHalf, const float* secondHalf, std::complex<float>* spectrum) noexcept
{
    foldHalves (firstHalf, secondHalf, cosines.data(), sines.data(), reinterpret_cast<float*> (folded.data()),
                folded.size());
    fft.forward (folded.data(), spectrum);
}

void FoldedFft::inverse (const std::complex<float>* spectrum, float* firstHalf, float* secondHalf) noexcept
{
    fft.inverse (spectrum, folded.data());
    unfoldHalves (reinterpret_cast<float*> (folded.data()), cosines.data(), sines.data(), firstHalf, secondHalf,
                  folded.size());
}
} // namespace sincere
