#include "Files/Bounce/Render.h"

#include "Engine/Denoise/NoiseLearner.h"
#include "Files/Bounce/EngineTeam.h"
#include "Files/Bounce/Tuner.h"
#include "Files/FileError.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
/// The input as the engine takes it, followed by silence.
class EngineFeed
{
public:
    EngineFeed (const BounceJob& job, const BouncePlan& plan, double startSeconds)
        : reader (job.input, job.damagedFile), block (plan.stream.inputChannels, bounceBlockFrames)
    {
        reader.seek (std::llround (startSeconds * plan.inputRateHz));
        if (plan.tunesFirst)
            tuner = std::make_unique<Tuner> (reader, plan.tunerHz, job.settings.swapIq, plan.stream.sampleRateHz);
    }

    double secondsInFile() const noexcept { return reader.info().seconds(); }

    const float* const* next (int frames)
    {
        if (tuner)
            tuner->read (block.from(), frames);
        else if (const auto count = reader.read (block.from(), frames); count < frames)
            for (int channel = 0; channel < block.channels(); ++channel)
                std::fill (block[channel] + count, block[channel] + frames, 0.0f);
        return block.from();
    }

private:
    AudioReader reader;
    std::unique_ptr<Tuner> tuner;
    Planes block;
};

int blockWithin (std::int64_t framesLeft)
{
    return static_cast<int> (std::min<std::int64_t> (framesLeft, bounceBlockFrames));
}

NoiseProfile noiseLearntFrom (const BounceJob& job, const BouncePlan& plan, TimeRange time)
{
    EngineFeed feed (job, plan, time.startSeconds);
    NoiseLearner learner (plan.nominalRateHz(), plan.stream.inputChannels);
    const auto seconds = std::min (time.endSeconds, feed.secondsInFile()) - time.startSeconds;
    for (auto left = std::llround (seconds * plan.stream.sampleRateHz); left > 0; left -= bounceBlockFrames)
        learner.push (feed.next (blockWithin (left)), blockWithin (left));

    if (! learner.heardAnything())
        throw FileError (job.input, textOf ("heard nothing to learn from ", time.startSeconds, " to ", time.endSeconds,
                                            " s: that is digital silence, or under 5 ms"));
    const auto profile = learner.profile();
    return { profile.begin(), profile.end() };
}

/// Passes the engine's output on at the output's rate.
class RateChanger
{
public:
    RateChanger (const BouncePlan& plan, int planes, const RenderSink& next)
        : resampler (plan.stream.sampleRateHz, plan.output.sampleRateHz, planes), block (planes, bounceBlockFrames),
          sink (next), audioChannels (plan.output.channels), framesLeft (plan.outputFrames()), rest (planes)
    {
    }

    void push (const float* const* planes, int frames)
    {
        for (int used = 0; used < frames && framesLeft > 0;)
        {
            std::transform (planes, planes + rest.size(), rest.begin(),
                            [used] (const float* plane) { return plane + used; });
            const auto step = resampler.convert (rest.data(), frames - used, block.from(), blockWithin (framesLeft));
            used += step.used;
            framesLeft -= step.made;

            // Ringing could take a standard deviation below zero.
            for (int plane = audioChannels; plane < block.channels(); ++plane)
                std::transform (block[plane], block[plane] + step.made, block[plane],
                                [] (float value) { return std::abs (value); });
            sink (block.from(), step.made);
        }
    }

    void finish()
    {
        for (Planes silence (block.channels(), bounceBlockFrames); framesLeft > 0;)
            push (silence.from(), bounceBlockFrames);
    }

private:
    Resampler resampler;
    Planes block;
    const RenderSink& sink;
    int audioChannels;
    std::int64_t framesLeft;
    std::vector<const float*> rest;
};

class Renderer
{
public:
    Renderer (const BounceJob& job, const BouncePlan& bouncePlan, const RenderTargets& wanted)
        : plan (bouncePlan), targets (wanted), channels (plan.output.channels), feed (job, plan, 0.0),
          engine (plan, job.learnNoise ? noiseLearntFrom (job, plan, *job.learnNoise) : job.noiseProfile, job.threads),
          block (targets.plotter != nullptr ? 3 * channels : renderedPlanes (job, plan), bounceBlockFrames)
    {
        if (plan.output.sampleRateHz != plan.stream.sampleRateHz)
            rateChanger = std::make_unique<RateChanger> (plan, renderedPlanes (job, plan), targets.sink);
    }

    void run()
    {
        const auto latency = engine.latencySamples();
        const auto total = latency + plan.engineFrames;
        for (std::int64_t done = 0; done < total; done += bounceBlockFrames)
        {
            if (targets.progress && ! targets.progress (static_cast<double> (done) / static_cast<double> (total)))
                throw BounceCancelled();

            const auto frames = blockWithin (total - done);
            const auto isLast = done + frames == total;
            process (frames);
            if (isLast)
                engine.finishEvents();
            passOnEvents();

            const auto early = static_cast<int> (std::clamp<std::int64_t> (latency - done, 0, frames));
            if (early < frames)
                passOnAudio (early, frames - early);

            // As the input ends the carrier goes, which says nothing about the broadcast.
            const auto isNearEnd = total - done - frames < std::min<std::int64_t> (plan.engineFrames, latency) / 4;
            if (early < frames && ! (isNearEnd && done > latency && targets.findings.hasLocked()))
                targets.findings.add (engine.radioStatus(), frames - early);
        }
        if (rateChanger)
            rateChanger->finish();
    }

private:
    void process (int frames)
    {
        auto* const* planes = block.from();
        engine.process ({ .input = feed.next (frames),
                          .output = planes,
                          .samples = frames,
                          .standardDeviation = block.channels() > channels ? planes + channels : nullptr,
                          .alignedInput = targets.plotter != nullptr ? planes + 2 * channels : nullptr });
    }

    void passOnEvents()
    {
        for (auto event : engine.takeEvents())
        {
            event.range = event.range.within ({ 0, plan.engineFrames });
            if (event.range.isEmpty())
                continue;
            targets.findings.add (event);
            if (targets.plotter != nullptr)
                targets.plotter->addRepair (event);
        }
    }

    void passOnAudio (int firstFrame, int frames)
    {
        const auto* const* planes = block.from (firstFrame);
        if (targets.plotter != nullptr)
            targets.plotter->addAudio (planes + 2 * channels, planes, planes + channels, frames);
        if (rateChanger)
            rateChanger->push (planes, frames);
        else
            targets.sink (planes, frames);
    }

    const BouncePlan& plan;
    const RenderTargets& targets;
    int channels;
    EngineFeed feed;
    EngineTeam engine;

    /// The output, then its standard deviation and the aligned input as far as they are wanted.
    Planes block;
    std::unique_ptr<RateChanger> rateChanger;
};
} // namespace

int renderedPlanes (const BounceJob& job, const BouncePlan& plan) noexcept
{
    return plan.output.channels * (job.deviationFile.empty() ? 1 : 2);
}

void render (const BounceJob& job, const BouncePlan& plan, const RenderTargets& targets)
{
    Renderer (job, plan, targets).run();
}
} // namespace sincere
