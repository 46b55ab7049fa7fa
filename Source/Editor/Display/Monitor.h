#pragma once

#include "Editor/Display/Analyser.h"
#include "Editor/Display/History.h"
#include "Engine/Controls/Settings.h"

#include <optional>

namespace sincere
{
/// Everything that the displays show, gathered from the audio thread's feed.
class Monitor
{
public:
    Monitor();

    struct Level
    {
        /// As shown: it rises at once and falls at a steady rate.
        std::array<float, maximumLiveChannels> peaks {};

        /// The highest since the last reset.
        float held = 0.0f;

        /// The largest value of 16-bit audio counts as full scale.
        bool isOver() const noexcept { return held >= 32767.0f / 32768.0f; }
        bool operator== (const Level&) const = default;
    };

    /// Takes what has arrived since the last frame. Returns whether there was any audio.
    bool update (DisplayFeed::Queues&, const Settings&);

    /// While it is frozen the history stands still, and the rest carries on.
    void setFrozen (bool shouldFreeze) noexcept { frozen = shouldFreeze; }
    bool isFrozen() const noexcept { return frozen; }

    void resetHeldLevels() noexcept { inputLevel.held = outputLevel.held = 0.0f; }
    void resetCounts() noexcept { counts = {}; }

    double sampleRateHz() const noexcept { return stream->sampleRateHz; }
    const History& history() const noexcept { return stream->history; }
    const Analyser& inputAnalyser() const noexcept { return stream->input; }
    const Analyser& outputAnalyser() const noexcept { return stream->output; }
    const DisplayModel& model() const noexcept { return latestModel; }
    const Level& input() const noexcept { return inputLevel; }
    const Level& output() const noexcept { return outputLevel; }
    std::int64_t count (RepairEvent::Kind kind) const noexcept { return counts[static_cast<std::size_t> (kind)]; }

private:
    struct Stream
    {
        Stream (double sampleRate, int channels)
            : sampleRateHz (sampleRate), history (sampleRate, channels), input (sampleRate, channels),
              output (sampleRate, channels)
        {
        }

        double sampleRateHz;
        History history;
        Analyser input, output;
    };

    void follow (const DisplayAudio&);
    void add (const DisplayAudio&);
    void addRepair (const RepairEvent&);

    std::optional<Stream> stream;
    DisplayModel latestModel {};
    Level inputLevel, outputLevel;
    std::array<std::int64_t, RepairEvent::kindNames.size()> counts {};
    bool frozen = false;
};
} // namespace sincere
