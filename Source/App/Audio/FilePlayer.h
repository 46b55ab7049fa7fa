#pragma once

#include "App/Audio/Source.h"
#include "Files/Audio/AudioReader.h"
#include "Plugin/Processor.h"

namespace sincere
{
/// Plays a recording's first two channels through the processor, on a thread of its own. The processor runs at the
/// file's rate and its output is resampled for the device, because resampling first would blur clips and clicks.
class FilePlayer final : public Source, private juce::AudioPlayHead, private juce::Thread
{
public:
    /// Throws FileError. The processor is left alone until start().
    FilePlayer (Processor&, const std::filesystem::path&);
    ~FilePlayer() override;

    const std::filesystem::path& path() const noexcept { return file; }
    const AudioInfo& info() const noexcept { return reader.info(); }

    /// False for a radio capture that is too wide for the processor.
    bool canPlay() const noexcept;

    bool isPlaying() const noexcept { return playing; }
    void setPlaying (bool shouldPlay) noexcept { playing = shouldPlay && canPlay(); }

    bool isLooping() const noexcept { return looping; }
    void setLooping (bool shouldLoop) noexcept { looping = shouldLoop; }

    /// Of the next frame to be read.
    double positionSeconds() const noexcept;
    void seek (double seconds) noexcept;

    /// Why playing stopped, once, or else empty.
    juce::String takeFailure();

    void start (double deviceRateHz, int deviceBlockSamples) override;
    void stop() override;

    /// A block that is not ready in time is silent, and its audio comes late.
    void render (float* const* stereo, int samples) noexcept override;

private:
    static constexpr std::int64_t noSeek = -1;

    void run() override;
    int read (float* const* channels);
    void deliver (const float* const* stereo, int frames);
    juce::Optional<PositionInfo> getPosition() const override { return blockPosition; }

    Processor& processor;
    std::filesystem::path file;
    AudioReader reader;
    double outputRateHz = 0.0;
    std::optional<Queue<StereoFrame>> ready;
    PositionInfo blockPosition;

    std::atomic<bool> playing { false }, looping { false };
    std::atomic<std::int64_t> position { 0 }, wantedPosition { noSeek };

    std::mutex failureMutex;
    juce::String failure;
};
} // namespace sincere
