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
    Container container = Container::wav;

    /// The new sample rate over the old.
    double rateRatio = 1.0;
    bool keepsChannels = true;
};

struct CarriedMetadata
{
    std::vector<Chunk> chunks;
    SpeakerLayout speakers;

    /// What could not be carried, in words; empty if all was.
    std::string lost;
};

/// Within a family of containers, chunks are copied byte for byte. Between families, tags, cues, the timecode and
/// the channel mask are translated where the new one has a place for them.
CarriedMetadata carried (const Metadata&, const MetadataChange&);
} // namespace sincere
