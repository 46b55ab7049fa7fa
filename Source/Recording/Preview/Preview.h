#pragma once

#include "Bounce/Pieces.h"
#include "Recording/Preview/TapReader.h"

#include <condition_variable>
#include <thread>

namespace sincere
{
/// Keeps a recording rendered as its bounce would be, sample for sample, in the background and from the playhead
/// outwards. After an edit in one place it renders only the pieces that hear it. Any thread but the audio thread.
class Preview
{
public:
    /// Nothing is rendered before the first job.
    Preview (std::filesystem::path recording, AudioInfo, const std::filesystem::path& cacheFolder);
    ~Preview();

    const AudioInfo& info() const noexcept { return details; }
    const RenderCache& cache() const noexcept { return renders; }
    TapReader reader() const { return { path, details, renders }; }

    /// Its output and its `listen` are ignored. A job that cannot be done becomes the failure.
    void setJob (BounceJob);
    unsigned jobCount() const noexcept { return jobsSet; }

    void setPlayhead (std::int64_t frame);

    /// The parts of the range whose audio is not yet the job's.
    std::vector<SampleRange> outdatedIn (SampleRange) const;

    /// Why rendering has stopped, until the next job, or else empty.
    std::string failure() const;

    /// Where the audio has changed since the last call.
    std::vector<SampleRange> takeChanges();

    /// In order of time. The revision changes whenever they do.
    std::vector<RepairEvent> repairs() const;
    unsigned repairRevision() const noexcept { return eventRevision; }

private:
    struct Work;
    class Run;

    void renderUntilStopped();
    void showInputAsResult();
    SampleRange nextRun (const Pieces&) const;

    std::filesystem::path path;
    AudioInfo details;
    RenderCache renders;

    mutable std::mutex mutex;
    std::condition_variable wake;
    std::shared_ptr<const Work> work;
    std::int64_t playhead = 0;
    RangeSet outdated, changed;
    std::multimap<std::int64_t, RepairEvent> eventsByStart;
    std::atomic<unsigned> jobsSet { 0 }, eventRevision { 0 };
    std::string failureText;
    bool isStopping = false;

    std::thread thread;
};
} // namespace sincere
