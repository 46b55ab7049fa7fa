#pragma once

#include "Engine/Voice/Layers.h"

#include <array>

namespace sincere
{
/// The sizes in Training/voice/spectra.py and network.py, which explain them.
namespace voice
{
inline constexpr int rectangles = 128, resolvedRectangles = 72, pitches = 96, features = 6, directFeatures = 2;
inline constexpr int bands = 16, bandRectangles = rectangles / bands, marginRectangles = 4;
inline constexpr int channels = 64, mixedChannels = 32, blocks = 3;
inline constexpr std::array framesAhead { 1, 2, 3, 4, 6, 8, 10, 12 };
inline constexpr int aheadChannels = 16;
inline constexpr int liveRectangles = rectangles / 2, liveContext = 2, liveChannels = 64;
} // namespace voice

/// The layers of Resources/Voice/weights.f16, in the order in which Training/voice/export.py writes them.
struct VoiceWeights
{
    /// The first call allocates.
    static const VoiceWeights& shared();

    struct Mixer
    {
        explicit Mixer (WeightReader&);

        DenseLayer narrow;

        /// [to band, from band, channel]
        Buffer<float> across;
        DenseLayer widen;
    };

    struct Block
    {
        explicit Block (WeightReader&);

        LstmLayer recurrence;
        Mixer mixer;
    };

    struct Decoder
    {
        Decoder (WeightReader&, int outputs);

        DenseLayer hidden, output;
    };

    explicit VoiceWeights (WeightReader);

    DenseLayer pitchScores, combs;

    DenseLayer encoder;
    Buffer<float> bandBiases;
    DenseLayer embedding;
    std::array<Block, voice::blocks> blocks;

    Decoder mixDecoder;

    DenseLayer summary, foresight;
    Mixer masterMixer;
    Decoder masterDecoder;

    Decoder liveDecoder;
    LstmLayer liveRecurrence;
    DenseLayer liveCorrection;
};
} // namespace sincere
