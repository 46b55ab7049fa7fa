#pragma once

#include <span>

namespace sincere
{
/// Corrects one channel's shares S / (S + N) where the recording has shown itself to be clean. The network learnt
/// mostly from noisy speech with no deep bass, so there it takes too much for noise. Other recordings are left alone.
class QuietRoom
{
public:
    /// The first `bassCount` rectangles lie below any voice's pitch.
    QuietRoom (double hopMs, int bassCount);

    void reset() noexcept;

    /// Once for each filtered frame, on its modelled rectangles.
    void correct (std::span<const float> levels, std::span<float> shares) noexcept;

private:
    /// The least that a level's running mean has lately been.
    struct Floor
    {
        float mean = 0.0f, least = 0.0f;
    };

    void follow (Floor&, float level, float rise) const noexcept;

    int bassRectangles, floorFrames;
    float voiceRate, noiseRate, floorRise;

    Floor wholeFloor, bassFloor;

    /// Running means of the heights above the bass.
    float meanVoice = 0.0f, meanNoise = 0.0f;

    /// Counted only as far as it matters.
    int framesSeen = 0;
};
} // namespace sincere
