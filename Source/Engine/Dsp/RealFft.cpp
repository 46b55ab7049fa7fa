#include "Engine/Dsp/RealFft.h"

#include "Engine/Dsp/Buffer.h"

#include <fftw3.h>
#include <map>
#include <mutex>

namespace sincere
{
namespace
{
template <typename Real>
struct Fftw;

template <>
struct Fftw<float>
{
    using Plan = fftwf_plan;
    using Complex = fftwf_complex;
    static constexpr auto planForward = fftwf_plan_dft_r2c_1d;
    static constexpr auto planInverse = fftwf_plan_dft_c2r_1d;
    static constexpr auto forward = fftwf_execute_dft_r2c;
    static constexpr auto inverse = fftwf_execute_dft_c2r;
    static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double>
{
    using Plan = fftw_plan;
    using Complex = fftw_complex;
    static constexpr auto planForward = fftw_plan_dft_r2c_1d;
    static constexpr auto planInverse = fftw_plan_dft_c2r_1d;
    static constexpr auto forward = fftw_execute_dft_r2c;
    static constexpr auto inverse = fftw_execute_dft_c2r;
    static constexpr auto destroy = fftw_destroy_plan;
};

template <typename Real>
auto* asFftwComplex (std::complex<Real>* values) noexcept
{
    return reinterpret_cast<typename Fftw<Real>::Complex*> (values);
}
} // namespace

template <typename Real>
struct RealFft<Real>::Plans
{
    explicit Plans (int size)
    {
        Buffer<Real> samples (size);
        Buffer<std::complex<Real>> spectrum (size / 2 + 1);
        forward = Fftw<Real>::planForward (size, samples.data(), asFftwComplex (spectrum.data()), FFTW_ESTIMATE);
        inverse = Fftw<Real>::planInverse (size, asFftwComplex (spectrum.data()), samples.data(), FFTW_ESTIMATE);
    }

    ~Plans()
    {
        Fftw<Real>::destroy (forward);
        Fftw<Real>::destroy (inverse);
    }

    Plans (const Plans&) = delete;
    Plans& operator= (const Plans&) = delete;

    typename Fftw<Real>::Plan forward, inverse;
};

template <typename Real>
RealFft<Real>::RealFft (int size) : length (size)
{
    // FFTW's planner is not thread-safe. Our copy of it is private, and this is its only caller.
    static std::mutex plannerMutex;
    static std::map<int, Plans> plansBySize;
    const std::scoped_lock lock (plannerMutex);
    plans = &plansBySize.try_emplace (size, size).first->second;
}

template <typename Real>
void RealFft<Real>::forward (const Real* samples, std::complex<Real>* spectrum) const noexcept
{
    // An out-of-place forward transform leaves its input alone; FFTW only omits the const.
    Fftw<Real>::forward (plans->forward, const_cast<Real*> (samples), asFftwComplex (spectrum));
}

template <typename Real>
void RealFft<Real>::inverse (std::complex<Real>* spectrum, Real* samples) const noexcept
{
    Fftw<Real>::inverse (plans->inverse, asFftwComplex (spectrum), samples);
}

template class RealFft<float>;
template class RealFft<double>;
} // namespace sincere
