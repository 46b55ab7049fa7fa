#pragma once

#include "Engine/SampleRange.h"
#include "Plots/Waveform.h"

#include <array>

namespace sincere::plot
{
/// A whole file's waveform and repairs, in columns that double in length whenever there would be too many.
class Overview
{
public:
    /// Valid until the next call.
    WaveColumn& columnAt (std::int64_t position);
    void markRepaired (SampleRange);

    void addTo (Panel&, double sampleRateHz) const;

private:
    static constexpr std::size_t mostColumns = 2048;

    std::size_t indexOf (std::int64_t position) const { return static_cast<std::size_t> (position >> doublings); }
    void makeRoomFor (std::int64_t position);

    std::array<WaveColumn, mostColumns> columns;
    std::array<bool, mostColumns> repaired {};
    std::size_t used = 0;
    int doublings = 0;
};
} // namespace sincere::plot
