#pragma once

#include "Engine/Hum/LineMeter.h"

namespace sincere
{
/// Weighs whether the lines on a frequency's harmonics are hum, or chance, or notes. All are natural logs of odds.
/// Hum is there in every frame, at one level, on many harmonics. A note begins, dies away and ends.
class HumEvidence
{
public:
    /// Only the lowest harmonics are weighed.
    static constexpr int harmonics = 32;

    HumEvidence (int frames, double hopSeconds);

    void begin (int usableFrames) noexcept;

    /// Takes the line that the meter has just measured.
    void add (int harmonic, const LineMeter::Line&, LineMeter&) noexcept;

    /// After the last line.
    void finish() noexcept;

    /// For hum, against both chance and notes. The second overlooks any stretch in which the lines are absent.
    float forHum() const noexcept { return forHumWhilePresent() - againstUnbroken(); }
    float forHumWhilePresent() const noexcept;

    /// For the lines having begun within the view, as a note does however steady it then is.
    float forOnset() const noexcept;

    /// For lines of any kind, against chance.
    float forLines() const noexcept { return lineEvidence; }

    /// For the lines sounding in one frame, given that they seldom stop or start.
    float forPresenceAt (int frame) const noexcept;

    double seconds() const noexcept { return viewSeconds; }

private:
    /// For a line being hum rather than a note, from how its amplitude changes.
    float steadinessOf (LineMeter::Trend) const noexcept;
    float againstUnbroken() const noexcept;

    float frameSeconds, viewSeconds = 0.0f, lineEvidence = 0.0f, lineVotes = 0.0f, steadinessSum = 0.0f,
                        lineCount = 0.0f;
    /// For the lines being in each frame: their whole evidence, and the same with each line's say limited.
    Buffer<float> byFrame, votesByFrame;
    Buffer<float> presence;
};
} // namespace sincere
