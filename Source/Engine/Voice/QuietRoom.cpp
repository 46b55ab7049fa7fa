#include "Engine/Voice/QuietRoom.h"

#include "Engine/Dsp/Decibels.h"
#include "Engine/Voice/Arrays.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// The voice is remembered from word to word, while a sudden noise counts at once.
constexpr double roomVoiceMs = 1000.0, roomNoiseMs = 100.0;

/// A floor is found in a gap between words, and a few seconds of noise undo it however deep it was.
constexpr double roomFloorMs = 64.0, roomFloorRiseDbPerMs = 0.01;
constexpr float deepestFloorShare = 1e-6f;

/// How far the voice must stand above each for a correction to start. These and the odds were chosen on held-out
/// speakers, alone and with rumble, wind and sudden noises.
constexpr float overWholeFloorDb = 30.0f, overBassFloorDb = 25.0f, overNoiseDb = 0.0f;
constexpr float correctionRampDb = 5.0f;

/// Higher odds would keep more of an unusual voice, but also of a sudden noise.
constexpr float cleanVoiceOdds = 2.0f;

/// A steady rumble's mean level is about this many times its least.
constexpr float rumbleOverFloor = 4.0f;

constexpr float leastRoomLevel = 1e-30f;

/// From 0 to 1 as the level rises beyond `startDb` above the reference.
float rampAbove (float level, float reference, float startDb) noexcept
{
    const auto aboveDb = 10.0f * (std::log10 (level + leastRoomLevel) - std::log10 (reference + leastRoomLevel));
    return std::clamp ((aboveDb - startDb) / correctionRampDb, 0.0f, 1.0f);
}
} // namespace

QuietRoom::QuietRoom (double hopMs, int bassCount)
    : bassRectangles (bassCount), floorFrames (static_cast<int> (std::lround (roomFloorMs / hopMs))),
      voiceRate (static_cast<float> (hopMs / roomVoiceMs)), noiseRate (static_cast<float> (hopMs / roomNoiseMs)),
      floorRise (static_cast<float> (powerFromDb (roomFloorRiseDbPerMs * hopMs)))
{
}

void QuietRoom::reset() noexcept
{
    wholeFloor = bassFloor = {};
    meanVoice = meanNoise = 0.0f;
    framesSeen = 0;
}

void QuietRoom::follow (Floor& floor, float level, float rise) const noexcept
{
    floor.mean += (level - floor.mean) / static_cast<float> (std::min (framesSeen, floorFrames));
    const auto risen = std::max (rise * floor.least, deepestFloorShare * floor.mean);
    floor.least = framesSeen > floorFrames ? std::min (floor.mean, risen) : floor.mean;
}

void QuietRoom::correct (std::span<const float> levels, std::span<float> shares) noexcept
{
    const auto bass = readOnlyArray (levels.first (bassRectangles)).sum();
    const auto upperLevels = readOnlyArray (levels.subspan (bassRectangles));
    const auto upperShares = readOnlyArray (shares.subspan (bassRectangles));
    const auto voiceHeight = (upperShares * upperLevels).sum(), upper = upperLevels.sum();

    // Digital silence says nothing about the room.
    if (bass + upper == 0.0f)
        return;

    framesSeen = std::min (framesSeen, floorFrames) + 1;

    // A voice hides the floors, so they hold while it lasts.
    const auto rise = std::pow (floorRise, 1.0f - voiceHeight / (bass + upper));
    follow (wholeFloor, bass + upper, rise);
    follow (bassFloor, bass, rise);
    meanVoice += voiceRate * (voiceHeight - meanVoice);
    meanNoise += noiseRate * (std::max (upper - voiceHeight, 0.0f) - meanNoise);

    const auto cleanness = rampAbove (meanVoice, wholeFloor.least, overWholeFloorDb);

    // Bayes' rule, with prior odds that favour the voice.
    const auto odds = std::pow (cleanVoiceOdds, cleanness);
    auto all = writableArray (shares);
    all = odds * all / (odds * all + (1.0f - all));

    // Bass that comes and goes with a voice, and with no other noise, is its breath on the microphone.
    const auto breathShare = rampAbove (meanVoice, bassFloor.least, overBassFloorDb)
                             * rampAbove (meanVoice, meanNoise, overNoiseDb)
                             * std::max (1.0f - rumbleOverFloor * bassFloor.least / (bass + leastRoomLevel), 0.0f);
    const auto top = bassRectangles - 1;
    all.head (top) += breathShare * (1.0f - all.head (top));

    // Noise is easily heard at the top of the bass, so there the whole recording must be clean.
    all[top] += cleanness * breathShare * (1.0f - all[top]);
}
} // namespace sincere
