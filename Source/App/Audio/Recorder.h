#pragma once

#include "App/Audio/Source.h"
#include "Files/Audio/AudioWriter.h"
#include "Handoff/Queue.h"

#include <optional>
#include <thread>

namespace sincere
{
/// Writes stereo audio from the audio thread to a float WAV file, on a thread of its own.
class Recorder
{
public:
    ~Recorder() { stop(); }

    /// Throws FileError, also if the file exists.
    void start (const std::filesystem::path&, int sampleRateHz);

    /// Completes the file, and returns a line for the user that names it and anything that went wrong.
    /// Whatever reached the disk is kept.
    std::string stop();

    bool isRecording() const noexcept { return file.has_value(); }

    /// After a failed write, stop() should be called.
    bool hasFailed() const noexcept { return isRecording() && ! armed; }

    int sampleRateHz() const noexcept { return rateHz; }
    double seconds() const noexcept { return static_cast<double> (framesWritten) / rateHz; }

    /// Audio thread.
    void push (const float* const* stereo, int samples) noexcept;

private:
    void writeUntilDisarmed();
    void writeWaiting();

    /// Twenty seconds at 48 kHz.
    Queue<StereoFrame> waiting { 1 << 20 };
    std::atomic<bool> armed { false };
    std::atomic<std::int64_t> framesWritten { 0 }, framesLost { 0 };

    int rateHz = 1;
    std::optional<PendingFile> file;
    std::optional<AudioWriter> writer;
    std::thread thread;
    std::string failure;
};
} // namespace sincere
