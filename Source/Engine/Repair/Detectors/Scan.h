#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Repair/Region.h"

#include <optional>

namespace sincere
{
/// Samples of which nothing was received.
inline constexpr auto absentKinds = Damage::missing | Damage::thinned;

/// Audio is scanned a step at a time, and a sample's verdict may change until the look-ahead beyond it has arrived.
struct ScanFormat
{
    SampleRate rate;
    int stepSamples = 0, lookAheadSamples = 0;
};

/// One step through one channel: the audio goes in, and its damage comes out.
class Scan
{
public:
    /// `estimate` is the input as repaired so far. The map holds what was found before, and takes what is found now.
    Scan (const Ring<float>& observed, const Ring<float>& repaired, DamageMap& found, ScanFormat format,
          std::int64_t newestEnd) noexcept
        : audio (observed), estimate (repaired), damage (found),
          end (newestEnd), newest { end - format.stepSamples, end }, pending { newest.start - format.lookAheadSamples,
                                                                               end },
          map (found)
    {
    }

    /// Ignores whatever lies outside the pending range. Damage::none takes a mark back.
    void mark (SampleRange range, Damage kind) noexcept
    {
        range = range.within (pending).within ({ 0, end });
        map.mark (range, kind);
        if (kind == Damage::none && ! range.isEmpty())
            takenBack = takenBack.isEmpty() ? range
                                            : SampleRange { std::min (takenBack.start, range.start),
                                                            std::max (takenBack.end, range.end) };
    }

    /// For damage that shows only long after it arrived, when the other detectors and the solvers have passed it.
    void markLate (SampleRange range, Damage kind) noexcept
    {
        mark (range, kind);
        markedLate = range.within (pending);
    }

    /// A step never wraps round the ring.
    std::span<const float> newestSamples() const noexcept
    {
        return { &audio[newest.start], static_cast<std::size_t> (newest.length()) };
    }

    void setRaggedness (Damage side, float deviation) noexcept { map.setRaggedness (side, deviation); }

    const Ring<float>&audio, &estimate;
    const DamageMap& damage;
    const std::int64_t end;
    const SampleRange newest, pending;

    /// Holds every mark that was taken back.
    SampleRange takenBack;
    SampleRange markedLate;

    /// All the channels, with this one, if they may be consulted. The others may lack the newest step.
    std::span<const Region::Channel> channels;

private:
    DamageMap& map;
};
} // namespace sincere
