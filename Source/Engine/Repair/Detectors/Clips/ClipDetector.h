#pragma once

#include "Engine/Repair/Detectors/Clips/RailFinder.h"
#include "Engine/Repair/Detectors/Clips/StatedRail.h"
#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Marks the samples that lie on one rail: the one that `clip-level` states, or else the one that the audio shows.
class ClipDetector
{
public:
    /// `side` is Damage::clippedHigh or Damage::clippedLow.
    ClipDetector (ScanFormat, Damage side);

    void detect (Scan&, const Settings&) noexcept;
    void reset() noexcept;
    void resume (const RailBelief& belief) noexcept { finder.resume (belief); }

private:
    void markBlind (Scan&, const Settings&) noexcept;
    void markEarlier (Scan&, std::int64_t end) const noexcept;
    void unmarkRunBefore (Scan&, std::int64_t end) const noexcept;

    /// The received sample, with the sign that makes this rail positive.
    float heightAt (const Scan& scan, std::int64_t position) const noexcept { return sign * scan.audio[position]; }

    Damage kind;
    float sign;
    int patienceSamples;
    RailFinder finder;
    StatedRail stated;
    bool isListening = false;
};
} // namespace sincere
