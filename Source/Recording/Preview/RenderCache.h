#pragma once

#include "Files/Audio/AudioInfo.h"
#include "Recording/Preview/RangeSet.h"

#include <atomic>
#include <fstream>
#include <mutex>

namespace sincere
{
/// A recording's rendered result and its standard deviation, in a temporary file. Where the result equals the input,
/// or has not been rendered, nothing is held. Any thread but the audio thread; failures throw FileError.
class RenderCache
{
public:
    /// The file is made in the folder when it is first needed.
    RenderCache (const std::filesystem::path& folder, const AudioInfo&);
    ~RenderCache();

    /// What was removed is the input times `inputWeight`, less the result. Another number of channels empties the
    /// cache.
    void setFormat (int channels, float inputWeight);
    int channels() const noexcept { return resultChannels; }
    float inputWeight() const noexcept { return weight; }

    /// The planes are a DriverOutput's, with the input. Returns whether what is read may have changed.
    bool write (SampleRange, const float* const* planes);

    /// Returns what was held.
    std::vector<SampleRange> clear();

    bool holdsAllOf (SampleRange) const;

    /// These replace the samples that are held, and leave the others. Standard deviations keep 8 significant bits.
    void readResult (int channel, SampleRange, float* samples) const;
    void readDeviation (int channel, SampleRange, float* samples) const;

private:
    using ShortFloat = std::uint16_t;

    void open();
    std::streamoff resultOffset (int channel, std::int64_t frame) const noexcept;
    std::streamoff deviationOffset (int channel, std::int64_t frame) const noexcept;
    void throwIfFailed() const;

    std::filesystem::path path;
    std::int64_t fileFrames;
    std::atomic<int> resultChannels;
    std::atomic<float> weight { 1.0f };

    mutable std::mutex mutex;
    mutable std::fstream file;
    mutable std::vector<ShortFloat> shortFloats;
    RangeSet held;
};
} // namespace sincere
