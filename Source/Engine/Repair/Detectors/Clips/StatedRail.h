#pragma once

#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Marks the samples beyond the level that `clip-level` states, except those that are evidently intact: the flanks
/// under an exact rail that lies higher, and peaks that rise as far as their sides lead one to expect.
class StatedRail
{
public:
    /// `side` is Damage::clippedHigh or Damage::clippedLow.
    explicit StatedRail (Damage side) noexcept : kind (side), sign (side == Damage::clippedHigh ? 1.0f : -1.0f) {}

    void reset() noexcept { *this = StatedRail (kind); }

    /// Once a step.
    void mark (Scan&, double levelDb) noexcept;

private:
    /// The highest sample so far, and how the samples since lie under it.
    struct Ceiling
    {
        float height = 0.0f;
        int on = 0, overLevel = 0, asFarUnderLevel = 0;
    };

    void count (float height) noexcept;

    /// The foot of the ceiling if that is an exact rail, and otherwise zero.
    float lowestClipped() const noexcept;
    void clearIntact (Scan&, SampleRange run) const noexcept;

    Damage kind;
    float sign, level = 0.0f, meanExcess = 0.0f;
    Ceiling ceiling;
    std::int64_t runLength = 0;
};
} // namespace sincere
