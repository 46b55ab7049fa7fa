#include "Cli/BouncePlotting.h"

#if SINCERE_WITH_JUCE
#include "Plots/BouncePlot.h"

namespace sincere
{
namespace
{
class PngPlotter final : public BouncePlotter
{
public:
    PngPlotter (double sampleRateHz, int channels) : gathered (sampleRateHz, channels) {}

    void addAudio (const float* const* before, const float* const* after, const float* const* standardDeviation,
                   int frames) override
    {
        gathered.addAudio (before, after, standardDeviation, frames);
    }

    void addRepair (const RepairEvent& event) override { gathered.addRepair (event); }

    void write (const std::filesystem::path& path, const std::string& title) override
    {
        plot::writeChartPng (gathered.finish (title), path);
    }

private:
    plot::BouncePlot gathered;
};
} // namespace

void enablePlotting (BounceJob& job)
{
    job.makePlotter = [] (double sampleRateHz, int channels)
    { return std::make_unique<PngPlotter> (sampleRateHz, channels); };
}
} // namespace sincere

#else

void sincere::enablePlotting (BounceJob&)
{
    throw std::invalid_argument ("--plot needs a build with JUCE (SINCERE_WITH_JUCE=ON)");
}

#endif
