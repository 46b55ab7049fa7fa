#pragma once

#include "Recording/Picture/Strip.h"

#include <condition_variable>
#include <thread>

namespace sincere
{
/// Analyses the tiles that are in view, on a thread of its own, and keeps those last used. It sketches all of them
/// before it makes any exact, so the first picture comes as quickly for hours as for seconds.
class TileCache
{
public:
    /// About 40 MB.
    static constexpr std::size_t mostTiles = 1000;

    /// The render cache must outlive it.
    TileCache (const std::filesystem::path& recording, const AudioInfo&, const RenderCache&);
    ~TileCache();

    /// What is on show, the most important first.
    void show (std::span<const StripView>);

    /// The result has changed here. Its tiles stay on show until they are replaced.
    void outdate (SampleRange);

    /// With the tiles that there are now.
    Strip strip (const StripView&) const;

    /// It changes with each new tile.
    unsigned revision() const noexcept { return tileRevision; }

    /// Whether all that is on show has been sketched, and whether it is exact and up to date.
    bool isSketched() const;
    bool isSettled() const;

    /// Why a tile could not be read, once, or else empty.
    std::string takeFailure();

private:
    struct Entry
    {
        std::shared_ptr<const Tile> tile;
        std::uint64_t lastShown = 0;
        bool isOutdated = false;
    };

    const TileKey* firstMissing() const;
    const TileKey* nextToAnalyse() const;
    void analyseUntilStopped();
    void keep (const TileKey&, std::unique_ptr<Tile>);

    double rateHz;
    TapReader reader;

    mutable std::mutex mutex;
    std::condition_variable wake;
    std::map<TileKey, Entry> entries;
    std::vector<TileKey> shown;
    std::uint64_t showCount = 0;
    std::optional<TileKey> inHand;
    bool isInHandOutdated = false, isStopping = false;
    std::atomic<unsigned> tileRevision { 0 };
    std::string failureText;

    std::thread thread;
};
} // namespace sincere
