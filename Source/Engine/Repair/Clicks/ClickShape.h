#pragma once

#include "Engine/Prior/Levinson.h"
#include "Engine/Repair/Clicks/ClickFeatures.h"

namespace sincere
{
/// Measures the waveform that a repair would remove: its envelope, its spectrum, and whether the audio on each side
/// has that spectrum too. Only the constructor allocates.
class ClickShape
{
public:
    explicit ClickShape (int samplesPerPoint) : stride (samplesPerPoint), levinson (order) {}

    /// `excess` spans the suspect's window, and is overwritten. The audio is as repaired.
    void measure (std::span<double> excess, std::span<const double> earlier, std::span<const double> later,
                  ClickFeatures&) noexcept;

private:
    /// Enough for a few resonances.
    static constexpr int order = 8;
    using Lags = std::array<double, order + 1>;

    void measureEnvelope (std::span<const double> excess, ClickFeatures&) const noexcept;
    void differentiate (std::span<double>) const noexcept;
    Lags slopeLagsOf (std::span<const double>) const noexcept;

    int stride;
    Levinson levinson;
};
} // namespace sincere
