#include "Engine/Dsp/PackedFft.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Dsp/Vectorised.h"

#include <cstring>

namespace sincere
{
namespace
{
/// result[k] = scale (R + twiddle (values[k] - R)), with R the conjugate of values[count - k]. A sign of -1 conjugates
/// the twiddles, which turns unpacking into packing.
constexpr Vectorised mixWithMirror = [] (const std::complex<float>* values, const std::complex<float>* twiddles,
                                         float sign, float scale, std::complex<float>* __restrict reversed,
                                         std::complex<float>* result, std::ptrdiff_t count) noexcept
{
    // Moved as whole words, since compilers do not vectorise a backward walk over pairs.
    for (std::ptrdiff_t k = 0; k < count; ++k)
        std::memcpy (static_cast<void*> (reversed + k), values + (count - k), sizeof (*values));

    const auto *v = reinterpret_cast<const float*> (values), *r = reinterpret_cast<const float*> (reversed);
    const auto* w = reinterpret_cast<const float*> (twiddles);
    auto* out = reinterpret_cast<float*> (result);
#pragma omp simd
    for (std::ptrdiff_t k = 0; k < count; ++k)
    {
        const auto re = v[2 * k] - r[2 * k], im = v[2 * k + 1] + r[2 * k + 1];
        const auto cosine = w[2 * k], sine = sign * w[2 * k + 1];
        out[2 * k] = scale * (r[2 * k] + cosine * re - sine * im);
        out[2 * k + 1] = scale * (cosine * im + sine * re - r[2 * k + 1]);
    }
};
} // namespace

PackedFft::PackedFft (int size) : half (size / 2), fft (half), twiddles (half), packed (half + 1), reversed (half)
{
    Oscillator turn (-1.0 / size);
    for (auto& twiddle : twiddles)
        twiddle = std::complex<float> (0.5 - std::complex (0.0, 0.5) * turn.next());
}

void PackedFft::forward (const float* samples, std::complex<float>* spectrum) noexcept
{
    fft.forward (reinterpret_cast<const std::complex<float>*> (samples), packed.data());
    packed[half] = packed[0];
    mixWithMirror (packed.data(), twiddles.data(), 1.0f, 1.0f, reversed.data(), spectrum, half);
    spectrum[half] = packed[0].real() - packed[0].imag();
}

void PackedFft::inverse (const std::complex<float>* spectrum, float* samples) noexcept
{
    mixWithMirror (spectrum, twiddles.data(), -1.0f, 2.0f, reversed.data(), packed.data(), half);
    fft.inverse (packed.data(), reinterpret_cast<std::complex<float>*> (samples));
}
} // namespace sincere
