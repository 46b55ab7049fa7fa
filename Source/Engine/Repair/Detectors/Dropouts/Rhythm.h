#pragma once

#include "Engine/Repair/Detectors/Scan.h"

namespace sincere
{
/// Tells the rests of chopped music from dropouts. Two silences of like length with a short burst between them start a
/// rhythm, which may then skip some of its steps.
class Rhythm
{
public:
    explicit Rhythm (SampleRate sampleRate) noexcept : rate (sampleRate) {}
    void reset() noexcept { *this = Rhythm (rate); }

    /// Takes the next silence. If it is a rest, the marks of the one before are taken back while there is time.
    bool isRest (Scan&, SampleRange silence) noexcept;

    /// What was marked for the silence that was taken last.
    void noteMarked (SampleRange range) noexcept;

    /// Whether a rhythm that has started has a step here.
    bool hasStepAt (std::int64_t position) const noexcept;

private:
    std::int64_t toleranceSamples() const noexcept;

    SampleRate rate;

    /// The latest silence that was long enough to be a rest.
    SampleRange latest, marked;

    /// The shortest spacing in its rhythm, or 0 if it is in none.
    std::int64_t stepSamples = 0;
};
} // namespace sincere
