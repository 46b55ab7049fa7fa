#pragma once

#include "Engine/SampleRange.h"

namespace sincere
{
/// A rectangle in time and frequency.
struct SpectralMark
{
    /// Audio further away than this says too little about the mark's middle.
    static constexpr double longestSeconds = 2.0;

    SampleRange range;
    double lowHz = 0.0, highHz = 0.0;
};
} // namespace sincere
