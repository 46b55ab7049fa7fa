#pragma once

#include "Engine/Repair/RepairEvent.h"
#include "Plots/Chart.h"

#include <memory>

namespace sincere::plot
{
/// Gathers a whole bounce, in constant memory, into spectra, a waveform and close-ups of the largest repairs.
class BouncePlot
{
public:
    BouncePlot (double sampleRateHz, int channels);
    ~BouncePlot();

    /// The next samples, from the file's first on, with the latency taken out. Each argument has a pointer for each
    /// output channel, as AudioBlock's alignedInput, output and standardDeviation do.
    void addAudio (const float* const* before, const float* const* after, const float* const* standardDeviation,
                   int samples);

    /// In the file's positions, as the engine reports it.
    void addRepair (const RepairEvent&);

    /// Call it once, after the last audio.
    Chart finish (std::string title);

private:
    class Gatherer;
    std::unique_ptr<Gatherer> gatherer;
};
} // namespace sincere::plot
