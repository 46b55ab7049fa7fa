#pragma once

#include "Engine/Repair/Region.h"

namespace sincere
{
/// Keeps repairs within the image of two channels that are nearly the same. Each is solved alone, so their errors
/// differ, and that difference would stand far above the true one: the sound would jump to the sides.
class StereoImage
{
public:
    /// For this channel and the next.
    StereoImage (SampleRate, int firstChannel) noexcept;
    void reset() noexcept;

    /// Turns down the difference in this range, where it is much more than that of the undamaged audio around.
    /// Ranges must follow one another.
    void hold (Region&, SampleRange) noexcept;

private:
    void measure (const Region&, std::int64_t around) noexcept;

    SampleRate rate;
    int first;
    float envelopeDecay;

    /// The side is the second channel less `gain` times the first.
    bool isNarrow = false;
    float gain = 0.0f, firstPower = 0.0f, sidePower = 0.0f, sideEnvelope = 0.0f;
    std::int64_t measuredUntil = 0, heldUntil = 0;
};
} // namespace sincere
