#pragma once

#include <complex>

namespace sincere
{
/// A real transform in float or double, unscaled: forward then inverse multiplies by the size.
/// Construct it off the audio thread. Plans are shared and chosen without timing, so results repeat from run to run.
template <typename Real>
class RealFft
{
public:
    explicit RealFft (int size);

    int size() const noexcept { return length; }
    int bins() const noexcept { return length / 2 + 1; }

    /// The arrays must not overlap and must be aligned to 16 bytes, as a Buffer is.
    void forward (const Real* samples, std::complex<Real>* spectrum) const noexcept;

    /// Overwrites `spectrum`.
    void inverse (std::complex<Real>* spectrum, Real* samples) const noexcept;

private:
    struct Plans;
    int length;
    const Plans* plans;
};

extern template class RealFft<float>;
extern template class RealFft<double>;
} // namespace sincere
