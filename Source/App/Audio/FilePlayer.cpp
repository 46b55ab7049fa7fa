#include "App/Audio/FilePlayer.h"

#include "Files/Audio/Planes.h"
#include "Files/Audio/Resampler.h"

namespace sincere
{
namespace
{
constexpr int playerBlockFrames = 512;

/// Long enough to ride out a slow disk, short enough for the controls to feel immediate.
constexpr double readAheadSeconds = 0.12;
} // namespace

FilePlayer::FilePlayer (Processor& shared, const std::filesystem::path& recording)
    : Thread ("Sincere player"), processor (shared), file (recording), reader (recording)
{
}

FilePlayer::~FilePlayer()
{
    stopThread (-1);
}

bool FilePlayer::canPlay() const noexcept
{
    return info().sampleRateHz >= minimumSampleRateHz && info().sampleRateHz <= maximumSampleRateHz;
}

double FilePlayer::positionSeconds() const noexcept
{
    const auto wanted = wantedPosition.load();
    return static_cast<double> (wanted == noSeek ? position.load() : wanted) / info().sampleRateHz;
}

void FilePlayer::seek (double seconds) noexcept
{
    wantedPosition = std::clamp<std::int64_t> (std::llround (seconds * info().sampleRateHz), 0, info().frames);
}

juce::String FilePlayer::takeFailure()
{
    const std::scoped_lock lock (failureMutex);
    return std::exchange (failure, {});
}

void FilePlayer::start (double deviceRateHz, int deviceBlockSamples)
{
    stopThread (-1);
    outputRateHz = deviceRateHz;
    const auto readyFrames = static_cast<int> (deviceRateHz * readAheadSeconds) + 2 * deviceBlockSamples;
    ready.emplace (static_cast<std::size_t> (readyFrames));
    if (! canPlay())
        return;

    processor.setPlayHead (this);
    processor.setPlaybackDelay (readyFrames / deviceRateHz);
    processor.setPlayConfigDetails (std::min (info().channels, 2), 2, info().sampleRateHz, playerBlockFrames);
    processor.prepareToPlay (info().sampleRateHz, playerBlockFrames);
    startThread (Priority::high);
}

void FilePlayer::stop()
{
    stopThread (-1);
    processor.setPlayHead (nullptr);
    processor.setPlaybackDelay (0.0);
}

void FilePlayer::render (float* const* stereo, int samples) noexcept
{
    const auto isReady = ready && ready->size() >= static_cast<std::size_t> (samples);
    for (int sample = 0; sample < samples; ++sample)
    {
        const auto frame = isReady ? *ready->front() : StereoFrame();
        stereo[0][sample] = frame[0];
        stereo[1][sample] = frame[1];
        if (isReady)
            ready->pop();
    }
}

void FilePlayer::run()
{
    Planes block (std::max (info().channels, 2), playerBlockFrames), converted (2, playerBlockFrames);
    std::optional<Resampler> resampler;
    if (outputRateHz != info().sampleRateHz)
        resampler.emplace (info().sampleRateHz, outputRateHz, 2);

    while (! threadShouldExit())
    {
        const auto frames = read (block.from());
        juce::AudioBuffer<float> buffer (block.from(), 2, frames);
        juce::MidiBuffer midi;
        processor.processBlock (buffer, midi);

        if (! resampler)
            deliver (block.from(), frames);
        for (int used = 0; resampler && used < frames && ! threadShouldExit();)
        {
            const auto done =
                resampler->convert (block.from (used), frames - used, converted.from(), playerBlockFrames);
            deliver (converted.from(), done.made);
            used += done.used;
        }
    }
}

/// The next block and its position. While the file is not playing that is silence, which lets the tail out.
int FilePlayer::read (float* const* channels)
{
    int frames = 0;
    try
    {
        if (const auto wanted = wantedPosition.exchange (noSeek); wanted != noSeek)
            reader.seek (wanted);
        if (playing && reader.position() == info().frames)
        {
            reader.seek (0);
            playing = looping && info().frames > 0;
        }

        blockPosition.setTimeInSamples (reader.position());
        frames = playing ? reader.read (channels, playerBlockFrames) : 0;
        position = reader.position();
    }
    catch (const std::exception& error)
    {
        playing = false;
        const std::scoped_lock lock (failureMutex);
        failure = juce::String::fromUTF8 (error.what());
    }

    blockPosition.setIsPlaying (frames > 0);
    if (frames > 0)
        return frames;
    for (int channel = 0; channel < 2; ++channel)
        std::fill_n (channels[channel], playerBlockFrames, 0.0f);
    return playerBlockFrames;
}

void FilePlayer::deliver (const float* const* stereo, int frames)
{
    for (int frame = 0; frame < frames && ready; ++frame)
    {
        while (ready->nextSlot() == nullptr && ! threadShouldExit())
            wait (5);
        ready->push ({ stereo[0][frame], stereo[1][frame] });
    }
}
} // namespace sincere
