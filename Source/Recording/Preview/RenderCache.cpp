#include "Recording/Preview/RenderCache.h"

#include "Files/FileError.h"
#include "Files/Text.h"

#include <bit>
#include <random>
#include <utility>

namespace sincere
{
namespace
{
constexpr std::streamsize floatBytes = 4, shortFloatBytes = 2;
constexpr int droppedBits = 16;
} // namespace

RenderCache::RenderCache (const std::filesystem::path& folder, const AudioInfo& info)
    : path (folder / textOf ("preview-", std::random_device {}())), fileFrames (info.frames),
      resultChannels (info.channels)
{
}

RenderCache::~RenderCache()
{
    file.close();
    std::error_code ignored;
    std::filesystem::remove (path, ignored);
}

void RenderCache::setFormat (int channels, float inputWeight)
{
    const std::scoped_lock lock (mutex);
    weight = inputWeight;
    if (resultChannels.exchange (channels) != channels)
        held = {};
}

void RenderCache::open()
{
    std::error_code ignored;
    std::filesystem::create_directories (path.parent_path(), ignored);
    file.rdbuf()->pubsetbuf (nullptr, 0);
    file.open (path, std::ios::in | std::ios::out | std::ios::binary | std::ios::trunc);
    throwIfFailed();

    // Where an open file may lose its name, not even a crash leaves it behind.
    std::filesystem::remove (path, ignored);
}

std::streamoff RenderCache::resultOffset (int channel, std::int64_t frame) const noexcept
{
    return channel * fileFrames * (floatBytes + shortFloatBytes) + frame * floatBytes;
}

std::streamoff RenderCache::deviationOffset (int channel, std::int64_t frame) const noexcept
{
    return resultOffset (channel, fileFrames) + frame * shortFloatBytes;
}

void RenderCache::throwIfFailed() const
{
    if (file)
        return;
    const auto cause = systemCause();
    file.clear();
    throw FileError (path.parent_path(), "cannot hold the preview: " + cause);
}

bool RenderCache::write (SampleRange range, const float* const* planes)
{
    const std::scoped_lock lock (mutex);
    const auto frames = range.length();
    const int count = resultChannels;
    const auto wasHeld = ! held.within (range).empty();
    held.remove (range);

    auto isInput = true;
    for (int channel = 0; channel < count; ++channel)
        isInput = isInput && std::equal (planes[channel], planes[channel] + frames, planes[2 * count + channel]);
    if (isInput)
        return wasHeld;

    if (! file.is_open())
        open();
    shortFloats.resize (frames);
    for (int channel = 0; channel < count; ++channel)
    {
        std::transform (planes[count + channel], planes[count + channel] + frames, shortFloats.begin(),
                        [] (float value)
                        { return static_cast<ShortFloat> (std::bit_cast<std::uint32_t> (value) >> droppedBits); });
        file.seekp (resultOffset (channel, range.start));
        file.write (reinterpret_cast<const char*> (planes[channel]), frames * floatBytes);
        file.seekp (deviationOffset (channel, range.start));
        file.write (reinterpret_cast<const char*> (shortFloats.data()), frames * shortFloatBytes);
    }
    throwIfFailed();
    held.add (range);
    return true;
}

std::vector<SampleRange> RenderCache::clear()
{
    const std::scoped_lock lock (mutex);
    return std::exchange (held, {}).within ({ 0, fileFrames });
}

bool RenderCache::holdsAllOf (SampleRange range) const
{
    const std::scoped_lock lock (mutex);
    return held.within (range) == std::vector { range };
}

void RenderCache::readResult (int channel, SampleRange range, float* samples) const
{
    const std::scoped_lock lock (mutex);
    for (const auto part : held.within (range))
    {
        file.seekg (resultOffset (std::min (channel, resultChannels - 1), part.start));
        file.read (reinterpret_cast<char*> (samples + (part.start - range.start)), part.length() * floatBytes);
        throwIfFailed();
    }
}

void RenderCache::readDeviation (int channel, SampleRange range, float* samples) const
{
    const std::scoped_lock lock (mutex);
    for (const auto part : held.within (range))
    {
        shortFloats.resize (part.length());
        file.seekg (deviationOffset (std::min (channel, resultChannels - 1), part.start));
        file.read (reinterpret_cast<char*> (shortFloats.data()), part.length() * shortFloatBytes);
        throwIfFailed();
        std::ranges::transform (shortFloats, samples + (part.start - range.start),
                                [] (ShortFloat value)
                                { return std::bit_cast<float> (std::uint32_t { value } << droppedBits); });
    }
}
} // namespace sincere
