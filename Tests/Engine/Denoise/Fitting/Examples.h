#pragma once

#include "Engine/Denoise/AdaptivePrior.h"
#include "Lessons.h"

namespace sincere::fitting
{
/// One bin of one frame. The spectra are in units of the noise's standard deviation.
struct Example
{
    /// The features, then a 1 for the bias.
    std::array<float, Evidence::featureCount + 1> features {};
    std::complex<float> noisy, pilot, target;

    /// What its squared error counts for. Weights add up so that every lesson counts alike in dB.
    float weight = 0.0f;
};

/// A sample of the bins that one pass of this window meets. `fitted` holds the passes before it, and the targets are
/// then the clean spectra. If it holds this pass too, they are corrected for how its errors cancel between frames.
std::vector<Example> collectExamples (std::span<const Lesson>, Window, std::size_t pass,
                                      std::span<const PriorRegression> fitted, Random&);
} // namespace sincere::fitting
