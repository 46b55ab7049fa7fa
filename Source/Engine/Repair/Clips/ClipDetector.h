#pragma once

#include "Engine/Repair/Clips/RailFinder.h"
#include "Engine/Repair/Clips/StatedRail.h"
#include "Engine/Repair/RepairStep.h"

namespace sincere
{
/// Marks the samples that lie on one rail: the one that `clip-level` states, or else the one that the audio shows.
class ClipDetector : public RepairStep
{
public:
    /// `side` is Damage::clippedHigh or Damage::clippedLow.
    ClipDetector (const Timing&, Damage side);

    void advance (Track&, const Model&) noexcept override;
    void reset() noexcept override;

private:
    void markBlind (Track&, const Settings&) noexcept;
    void markEarlier (Track&, std::int64_t end) const noexcept;
    void unmarkRunBefore (Track&, std::int64_t end) const noexcept;

    /// The received sample, with the sign that makes this rail positive.
    float heightAt (const Track& track, std::int64_t position) const noexcept
    {
        return sign * track.received()[position];
    }

    Damage kind;
    float sign;
    int patienceSamples;
    RailFinder finder;
    StatedRail stated;
    bool isListening = false;
};
} // namespace sincere
