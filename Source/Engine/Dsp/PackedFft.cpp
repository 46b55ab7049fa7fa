#include "Engine/Dsp/PackedFft.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/Vectorised.h"

#include <cstring>

namespace sincere
{
namespace
{
/// Moves whole words, since compilers do not vectorise a backward walk over pairs.
inline void copyBackwards (const std::complex<float>* last, std::complex<float>* __restrict to,
                           std::ptrdiff_t count) noexcept
{
    for (std::ptrdiff_t k = 0; k < count; ++k)
        std::memcpy (static_cast<void*> (to + k), last - k, sizeof (*last));
}

/// result[k] = scale (R + twiddle (values[k] - R)), with R the conjugate of values[2 pairs - k]. A sign of -1
/// conjugates the twiddles, which turns unpacking into packing. A bin and its mirror share their product.
constexpr Vectorised mixWithMirror = [] (const std::complex<float>* values, const float* twiddles, float sign,
                                         float scale, std::complex<float>* mirrors, std::complex<float>* result,
                                         std::ptrdiff_t pairs) noexcept
{
    copyBackwards (values + 2 * pairs, mirrors, pairs);
    const auto* v = reinterpret_cast<const float*> (values);
    auto *m = reinterpret_cast<float*> (mirrors), *out = reinterpret_cast<float*> (result);
#pragma omp simd
    for (std::ptrdiff_t k = 0; k < pairs; ++k)
    {
        const auto re = v[2 * k], im = v[2 * k + 1], mirrorRe = m[2 * k], mirrorIm = m[2 * k + 1];
        const auto cosine = twiddles[k], sine = sign * twiddles[pairs + k];
        const auto productRe = cosine * (re - mirrorRe) - sine * (im + mirrorIm);
        const auto productIm = cosine * (im + mirrorIm) + sine * (re - mirrorRe);
        out[2 * k] = scale * (mirrorRe + productRe);
        out[2 * k + 1] = scale * (productIm - mirrorIm);
        m[2 * k] = scale * (re - productRe);
        m[2 * k + 1] = scale * (productIm - im);
    }
    result[pairs] = scale * std::conj (values[pairs]);
    copyBackwards (mirrors + pairs - 1, result + pairs + 1, pairs);
};
} // namespace

PackedFft::PackedFft (int size) : half (size / 2), fft (half), twiddles (half), packed (half + 1), mirrors (half / 2)
{
    Oscillator turn (-1.0 / size);
    for (int k = 0; k < half / 2; ++k)
    {
        const auto twiddle = std::complex<float> (0.5 - std::complex (0.0, 0.5) * turn.next());
        twiddles[k] = twiddle.real();
        twiddles[half / 2 + k] = twiddle.imag();
    }
}

void PackedFft::forward (const float* samples, std::complex<float>* spectrum) noexcept
{
    fft.forward (reinterpret_cast<const std::complex<float>*> (samples), packed.data());
    packed[half] = packed[0];
    mixWithMirror (packed.data(), twiddles.data(), 1.0f, 1.0f, mirrors.data(), spectrum, half / 2);
}

void PackedFft::inverse (const std::complex<float>* spectrum, float* samples) noexcept
{
    mixWithMirror (spectrum, twiddles.data(), -1.0f, 2.0f, mirrors.data(), packed.data(), half / 2);
    fft.inverse (packed.data(), reinterpret_cast<std::complex<float>*> (samples));
}
} // namespace sincere
