#pragma once

#include "Files/Containers/Survey.h"
#include "Files/Containers/Tags.h"

namespace sincere
{
/// What the channels are for.
struct SpeakerLayout
{
    /// As in WAVE_FORMAT_EXTENSIBLE. Empty where the file does not say.
    std::optional<std::uint32_t> mask;
    bool isAmbisonic = false;

    /// Where the codec has each channel of the mask. Empty if they are in that order already.
    std::vector<int> storedOrder;
};

/// Everything in a file that is not its samples.
struct Metadata
{
    Survey survey;

    /// The text of its ID3 tags, of either version.
    std::vector<Tag> id3Tags;
    SpeakerLayout speakers;
};

SpeakerLayout speakersIn (const Survey&, int channels);

struct MetadataChange
{
    struct Sampling
    {
        int rateHz = 48000;
        SampleFormat samples = SampleFormat::float32;

        bool operator== (const Sampling&) const = default;
    };

    Container container = Container::wav;
    Sampling from, to;
    bool keepsChannels = true;

    /// Empty if the sound changes in more than its level.
    std::optional<double> gainDb = 0.0;

    double rateRatio() const noexcept { return static_cast<double> (to.rateHz) / from.rateHz; }
    bool changesRate() const noexcept { return to.rateHz != from.rateHz; }
    bool changesFormat() const noexcept { return to != from; }
    bool changesLevel() const noexcept { return gainDb != 0.0; }
};

struct CarriedMetadata
{
    std::vector<Chunk> chunks;
    SpeakerLayout speakers;

    /// In words: what the container has no place for, and what no longer holds and could not be corrected.
    std::string lost, outdated;
};

/// Within a family of containers, chunks are copied byte for byte, but for what they say about the samples. Between
/// families, tags, cues, the timecode and the channel mask are translated where the new one has a place for them.
CarriedMetadata carried (const Metadata&, const MetadataChange&);
} // namespace sincere
