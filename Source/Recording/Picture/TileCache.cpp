#include "Recording/Picture/TileCache.h"

#include <utility>

namespace sincere
{
TileCache::TileCache (const std::filesystem::path& recording, const AudioInfo& info, const RenderCache& renders)
    : rateHz (info.sampleRateHz), reader (recording, info, renders), thread ([this] { analyseUntilStopped(); })
{
}

TileCache::~TileCache()
{
    {
        const std::scoped_lock lock (mutex);
        isStopping = true;
    }
    wake.notify_all();
    thread.join();
}

void TileCache::show (std::span<const StripView> views)
{
    // What scrolling would uncover next comes after all that is in view.
    constexpr std::int64_t tilesBeside = 3;
    std::vector<TileKey> keys, beside;
    for (const auto& view : views)
    {
        const auto indexAt = [&] (double frame)
        { return (static_cast<std::int64_t> (frame) >> view.zoom()) / TileKey::columns; };
        const auto first = indexAt (view.firstFrame);
        const auto last = indexAt (view.firstFrame + view.pixels * view.framesPerPixel);
        for (auto index = std::max<std::int64_t> (first - tilesBeside, 0); index <= last + tilesBeside; ++index)
            if (const TileKey key { view.tap, view.channel, view.zoom(), index }; key.frames().start < reader.frames())
                (index < first || index > last ? beside : keys).push_back (key);
    }
    keys.insert (keys.end(), beside.begin(), beside.end());
    keys.resize (std::min (keys.size(), mostTiles));

    const std::scoped_lock lock (mutex);
    shown = std::move (keys);
    ++showCount;
    for (const auto& key : shown)
        if (const auto entry = entries.find (key); entry != entries.end())
            entry->second.lastShown = showCount;
    wake.notify_all();
}

void TileCache::outdate (SampleRange range)
{
    const SampleRange heard { range.start - tileReachFrames (rateHz), range.end + tileReachFrames (rateHz) };
    const auto isTouched = [&] (const TileKey& key)
    { return key.tap != Tap::input && ! key.frames().within (heard).isEmpty(); };

    const std::scoped_lock lock (mutex);
    for (auto& [key, entry] : entries)
        entry.isOutdated = entry.isOutdated || isTouched (key);
    isInHandOutdated = isInHandOutdated || (inHand && isTouched (*inHand));
    wake.notify_all();
}

Strip TileCache::strip (const StripView& view) const
{
    const std::scoped_lock lock (mutex);
    return { view, [this] (const TileKey& key)
             {
                 const auto entry = entries.find (key);
                 return entry != entries.end() ? entry->second.tile : nullptr;
             } };
}

bool TileCache::isSketched() const
{
    const std::scoped_lock lock (mutex);
    return firstMissing() == nullptr;
}

bool TileCache::isSettled() const
{
    const std::scoped_lock lock (mutex);
    return nextToAnalyse() == nullptr;
}

std::string TileCache::takeFailure()
{
    const std::scoped_lock lock (mutex);
    return std::exchange (failureText, {});
}

const TileKey* TileCache::firstMissing() const
{
    const auto key = std::ranges::find_if (shown, [this] (const TileKey& next) { return ! entries.contains (next); });
    return key != shown.end() ? &*key : nullptr;
}

const TileKey* TileCache::nextToAnalyse() const
{
    if (const auto* missing = firstMissing())
        return missing;
    for (const auto& key : shown)
        if (entries.at (key).isOutdated)
            return &key;
    for (const auto& key : shown)
        if (! entries.at (key).tile->isExact)
            return &key;
    return nullptr;
}

void TileCache::keep (const TileKey& key, std::unique_ptr<Tile> tile)
{
    entries[key] = { std::move (tile), showCount, isInHandOutdated };
    if (entries.size() > mostTiles)
        entries.erase (
            std::ranges::min_element (entries, {}, [] (const auto& entry) { return entry.second.lastShown; }));
    ++tileRevision;
}

void TileCache::analyseUntilStopped()
{
    std::unique_lock lock (mutex);
    for (;;)
    {
        wake.wait (lock, [this] { return isStopping || nextToAnalyse() != nullptr; });
        if (isStopping)
            return;

        const auto key = *nextToAnalyse();
        const auto effort = entries.contains (key) ? TileEffort::exact : TileEffort::sketch;
        inHand = key;
        isInHandOutdated = false;
        const auto isWanted = [&, checkedAt = showCount]() mutable
        {
            const std::scoped_lock checking (mutex);
            return ! isStopping
                   && (effort == TileEffort::sketch || std::exchange (checkedAt, showCount) == showCount
                       || (firstMissing() == nullptr && std::ranges::find (shown, key) != shown.end()));
        };

        std::unique_ptr<Tile> tile;
        std::string cause;
        lock.unlock();
        try
        {
            tile = analyseTile (reader, rateHz, key, effort, isWanted);
        }
        catch (const std::exception& error)
        {
            tile = std::make_unique<Tile>();
            cause = error.what();
        }
        lock.lock();
        if (! cause.empty())
            failureText = cause;
        if (tile)
            keep (key, std::move (tile));
    }
}
} // namespace sincere
