#pragma once

#include "Gp/Kernel.h"
#include "Gp/Observations.h"

/// The classical methods that the papers compare with. Frequencies are in cycles per sample.
namespace sincere::series::papers
{
/// The natural cubic spline through the observations, held level beyond them.
std::vector<double> cubicSpline (const gp::Observations&, const std::vector<double>& times);

/// A Butterworth low-pass of even order, run forwards and backwards over the series and its odd reflections.
std::vector<double> zeroPhaseButterworth (const std::vector<double>& values, double cutoff, int order);

/// Keeps the bins of the series' discrete Fourier transform that lie in the band.
std::vector<double> brickWall (const std::vector<double>& values, gp::Band);

/// Under a Hann window, from zero to half the sampling rate.
std::vector<double> powerSpectrum (std::vector<double> values);
} // namespace sincere::series::papers
