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
};

/// Everything in a file that is not its samples.
struct Metadata
{
    Survey survey;

    /// Those that only the decoder can read, as in an MP3.
    std::vector<Tag> decodedTags;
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
