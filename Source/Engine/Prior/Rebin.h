#pragma once

#include <span>

namespace sincere
{
// Bin k is centred on k * binHz; cell i lies between edges i and i + 1. Both calls preserve power.

/// Each cell's mean of a spectrum given in bins.
void meanOverCells (std::span<const float> bins, double binHz, std::span<const float> edgesHz,
                    std::span<float> cells) noexcept;

/// Each bin's mean of a spectrum given in cells.
void meanOverBins (std::span<const float> cells, std::span<const float> edgesHz, double binHz,
                   std::span<float> bins) noexcept;
} // namespace sincere
