#include "Engine/Voice/VoiceWeights.h"

#include <stdexcept>

namespace sincere
{
namespace
{
constexpr std::uint16_t storedVoiceWeights[] = {
#include "VoiceWeights.inc"
};

constexpr int termsOfBand = voice::bandRectangles * (1 + voice::directFeatures);
} // namespace

const VoiceWeights& VoiceWeights::shared()
{
    static const VoiceWeights weights { WeightReader (storedVoiceWeights) };
    return weights;
}

VoiceWeights::Mixer::Mixer (WeightReader& reader)
    : narrow (reader, voice::channels, voice::mixedChannels),
      across (reader.read (voice::bands * voice::bands, voice::mixedChannels, voice::mixedChannels)),
      widen (reader, voice::mixedChannels, voice::channels)
{
}

VoiceWeights::Block::Block (WeightReader& reader)
    : recurrence (reader, voice::channels, voice::channels), mixer (reader)
{
}

VoiceWeights::Decoder::Decoder (WeightReader& reader, int outputs)
    : hidden (reader, voice::channels, voice::channels), output (reader, voice::channels, outputs)
{
}

VoiceWeights::VoiceWeights (WeightReader reader)
    : pitchScores (reader, voice::resolvedRectangles, voice::pitches),
      combs (reader, voice::pitches, voice::resolvedRectangles),
      encoder (reader, (voice::bandRectangles + 2 * voice::marginRectangles) * voice::features, voice::channels),
      bandBiases (reader.read (voice::bands, voice::channels, voice::channels)),
      embedding (reader, voice::channels, voice::channels), blocks { Block (reader), Block (reader), Block (reader) },
      mixDecoder (reader, termsOfBand), summary (reader, voice::channels, voice::aheadChannels),
      foresight (reader, std::ssize (voice::framesAhead) * voice::aheadChannels, voice::channels), masterMixer (reader),
      masterDecoder (reader, termsOfBand), liveDecoder (reader, voice::bandRectangles + voice::liveContext),
      liveRecurrence (reader, voice::liveRectangles + voice::bands * voice::liveContext, voice::liveChannels),
      liveCorrection (reader, voice::liveChannels, voice::liveRectangles)
{
    if (! reader.isFinished())
        throw std::logic_error ("The voice network has more weights than its layers take");
}
} // namespace sincere
