#pragma once

#include "Engine/Denoise/AdaptivePrior.h"
#include "Lessons.h"

namespace sincere::fitting
{
/// One bin of one frame. The spectra are in units of the noise's standard deviation.
struct Example
{
    /// The clues, then a 1 for the bias. Those that the pass lacks are zero.
    std::array<float, Evidence::clueCount + 1> clues {};
    std::complex<float> noisy, pilot, clean;

    /// What its squared error counts for. Weights add up so that every lesson counts alike in dB.
    float weight = 0.0f;
    bool isNoiseAlone = false;
};

/// A sample of the bins that the next pass of this window meets, after the passes that are already fitted.
std::vector<Example> collectExamples (std::span<const Lesson>, Window, std::span<const PriorRegression> earlier,
                                      Random&);
} // namespace sincere::fitting
