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
    void resume (const RailBelief&) noexcept;
    void consult (const ClipDetector& opposite) noexcept { finder.consult (opposite.finder); }

private:
    void markBlind (Scan&, const Settings&) noexcept;
    void markNewest (Scan&) const noexcept;
    void markEarlier (Scan&) const noexcept;
    void followRaggedRail (Scan&) noexcept;
    void markRagged (Scan&, std::int64_t start) const noexcept;
    void setMarks (Scan&, SampleRange, bool isClipped) const noexcept;
    void unmarkRunBefore (Scan&, std::int64_t end) const noexcept;

    /// The received sample, with the sign that makes this rail positive.
    float heightAt (const Scan& scan, std::int64_t position) const noexcept { return sign * scan.audio[position]; }

    Damage kind;
    float sign;
    int patienceSamples, revisionSamples, unsolvedSamples;
    RailFinder finder;
    StatedRail stated;

    /// The ragged rail by which earlier marks were last revised.
    RaggedRail revisedBy;
    bool isListening = false, isRuledOut = false;
};
} // namespace sincere
