#pragma once

#include "Engine/Repair/Detectors/Clicks/ClickJudge.h"

namespace sincere
{
/// Remembers the recent suspects. One that recurs with its surroundings, every cycle or every beat, is the programme;
/// where sure clicks have been frequent, a doubtful one is likelier too. Only the constructor allocates.
class ClickHistory
{
public:
    ClickHistory (double sampleRateHz, int lookAheadSamples);
    void reset() noexcept;

    /// Fills in the features that compare a suspect with the earlier ones.
    void compare (const Ring<float>& audio, ClickSuspect&) noexcept;

    /// The network learnt from short takes, half of them with clicks. In a long recording, a suspect where there
    /// has been no other is less likely than that to be one, and one among many is more.
    double priorLogOdds (const ClickSuspect&) const noexcept;

    /// Takes in the suspect that was just compared.
    void remember (const Ring<float>& audio, const ClickSuspect&, double logOdds) noexcept;

private:
    /// Enough of a suspect's waveform to tell it from another, and enough suspects for a bar of drums.
    static constexpr int samplesBefore = 16, mostSamplesAfter = 48, waveformCount = 48;

    /// An onset is found to within this many samples.
    static constexpr int mostShift = 2;

    using Waveform = std::array<float, samplesBefore + mostSamplesAfter>;

    /// All of these fade.
    struct Tallies
    {
        double clicks = 0.0, likelyClicks = 0.0, transients = 0.0;

        /// The most error that a suspect explained and was still left alone.
        double cyclePeak = 0.0, barPeak = 0.0;
    };

    double samplesPerMs;
    int waveformSamples;
    std::vector<Waveform> waveforms;
    std::size_t remembered = 0;
    std::int64_t latestStart = 0;
    Tallies tallies;
};
} // namespace sincere
