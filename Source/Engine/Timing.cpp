#include "Engine/Timing.h"

#include "Engine/Band/BandPlan.h"
#include "Engine/Dsp/SampleRate.h"

#include <algorithm>
#include <array>
#include <bit>

namespace sincere
{
namespace
{
struct LatencyBudget
{
    double limitMs, longestTickMs, repairMs, denoiseMs, bandHalfMs, longestHopMs, kaiserBeta, transitionHz;
};

// Ticks and hops round down to a power of two; their limits just admit 32, 64, 1024 and 4096 samples at 44.1 kHz.
// The tapers hold the stated rejection for the narrowest band next to 0 Hz, where the ripples of four edges add.
constexpr std::array<LatencyBudget, 4> latencyBudgets { {
    { 10.0, 0.726, 2.0, 2.9, 4.35, 0.726, 10.9, 800.0 },
    { 250.0, 1.452, 140.0, 46.44, 40.0, 23.22, 13.8, 110.0 },
    { 2000.0, 1.452, 1200.0, 260.0, 294.0, 92.9, 13.8, 15.0 },
    { 2200.0, 1.452, 1400.0, 260.0, 294.0, 92.9, 13.8, 15.0 },
} };

/// The longest that a concealed gap or a denoising frame rings on.
constexpr double ringingMs = 250.0;

Stages stagesInUse (const Settings& settings, double sampleRateHz)
{
    if (settings.latency == Latency::fixed || settings.window == Window::whole)
        return {};

    const BandPlan band (settings, Timing (settings.window, sampleRateHz));
    return { .repair = settings.findsDamage() || settings.keepPercent < 100.0 || settings.mode == Mode::reconstruct
                       || (settings.hum != Hum::off && settings.mode != Mode::demodulate),
             .denoise = settings.noise != NoiseSource::off,
             .linearBand = band.edges == Edges::linear && ! band.filtered.isFull (sampleRateHz) };
}
} // namespace

Timing::Timing (Window chosenWindow, double sampleRate, Stages chosenStages)
    : window (std::min (chosenWindow, Window::master)), isWhole (chosenWindow == Window::whole),
      sampleRateHz (sampleRate), stages (chosenStages)
{
    const auto& budget = latencyBudgets[static_cast<std::size_t> (chosenWindow)];
    const auto powerOfTwoWithin = [this] (double milliseconds)
    { return static_cast<int> (std::bit_floor (static_cast<unsigned> (milliseconds * sampleRateHz / 1000.0))); };

    tickSamples = powerOfTwoWithin (budget.longestTickMs);
    repairSamples = samplesIn (budget.repairMs);
    denoiseSamples = samplesIn (budget.denoiseMs);
    bandHalfTaps = samplesIn (budget.bandHalfMs);
    bandHopSamples = powerOfTwoWithin (budget.longestHopMs);
    kaiserBeta = budget.kaiserBeta;
    transitionHz = budget.transitionHz;
    fadeSamples = samplesIn (20.0);

    // At a few odd rates, rounding each part to the nearest sample would pass the limit.
    repairSamples -= std::max (0, latencySamples() - static_cast<int> (budget.limitMs * sampleRateHz / 1000.0));

    if (! stages.repair)
        repairSamples = 0;
    if (! stages.denoise)
        denoiseSamples = 0;
    if (! stages.linearBand)
    {
        bandHalfTaps = 0;
        bandHopSamples = tickSamples;
    }
}

Timing::Timing (const Settings& settings, double sampleRate)
    : Timing (settings.window, sampleRate, stagesInUse (settings, sampleRate))
{
}

Timing Timing::ofKernel (Edges edges) const noexcept
{
    return edges == Edges::minimum ? Timing (Window::mix, sampleRateHz) : *this;
}

int Timing::samplesIn (double milliseconds) const noexcept
{
    return SampleRate { sampleRateHz }.samplesIn (milliseconds);
}

int Timing::tailSamples() const noexcept
{
    const auto bandRingingSamples = std::max (bandHalfTaps, 2 * ofKernel (Edges::minimum).bandHalfTaps);
    return latencySamples() + bandRingingSamples + denoiseSamples + samplesIn (ringingMs);
}
} // namespace sincere
