#include "App/Audio/FilePlayer.h"

#include "Files/Audio/Planes.h"
#include "Files/Audio/Resampler.h"

#include <cmath>
#include <juce_audio_basics/juce_audio_basics.h>
#include <numbers>
#include <utility>

namespace sincere
{
namespace
{
constexpr int playerBlockFrames = 1024, countBits = 48;

/// Long enough to ride out a slow disk, short enough for a change of tap to feel immediate.
constexpr double readAheadSeconds = 0.12;

/// After a change, the earlier render plays on for up to this long, so that moving a control leaves no hole.
constexpr double graceSeconds = 5.0;

constexpr std::chrono::milliseconds pollingTime { 4 };

/// Eighth-order Butterworth cuts at a band's edges, as one side's sections.
std::vector<juce::IIRFilter> filtersFor (const FrequencyBand& band, double rateHz)
{
    constexpr int sections = 4;
    constexpr double openAboveShare = 0.49;
    std::vector<juce::IIRFilter> filters;
    for (int section = 0; section < sections; ++section)
    {
        const auto q = 0.5 / std::cos (std::numbers::pi * (2 * section + 1) / (4 * sections));
        if (band.lowHz > 0.0)
            filters.emplace_back().setCoefficients (juce::IIRCoefficients::makeHighPass (rateHz, band.lowHz, q));
        if (band.highHz < openAboveShare * rateHz)
            filters.emplace_back().setCoefficients (juce::IIRCoefficients::makeLowPass (rateHz, band.highHz, q));
    }
    return filters;
}
} // namespace

struct FilePlayer::Playlist
{
    struct Place
    {
        const Pass* pass;

        /// From the pass's start. It lies past the range during the silence, and after the end.
        std::int64_t offset;
        bool hasEnded = false;

        std::int64_t frame() const noexcept { return std::min (pass->range.start + offset, pass->range.end); }
    };

    Place placeAfter (std::int64_t frames) const noexcept
    {
        const auto lengthOf = [] (const Pass& pass) { return pass.range.length() + pass.silenceFrames; };
        auto pass = passes.begin();
        for (; pass + 1 != passes.end() && frames >= lengthOf (*pass); ++pass)
            frames -= lengthOf (*pass);
        return repeatsLast ? Place { &*pass, frames % lengthOf (*pass) }
                           : Place { &*pass, frames, frames >= lengthOf (*pass) };
    }

    std::vector<Pass> passes;
    bool repeatsLast;
    std::int64_t returnFrame;
    std::optional<FrequencyBand> band;
    std::uint16_t number;
};

/// Reads one playlist into the queue, until it is no longer the one playing.
class FilePlayer::Feeder
{
public:
    Feeder (FilePlayer& owner, const Playlist& wanted, TapReader& source, double deviceRateHz)
        : player (owner), playlist (wanted), reader (source), rateHz (player.preview.info().sampleRateHz),
          stamp (std::uint64_t { playlist.number } << countBits)
    {
        if (deviceRateHz != rateHz)
            resampler.emplace (rateHz, deviceRateHz, 2);
        if (playlist.band)
            filters = { filtersFor (*playlist.band, rateHz), filtersFor (*playlist.band, rateHz) };
    }

    void run()
    {
        while (isWanted())
        {
            const auto frames = readNext();
            if (frames == 0)
                std::this_thread::sleep_for (pollingTime);
            for (int side = 0; side < 2; ++side)
                for (auto& filter : filters[side])
                    filter.processSamples (block[side], frames);
            if (! resampler)
                deliver (block, frames);
            for (int used = 0; resampler && used < frames && isWanted();)
            {
                const auto step =
                    resampler->convert (block.from (used), frames - used, spare.from(), playerBlockFrames);
                deliver (spare, step.made);
                used += step.used;
            }
            done += frames;
        }
    }

private:
    bool isWanted() const noexcept { return player.playingNumber == playlist.number; }

    /// None while it waits for the render. The silence after the end lets the resampler's tail out.
    int readNext()
    {
        const auto place = playlist.placeAfter (done);
        const auto left = place.pass->range.length() - place.offset;
        if (left <= 0)
        {
            for (int side = 0; side < 2; ++side)
                std::fill_n (block[side], playerBlockFrames, 0.0f);
            last.reset();
            const auto silenceLeft = place.hasEnded ? playerBlockFrames : left + place.pass->silenceFrames;
            return static_cast<int> (std::min<std::int64_t> (silenceLeft, playerBlockFrames));
        }

        const SampleRange range { place.frame(), place.frame() + std::min<std::int64_t> (left, playerBlockFrames) };
        auto now = player.listening();
        now.tap = place.pass->tap.value_or (now.tap);
        if (now.tap != Tap::input && mustWaitFor (range))
            return 0;

        const auto frames = static_cast<int> (range.length());
        read (now, range, block);
        if (const auto before = std::exchange (last, now); before && *before != now)
        {
            read (*before, range, spare);
            for (int side = 0; side < 2; ++side)
                for (int n = 0; n < frames; ++n)
                    block[side][n] = std::lerp (spare[side][n], block[side][n],
                                                static_cast<float> (n) / static_cast<float> (frames));
        }
        return frames;
    }

    bool mustWaitFor (SampleRange range)
    {
        const auto isOutdated = ! player.preview.outdatedIn (range).empty();
        const auto jobs = player.preview.jobCount();
        if (std::exchange (jobsSeen, jobs) != jobs && ! isWaiting)
            graceEnd = done + std::llround (graceSeconds * rateHz);
        isWaiting = isOutdated && done >= graceEnd;
        return isWaiting;
    }

    void read (Listening listening, SampleRange range, const Planes& stereo)
    {
        reader.read (listening.tap, range, channels);
        for (int side = 0; side < 2; ++side)
        {
            const auto channel = listening.channel == TileKey::allChannels ? side : listening.channel;
            std::ranges::copy (channels[std::min<std::size_t> (channel, channels.size() - 1)], stereo[side]);
        }
    }

    void deliver (const Planes& stereo, int frames)
    {
        for (int frame = 0; frame < frames && player.ready; ++frame)
        {
            while (player.ready->nextSlot() == nullptr && isWanted())
                std::this_thread::sleep_for (pollingTime);
            player.ready->push ({ { stereo[0][frame], stereo[1][frame] }, ++stamp });
        }
    }

    FilePlayer& player;
    const Playlist& playlist;
    TapReader& reader;
    double rateHz;
    std::uint64_t stamp;
    std::optional<Resampler> resampler;
    std::array<std::vector<juce::IIRFilter>, 2> filters;

    Planes block { 2, playerBlockFrames }, spare { 2, playerBlockFrames };
    TapReader::Channels channels;
    std::optional<Listening> last;
    std::int64_t done = 0, graceEnd = 0;
    unsigned jobsSeen = 0;
    bool isWaiting = true;
};

FilePlayer::FilePlayer (const Preview& played) : preview (played), chosen (Listening()) {}

bool FilePlayer::canPlay() const
{
    const std::scoped_lock lock (mutex);
    return device.rateHz > 0.0;
}

void FilePlayer::play (std::vector<Pass> passes, bool repeatsLast, std::int64_t returnFrame,
                       const std::optional<FrequencyBand>& band)
{
    std::erase_if (passes, [] (const Pass& pass) { return pass.range.isEmpty(); });
    const std::scoped_lock lock (mutex);
    if (passes.empty() || device.rateHz <= 0.0)
        return;

    playlistCount = playlistCount % std::numeric_limits<std::uint16_t>::max() + 1;
    playlist = std::make_shared<const Playlist> (
        Playlist { std::move (passes), repeatsLast, returnFrame, band, playlistCount });
    playingNumber = playlistCount;
    wake.notify_all();
}

/// With the mutex held, as for halt().
std::int64_t FilePlayer::framesPlayed (int lessSamples) const
{
    const auto stamp = lastPlayed.load();
    const auto number = stamp >> countBits;
    const auto samples = number == playlist->number ? static_cast<std::int64_t> (stamp - (number << countBits)) : 0;
    return std::llround (static_cast<double> (std::max<std::int64_t> (samples - lessSamples, 0))
                         * preview.info().sampleRateHz / device.rateHz);
}

void FilePlayer::halt (std::int64_t newCursor)
{
    playingNumber = 0;
    playlist.reset();
    cursor = std::clamp<std::int64_t> (newCursor, 0, preview.info().frames);
}

bool FilePlayer::isPlaying() const
{
    const std::scoped_lock lock (mutex);
    return playlist && ! playlist->placeAfter (framesPlayed (device.latencySamples)).hasEnded;
}

void FilePlayer::pause()
{
    const std::scoped_lock lock (mutex);
    if (! playlist)
        return;

    // What the device has been given will still be heard.
    playingNumber = 0;
    const auto place = playlist->placeAfter (framesPlayed (0));
    halt (place.hasEnded ? playlist->returnFrame : place.frame());
}

std::int64_t FilePlayer::position() const
{
    const std::scoped_lock lock (mutex);
    if (! playlist)
        return cursor;
    const auto place = playlist->placeAfter (framesPlayed (device.latencySamples));
    return place.hasEnded ? playlist->returnFrame : place.frame();
}

void FilePlayer::seek (std::int64_t frame)
{
    const std::scoped_lock lock (mutex);
    halt (frame);
}

std::optional<Tap> FilePlayer::tapOfPass() const
{
    const std::scoped_lock lock (mutex);
    if (! playlist)
        return std::nullopt;
    const auto place = playlist->placeAfter (framesPlayed (device.latencySamples));
    return place.hasEnded ? std::nullopt : place.pass->tap;
}

std::string FilePlayer::takeFailure()
{
    const std::scoped_lock lock (mutex);
    return std::exchange (failure, {});
}

void FilePlayer::start (const Device& opened)
{
    stop();
    const std::scoped_lock lock (mutex);
    device = opened;
    isStopping = false;
    ready.emplace (static_cast<std::size_t> (device.rateHz * readAheadSeconds) + 2 * device.blockSamples);
    thread = std::thread ([this] { feedUntilStopped(); });
}

void FilePlayer::stop()
{
    pause();
    {
        const std::scoped_lock lock (mutex);
        halt (cursor);
        device = {};
        isStopping = true;
    }
    wake.notify_all();
    if (thread.joinable())
        thread.join();
}

void FilePlayer::feedUntilStopped()
{
    auto reader = preview.reader();
    std::unique_lock lock (mutex);
    for (;;)
    {
        wake.wait (lock, [this] { return isStopping || playlist; });
        if (isStopping)
            return;

        const auto current = playlist;
        const auto deviceRateHz = device.rateHz;
        try
        {
            lock.unlock();
            Feeder (*this, *current, reader, deviceRateHz).run();
            lock.lock();
        }
        catch (const std::exception& error)
        {
            lock.lock();
            failure = error.what();
            halt (current->returnFrame);
        }
    }
}

void FilePlayer::render (float* const* stereo, int samples) noexcept
{
    for (int side = 0; side < 2; ++side)
        std::fill_n (stereo[side], samples, 0.0f);
    if (! ready)
        return;

    const auto isLeftOver = [this] (const Stamped* next)
    { return next != nullptr && next->stamp >> countBits != playingNumber; };
    while (isLeftOver (ready->front()))
        ready->pop();
    if (ready->size() < static_cast<std::size_t> (samples))
        return;

    auto largest = peak.load();
    for (int sample = 0; sample < samples; ++sample)
    {
        const auto [frame, stamp] = *ready->front();
        ready->pop();
        stereo[0][sample] = frame[0];
        stereo[1][sample] = frame[1];
        largest = std::max ({ largest, std::abs (frame[0]), std::abs (frame[1]) });
        lastPlayed.store (stamp, std::memory_order_relaxed);
    }
    peak = largest;
}
} // namespace sincere
