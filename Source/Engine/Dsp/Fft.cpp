#include "Engine/Dsp/Buffer.h"
#include "Engine/Dsp/ComplexFft.h"
#include "Engine/Dsp/RealFft.h"

#include <fftw3.h>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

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

/// Out-of-place transforms leave their input alone, except the real inverse; FFTW only omits the const.
template <typename Real>
auto* asFftwComplex (const std::complex<Real>* values) noexcept
{
    return reinterpret_cast<typename Fftw<Real>::Complex*> (const_cast<std::complex<Real>*> (values));
}

/// FFTW's planner is not thread-safe. Our copy of it is private, and this file is its only caller.
std::mutex plannerMutex;

template <typename Plans, typename... Sizes>
const Plans* sharedPlans (Sizes... sizes)
{
    static std::map<std::tuple<Sizes...>, Plans> plansBySize;
    const std::scoped_lock lock (plannerMutex);
    return &plansBySize.try_emplace ({ sizes... }, sizes...).first->second;
}
} // namespace

template <typename Real>
struct PlanPair
{
    using Plan =
        std::unique_ptr<std::remove_pointer_t<typename Fftw<Real>::Plan>, void (*) (typename Fftw<Real>::Plan)>;
    Plan forward { nullptr, Fftw<Real>::destroy }, inverse { nullptr, Fftw<Real>::destroy };
};

template <typename Real>
struct RealFft<Real>::Plans : PlanPair<Real>
{
    explicit Plans (int size)
    {
        Buffer<Real> samples (size);
        Buffer<std::complex<Real>> spectrum (size / 2 + 1);
        this->forward.reset (
            Fftw<Real>::planForward (size, samples.data(), asFftwComplex (spectrum.data()), FFTW_ESTIMATE));
        this->inverse.reset (
            Fftw<Real>::planInverse (size, asFftwComplex (spectrum.data()), samples.data(), FFTW_ESTIMATE));
    }
};

template <typename Real>
RealFft<Real>::RealFft (int size) : length (size), plans (sharedPlans<Plans> (size))
{
}

template <typename Real>
void RealFft<Real>::forward (const Real* samples, std::complex<Real>* spectrum) const noexcept
{
    Fftw<Real>::forward (plans->forward.get(), const_cast<Real*> (samples), asFftwComplex (spectrum));
}

template <typename Real>
void RealFft<Real>::inverse (std::complex<Real>* spectrum, Real* samples) const noexcept
{
    Fftw<Real>::inverse (plans->inverse.get(), asFftwComplex (spectrum), samples);
}

template class RealFft<float>;
template class RealFft<double>;

struct ComplexFft::Plans : PlanPair<float>
{
    Plans (int size, int batch)
    {
        Buffer<std::complex<float>> in (batch * size), out (batch * size);
        const auto plan = [&] (int sign)
        {
            return fftwf_plan_many_dft (1, &size, batch, asFftwComplex (in.data()), nullptr, 1, size,
                                        asFftwComplex (out.data()), nullptr, 1, size, sign, FFTW_ESTIMATE);
        };
        forward.reset (plan (FFTW_FORWARD));
        inverse.reset (plan (FFTW_BACKWARD));
    }
};

ComplexFft::ComplexFft (int size, int batch) : plans (sharedPlans<Plans> (size, batch)) {}

void ComplexFft::forward (const std::complex<float>* in, std::complex<float>* out) const noexcept
{
    fftwf_execute_dft (plans->forward.get(), asFftwComplex (in), asFftwComplex (out));
}

void ComplexFft::inverse (const std::complex<float>* in, std::complex<float>* out) const noexcept
{
    fftwf_execute_dft (plans->inverse.get(), asFftwComplex (in), asFftwComplex (out));
}
} // namespace sincere
