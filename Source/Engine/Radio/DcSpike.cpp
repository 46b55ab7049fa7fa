#include "Engine/Radio/DcSpike.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Radio/Cquam.h"

#include <array>
#include <limits>

namespace sincere
{
namespace
{
constexpr int groupsPerValue = 4, valuesPerMeasure = 32, longestWindowValues = 2048;
constexpr double glideSeconds = 0.03;

/// In bins of the window. The taper, a squared Hann, lets through under -70 dB of a carrier that is this far away.
constexpr double leastClearanceBins = 5.0, neighbourSpacingBins = 3.0;

/// Ratios of power, which programme alone seldom passes both of.
constexpr double leastOverNeighbours = 12.0, leastOverMirror = 8.0;

/// There is no programme below this, and the phase loop follows the spike's beat, which makes a mirror image of it.
constexpr double lowestProgrammeHz = 20.0;

/// Within this, the pilot's sideband lies on the spike. Being in quadrature, it is minus the conjugate of its mirror.
/// Taking that out doubles a mono note there, so the spike must still have over four times the mirror's power.
constexpr double pilotReachHz = 1.5, leastOverPilot = 5.0;
} // namespace

DcSpike::DcSpike (int groupSamples, double sampleRateHz)
    : valueSamples (groupsPerValue * groupSamples), valueSeconds (valueSamples / sampleRateHz),
      values (longestWindowValues)
{
}

void DcSpike::reset() noexcept
{
    restart();
    measured = smoothed = 0.0;
}

void DcSpike::restart() noexcept
{
    pending = {};
    groups = 0;
}

void DcSpike::push (const Sums& sums, double clearanceHz, bool carrierIsAbove) noexcept
{
    smoothed += (measured - smoothed) * (valueSeconds / groupsPerValue / glideSeconds);
    pending.centre += sums.centre;
    pending.mirror += sums.mirror;
    if (++groups % groupsPerValue != 0)
        return;

    values[groups / groupsPerValue - 1] = { pending, clearanceHz };
    pending = {};
    if (groups % (groupsPerValue * valuesPerMeasure) == 0)
        measure (carrierIsAbove);
}

void DcSpike::measure (bool carrierIsAbove) noexcept
{
    const auto end = groups / groupsPerValue;
    const auto length = static_cast<double> (std::min<std::int64_t> (end, longestWindowValues));

    // The neighbours lie on the side away from the carrier.
    Oscillator taper (1.0 / length, 0.5 / length);
    Oscillator toNeighbour ((carrierIsAbove ? neighbourSpacingBins : -neighbourSpacingBins) / length);
    Sums total;
    std::array<std::complex<double>, 3> neighbours {};
    auto clearanceHz = std::numeric_limits<double>::max(), weights = 0.0;
    for (auto index = end - static_cast<std::int64_t> (length); index < end; ++index)
    {
        const auto& value = values[index];
        const auto hann = 1.0 - taper.next().real(), weight = hann * hann;
        weights += weight;
        clearanceHz = std::min (clearanceHz, value.clearanceHz);
        total.mirror += weight * value.sums.mirror;

        auto term = weight * value.sums.centre;
        total.centre += term;
        const auto turn = toNeighbour.next();
        for (auto& neighbour : neighbours)
            neighbour += term = multiply (term, turn);
    }
    if (clearanceHz * length * valueSeconds < leastClearanceBins)
        return;

    auto neighbourPower = 0.0;
    for (const auto neighbour : neighbours)
        neighbourPower += std::norm (neighbour) / static_cast<double> (neighbours.size());
    const auto isOnPilot = std::abs (clearanceHz - cquam::pilotHz) < pilotReachHz;
    if (isOnPilot)
        total.centre += std::conj (total.mirror);
    const auto mirrorPower = clearanceHz < lowestProgrammeHz ? 0.0 : std::norm (total.mirror);
    const auto mean = total.centre / (weights * valueSamples);

    // A spike that a note hides for a while is kept.
    if (std::norm (total.centre)
        > std::max (leastOverNeighbours * neighbourPower, (isOnPilot ? leastOverPilot : leastOverMirror) * mirrorPower))
        measured = mean;
    else if (std::norm (mean) < std::norm (mean - measured))
        measured = 0.0;
}
} // namespace sincere
