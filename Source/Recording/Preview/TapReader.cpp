#include "Recording/Preview/TapReader.h"

#include "Files/FileError.h"

#include <cmath>

namespace sincere
{
TapReader::TapReader (std::filesystem::path recording, const AudioInfo& info, const RenderCache& renders)
    : path (std::move (recording)), fileFrames (info.frames), inputChannels (info.channels), cache (renders)
{
}

void TapReader::readInput (SampleRange range, Channels& audio)
{
    const auto inFile = range.within ({ 0, fileFrames });
    audio.resize (inputChannels);
    for (auto& samples : audio)
        samples.assign (range.length(), 0.0f);
    if (inFile.isEmpty())
        return;

    if (! reader)
        reader.emplace (path);
    if (reader->info().channels != inputChannels || reader->info().frames != fileFrames)
        throw FileError (path, "has changed; open it again");

    std::vector<float*> planes;
    for (auto& samples : audio)
        planes.push_back (samples.data() + (inFile.start - range.start));
    reader->seek (inFile.start);
    reader->read (planes.data(), static_cast<int> (inFile.length()));
    for (auto& samples : audio)
        for (auto& sample : samples)
            sample = std::isfinite (sample) ? sample : 0.0f;
}

void TapReader::read (Tap tap, SampleRange range, Channels& audio)
{
    if (tap == Tap::input)
        return readInput (range, audio);

    const auto needsInput = tap == Tap::removed || ! cache.holdsAllOf (range);
    if (needsInput)
        readInput (range, input);

    const auto weight = cache.inputWeight();
    audio.resize (cache.channels());
    for (int channel = 0; channel < std::ssize (audio); ++channel)
    {
        auto& samples = audio[channel];
        const auto inputChannel = std::min (channel, inputChannels - 1);
        if (needsInput)
            samples = input[inputChannel];
        samples.resize (range.length());
        cache.readResult (channel, range, samples.data());

        // What was left exactly as it came has had no gain either.
        if (tap == Tap::removed)
            std::ranges::transform (input[inputChannel], samples, samples.begin(),
                                    [weight] (float before, float after)
                                    { return before == after ? 0.0f : weight * before - after; });
    }
}
} // namespace sincere
