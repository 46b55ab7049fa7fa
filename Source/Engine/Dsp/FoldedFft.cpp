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

constexpr Vectorised unfoldSecondHalf = [] (const float* folded, const float* cosines, const float* sines,
                                            float* __restrict second, std::size_t count) noexcept
{
    for (std::size_t n = 0; n < count; ++n)
        second[n] = -2.0f * (folded[2 * n] * sines[n] + folded[2 * n + 1] * cosines[n]);
};
} // namespace

FoldedFft::FoldedFft (int size, int batch)
    : fft (size / 2, batch), cosines (size / 2), sines (size / 2), folded (batch * size / 2)
{
    Oscillator twist (0.5 / size);
    for (int n = 0; n < size / 2; ++n)
    {
        const auto phasor = twist.next();
        cosines[n] = static_cast<float> (phasor.real());
        sines[n] = static_cast<float> (phasor.imag());
    }
}

void FoldedFft::setFrame (int index, const float* firstHalf, const float* secondHalf) noexcept
{
    foldHalves (firstHalf, secondHalf, cosines.data(), sines.data(),
                reinterpret_cast<float*> (folded.data() + index * bins()), cosines.size());
}

void FoldedFft::readSecondHalf (int index, float* secondHalf) const noexcept
{
    unfoldSecondHalf (reinterpret_cast<const float*> (folded.data() + index * bins()), cosines.data(), sines.data(),
                      secondHalf, cosines.size());
}
} // namespace sincere
