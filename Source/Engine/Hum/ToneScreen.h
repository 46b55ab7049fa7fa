#pragma once

#include "Engine/Hum/LineMeter.h"

#include <vector>

namespace sincere
{
/// Tells the hum's lines from steady tones of the programme that lie on its harmonics, such as a line-up tone, a beep
/// or a held note. A tone stands far above the rest of the comb, or above what its harmonic used to be.
class ToneScreen
{
public:
    /// The mains and its rectified double may each be alone.
    static constexpr int highestLoneHarmonic = 2;

    explicit ToneScreen (int mostHarmonics) : usual (mostHarmonics) {}

    void forget() noexcept;
    void beginRound() noexcept;

    /// Call it for each harmonic in rising order. Those above it may still be as the last round left them.
    bool isHum (std::span<const LineMeter::Line>, int harmonic) noexcept;

    /// Adds the line that has just passed to its harmonic's past.
    void remember (const LineMeter::Line&, int harmonic) noexcept;

private:
    /// A line's power, and that of the comb around it. Both are 0 until it has a past.
    struct Level
    {
        float power = 0.0f, combPower = 0.0f;
    };

    bool isLeakage (std::span<const LineMeter::Line>, int harmonic) const noexcept;

    std::vector<Level> usual;
    float envelopePower = 0.0f, combPower = 0.0f, loudestPower = 0.0f, lastLoudestPower = 0.0f;
};
} // namespace sincere
