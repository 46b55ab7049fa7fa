#pragma once

#include "Engine/Dsp/Buffer.h"

#include <array>
#include <complex>
#include <span>

namespace sincere
{
/// The posterior of one harmonic's complex amplitude, seen once a frame in noise of changing level. Its kernel is
///
///     steadyVariance + driftVariance * sinc (widthHz * lag)
///
/// The sinc is an integral over its rectangle. Gauss-Legendre quadrature turns that into a few sines and cosines, which
/// match it within 1% while widthHz * lag is below 2.7, so the solve is small however many frames there are.
class NarrowBand
{
public:
    static constexpr int terms = 7;
    using Basis = std::array<float, terms>;

    struct Prior
    {
        float steadyVariance = 0.0f, driftVariance = 0.0f;
    };

    /// A value for each frame. The precisions are those of the noise.
    struct Observations
    {
        std::span<const float> real, imaginary, precisions;
    };

    struct Posterior
    {
        std::array<std::complex<float>, terms> coefficients {};
        /// At the one frame that it was asked for.
        float variance = 0.0f;

        std::complex<float> meanAt (const Basis&) const noexcept;
    };

    NarrowBand (int frames, double hopSeconds, double widthHz);

    /// `frame` may lie between the frames or beyond them.
    Basis basisAt (double frame) const noexcept;

    /// `driftVariance` must be positive.
    Posterior condition (Prior, Observations, const Basis& varianceAt) const noexcept;

private:
    int frameCount;
    double edgeRadiansPerFrame;
    /// A row of frames for each term.
    Buffer<float> table;
};
} // namespace sincere
