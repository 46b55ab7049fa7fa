#include "Bounce/EngineFeed.h"

#include "Engine/Denoise/NoiseLearner.h"
#include "Files/FileError.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
NoiseProfile learntFromFile (const std::filesystem::path& path, const BounceJob& job)
{
    const auto isLikeInput = path.extension() == job.input.extension();
    AudioReader reader (
        path, { .damagedFile = job.reading.damagedFile, .raw = isLikeInput ? job.reading.raw : std::nullopt });
    const auto& info = reader.info();
    if (info.sampleRateHz < minimumSampleRateHz || info.sampleRateHz > maximumSampleRateHz)
        throw FileError (path,
                         textOf ("its sample rate is ", info.sampleRateHz, " Hz; noise is learnt from 8 to 384 kHz"));

    NoiseLearner learner (info.sampleRateHz, info.channels);
    Planes block (info.channels, bounceBlockFrames);
    while (const auto frames = reader.read (block.from(), bounceBlockFrames))
        learner.push (block.from(), frames);

    if (! learner.heardAnything())
        throw FileError (path, "heard nothing to learn: it is digital silence, or under 5 ms");
    const auto profile = learner.profile();
    return { profile.begin(), profile.end() };
}
} // namespace

EngineFeed::EngineFeed (const BounceJob& job, const BouncePlan& plan, double startSeconds)
    : reader (job.input, job.reading)
{
    // The plan may be long since made, and has sized the planes that are read into.
    if (! plan.tunesFirst && reader.info().channels != plan.stream.inputChannels)
        throw FileError (job.input, "has changed since it was opened");
    reader.seek (std::llround (startSeconds * plan.inputRateHz));
    if (plan.tunesFirst)
        tuner = std::make_unique<Tuner> (reader, plan.tunerHz, job.settings.swapIq, plan.stream.sampleRateHz);
}

void EngineFeed::read (float* const* planes, int frames)
{
    if (tuner)
        tuner->read (planes, frames);
    else if (const auto count = reader.read (planes, frames); count < frames)
        for (int channel = 0; channel < reader.info().channels; ++channel)
            std::fill (planes[channel] + count, planes[channel] + frames, 0.0f);
}

void EngineFeed::skip (std::int64_t frames)
{
    if (! tuner)
        return reader.seek (std::min (frames, reader.info().frames));

    // A resampler that started elsewhere would put its samples elsewhere.
    for (Planes block (2, bounceBlockFrames); frames > 0; frames -= bounceBlockFrames)
        read (block.from(), blockWithin (frames));
}

NoiseProfile noiseProfileFor (const BounceJob& job, const BouncePlan& plan)
{
    if (! job.learnNoise && ! job.noiseFile.empty())
        return learntFromFile (job.noiseFile, job);
    if (! job.learnNoise)
        return job.noiseProfile;

    const auto time = *job.learnNoise;
    EngineFeed feed (job, plan, time.startSeconds);
    NoiseLearner learner (plan.nominalRateHz(), plan.stream.inputChannels);
    Planes block (plan.stream.inputChannels, bounceBlockFrames);
    const auto seconds = std::min (time.endSeconds, feed.secondsInFile()) - time.startSeconds;
    for (auto left = std::llround (seconds * plan.stream.sampleRateHz); left > 0; left -= bounceBlockFrames)
    {
        feed.read (block.from(), blockWithin (left));
        learner.push (block.from(), blockWithin (left));
    }

    if (! learner.heardAnything())
        throw FileError (job.input, textOf ("heard nothing to learn from ", time.startSeconds, " to ", time.endSeconds,
                                            " s: that is digital silence, or under 5 ms"));
    const auto profile = learner.profile();
    return { profile.begin(), profile.end() };
}

std::unique_ptr<Engine> engineFor (const BouncePlan& plan, const NoiseProfile& profile)
{
    auto engine = std::make_unique<Engine> (
        StreamFormat { plan.nominalRateHz(), plan.stream.inputChannels, plan.stream.outputChannels, Pace::offline },
        plan.settings);
    engine->setNoiseProfile (profile);
    engine->setMarkedRanges (plan.marked);
    for (int channel = 0; channel < plan.stream.inputChannels; ++channel)
        engine->setProtectedRanges (channel, plan.protectedRanges[channel]);
    return engine;
}
} // namespace sincere
