#pragma once

#include "App/Audio/Source.h"
#include "Handoff/Queue.h"
#include "Recording/Picture/Tile.h"
#include "Recording/Preview/Preview.h"

namespace sincere
{
/// Plays a recording or its preview, resampled for the device on a thread of its own. It waits for audio that has not
/// been rendered. All but the Source's calls belong to the message thread, and positions are frames of the file.
class FilePlayer final : public Source
{
public:
    explicit FilePlayer (const Preview&);
    ~FilePlayer() override { FilePlayer::stop(); }

    /// One channel plays on both sides, and of all channels the first two play. Changes are crossfaded.
    struct alignas (8) Listening
    {
        Tap tap = Tap::result;
        int channel = TileKey::allChannels;

        bool operator== (const Listening&) const = default;
    };
    Listening listening() const noexcept { return chosen; }
    void setListening (Listening wanted) noexcept { chosen = wanted; }

    struct Pass
    {
        SampleRange range;

        /// In place of the one being listened to.
        std::optional<Tap> tap;

        /// The silence after it.
        std::int64_t silenceFrames = 0;
    };

    /// One after another, and then the last for ever, or else back to `returnFrame`. With a band, only that is heard.
    /// Without a device it does nothing.
    void play (std::vector<Pass>, bool repeatsLast, std::int64_t returnFrame, const std::optional<FrequencyBand>& = {});
    bool canPlay() const;
    bool isPlaying() const;

    /// The device's next block is silent.
    void pause();

    /// Of what is being heard. Seeking pauses.
    std::int64_t position() const;
    void seek (std::int64_t frame);

    /// That of the pass being heard, if it has its own.
    std::optional<Tap> tapOfPass() const;

    /// The largest sample that has been played since the last call.
    float takePeak() noexcept { return peak.exchange (0.0f); }

    /// Why playing stopped, once, or else empty.
    std::string takeFailure();

    void start (const Device&) override;
    void stop() override;

    /// A block that is not ready in time is silent, and its audio comes late.
    void render (float* const* stereo, int samples) noexcept override;

private:
    struct Playlist;
    class Feeder;

    /// A frame for the device, with its playlist's number in the top bits of its own count.
    struct Stamped
    {
        StereoFrame frame;
        std::uint64_t stamp;
    };

    std::int64_t framesPlayed (int lessSamples) const;
    void halt (std::int64_t newCursor);
    void feedUntilStopped();

    const Preview& preview;
    std::atomic<Listening> chosen;

    mutable std::mutex mutex;
    std::condition_variable wake;
    Device device;
    std::shared_ptr<const Playlist> playlist;
    std::uint16_t playlistCount = 0;
    std::int64_t cursor = 0;
    std::string failure;
    bool isStopping = false;

    std::optional<Queue<Stamped>> ready;
    std::atomic<std::uint16_t> playingNumber { 0 };
    std::atomic<std::uint64_t> lastPlayed { 0 };
    std::atomic<float> peak { 0.0f };
    std::thread thread;
};
} // namespace sincere
