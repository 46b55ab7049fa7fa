#pragma once

#include <complex>

namespace sincere
{
/// An unscaled complex transform, out of place, under the same terms as RealFft.
class ComplexFft
{
public:
    /// Each call transforms `batch` arrays that follow one another.
    explicit ComplexFft (int size, int batch = 1);

    void forward (const std::complex<float>* in, std::complex<float>* out) const noexcept;
    void inverse (const std::complex<float>* in, std::complex<float>* out) const noexcept;

private:
    struct Plans;
    const Plans* plans;
};
} // namespace sincere
