#include "Bounce/Render.h"

#include "Bounce/Drivers.h"

#include <cmath>

namespace sincere
{
namespace
{
/// Passes the engine's output on at the output's rate.
class RateChanger
{
public:
    RateChanger (const BouncePlan& bouncePlan, int planes, const RenderSink& next)
        : plan (bouncePlan), resampler (plan.stream.sampleRateHz, plan.output.sampleRateHz, planes),
          block (planes, bounceBlockFrames), sink (next), audioChannels (plan.output.channels), rest (planes)
    {
    }

    void push (const float* const* planes, int frames)
    {
        for (int used = 0; used < frames && framesLeft() > 0;)
        {
            std::transform (planes, planes + rest.size(), rest.begin(),
                            [used] (const float* plane) { return plane + used; });
            const auto step = resampler.convert (rest.data(), frames - used, block.from(), blockWithin (framesLeft()));
            used += step.used;
            framesMade += step.made;

            // Ringing could take a standard deviation below zero.
            for (int plane = audioChannels; plane < block.channels(); ++plane)
                std::transform (block[plane], block[plane] + step.made, block[plane],
                                [] (float value) { return std::abs (value); });
            sink (block.from(), step.made);
        }
    }

    void finish()
    {
        for (Planes silence (block.channels(), bounceBlockFrames); framesLeft() > 0;)
            push (silence.from(), bounceBlockFrames);
    }

private:
    std::int64_t framesLeft() const noexcept { return plan.outputFrames() - framesMade; }

    const BouncePlan& plan;
    Resampler resampler;
    Planes block;
    const RenderSink& sink;
    int audioChannels;
    std::int64_t framesMade = 0;
    std::vector<const float*> rest;
};

/// Hands a driver's results to the findings, the plot and the sink.
class Distributor final : public DriverOutput
{
public:
    Distributor (const BounceJob& job, const BouncePlan& bouncePlan, const RenderTargets& wanted)
        : plan (bouncePlan), targets (wanted),
          nearEndFrames (std::min<std::int64_t> (plan.engineFrames,
                                                 Timing (plan.settings.window, plan.nominalRateHz()).latencySamples())
                         / 4)
    {
        planeCount = targets.plotter != nullptr ? 3 * plan.output.channels : renderedPlanes (job, plan);
        progress = targets.progress;
        onInputEnd = targets.onInputEnd;
        if (plan.output.sampleRateHz != plan.stream.sampleRateHz)
            rateChanger = std::make_unique<RateChanger> (plan, renderedPlanes (job, plan), targets.sink);
    }

    void add (const RepairEvent& event) override
    {
        targets.findings.add (event);
        if (targets.plotter != nullptr)
            targets.plotter->addRepair (event);
    }

    void add (const float* const* planes, int frames, const RadioStatus& radio) override
    {
        if (const auto channels = plan.output.channels; targets.plotter != nullptr)
            targets.plotter->addAudio (planes + 2 * channels, planes, planes + channels, frames);
        if (rateChanger)
            rateChanger->push (planes, frames);
        else
            targets.sink (planes, frames);

        // As the input ends the carrier goes, which says nothing about the broadcast.
        framesDone += frames;
        if (plan.engineFrames - framesDone >= nearEndFrames || ! targets.findings.hasLocked())
            targets.findings.add (radio, frames);
    }

    void add (const Reduction& reduction) override { targets.findings.add (reduction); }

    void finish()
    {
        if (rateChanger)
            rateChanger->finish();
    }

private:
    const BouncePlan& plan;
    const RenderTargets& targets;
    std::int64_t framesDone = 0, nearEndFrames;
    std::unique_ptr<RateChanger> rateChanger;
};
} // namespace

int renderedPlanes (const BounceJob& job, const BouncePlan& plan) noexcept
{
    return plan.output.channels * (job.deviationFile.empty() ? 1 : 2);
}

void render (const BounceJob& job, const BouncePlan& plan, const RenderTargets& targets)
{
    Distributor output (job, plan, targets);
    if (plan.settings.window == Window::whole)
        driveInPieces (job, plan, { 0, plan.engineFrames }, output);
    else
        driveAsStream (job, plan, output);
    output.finish();
}
} // namespace sincere
