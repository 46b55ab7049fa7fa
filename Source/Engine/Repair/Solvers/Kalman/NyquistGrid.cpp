#include "Engine/Repair/Solvers/Kalman/NyquistGrid.h"

#include "Engine/Dsp/Oscillator.h"
#include "Gp/Sinc.h"

#include <algorithm>
#include <vector>

namespace sincere
{
namespace
{
constexpr int centredTaps = NyquistGrid::mostTaps / 2, sincPhases = 512;
constexpr double sincKaiserBeta = 12.5;

/// Variables a second for each hertz of the band. Nyquist's minimum is 2.
constexpr double variablesPerHz = 3.0;

/// For each fraction of a spacing, the weights of a sinc with 24 lobes. Its taper is Kaiser's in all but the last
/// digits.
std::vector<float> tabulateSinc (int taps)
{
    std::vector<float> weights;
    for (int phase = 0; phase <= sincPhases; ++phase)
        for (int tap = 0, middle = taps / 2 - 1; tap < taps; ++tap)
        {
            const auto edgeward = 2.0 * (double (phase) / sincPhases + middle - tap) / taps;
            const auto taper = std::exp (sincKaiserBeta * (std::sqrt (1.0 - edgeward * edgeward) - 1.0));
            weights.push_back (static_cast<float> (taper * gp::sinc (0.5 * centredTaps * edgeward)));
        }
    return weights;
}
} // namespace

NyquistGrid::NyquistGrid (Band band, double sampleRate) noexcept : sampleRateHz (sampleRate)
{
    static const auto centredTable = tabulateSinc (centredTaps), shiftedTable = tabulateSinc (mostTaps);

    const auto shifts = band.lowHz > band.highHz / 3.0;
    const auto widthHz = std::max (shifts ? band.widthHz() : band.highHz, 1.0);
    spacingSamples = std::max (1, static_cast<int> (sampleRateHz / (variablesPerHz * widthHz)));
    if (spacingSamples == 1)
        return;

    carrierHz = shifts ? 0.5 * (band.lowHz + band.highHz) : 0.0;
    tapCount = shifts ? mostTaps : centredTaps;
    table = shifts ? shiftedTable.data() : centredTable.data();
    cellSamples = shifts ? (spacingSamples + 1) / 2 : (spacingSamples + 3) / 4;
}

bool NyquistGrid::suits (Band band) const noexcept
{
    constexpr double roundingMargin = 1.001;
    const auto reachHz = roundingMargin * sampleRateHz / (variablesPerHz * spacingSamples * (isShifted() ? 2.0 : 1.0));
    const auto fits = spacingSamples == 1 || (band.lowHz >= carrierHz - reachHz && band.highHz <= carrierHz + reachHz);
    return fits && NyquistGrid (band, sampleRateHz).spacing() < 2 * spacingSamples;
}

double NyquistGrid::cyclesPerVariable (double frequencyHz) const noexcept
{
    return (frequencyHz - carrierHz) * spacingSamples / sampleRateHz + (isShifted() ? 0.25 : 0.0);
}

bool NyquistGrid::beginsCell (std::int64_t position) const noexcept
{
    return position % spacingSamples % cellSamples == 0;
}

double NyquistGrid::rowsPerSample() const noexcept
{
    const auto cells = (spacingSamples + cellSamples - 1) / cellSamples;
    return std::min (1.0, (isShifted() ? 2.0 : 1.0) * cells / spacingSamples);
}

std::int64_t NyquistGrid::firstVariableAt (std::int64_t position) const noexcept
{
    return position / spacingSamples;
}

std::complex<double> NyquistGrid::fillRow (std::int64_t position, Row& row) const noexcept
{
    row.first = firstVariableAt (position);
    if (spacingSamples == 1)
    {
        row.weights[0] = 1.0;
        return 1.0;
    }

    const auto phase = double (position - row.first * spacingSamples) * sincPhases / spacingSamples;
    const auto* below = table + static_cast<int> (phase) * tapCount;
    const auto fraction = phase - static_cast<int> (phase);
    for (int tap = 0; tap < tapCount; ++tap)
        row.weights[tap] = below[tap] + fraction * (below[tap + tapCount] - below[tap]);
    if (! isShifted())
        return 1.0;

    // Variable k rides on cos (carrier - k pi / 2).
    const auto carrier = phasorAt (cyclesAt (position, carrierHz, sampleRateHz) - 0.25 * double (row.first % 4));
    const std::array quarters { carrier.real(), carrier.imag(), -carrier.real(), -carrier.imag() };
    for (int tap = 0; tap < mostTaps; ++tap)
        row.weights[tap] *= quarters[tap % 4];
    return carrier;
}
} // namespace sincere
