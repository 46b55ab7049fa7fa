#pragma once

#include "Engine/Repair/Clicks/ClickSurvey.h"

namespace sincere
{
/// Remembers the recent suspects. One that recurs with its surroundings, every cycle or every beat, is the programme;
/// where clicks have been frequent, a doubtful one is likelier too. Only the constructor allocates.
class ClickHistory
{
public:
    ClickHistory (double sampleRateHz, int lookAheadSamples);
    void reset() noexcept;

    bool hasClicks() const noexcept { return tallies.clicks > 2.0; }

    /// The largest squared error that was lately left alone.
    double leftAloneNear (std::int64_t position) const noexcept;

    /// Fills in the features that compare a suspect with the earlier ones.
    void compare (const Ring<float>& audio, std::int64_t onset, ClickSurvey&) noexcept;

    /// What the suspect needs to be repaired. A doubtful one with no others lately is only counted.
    double leastLogOdds (const ClickSurvey&) const noexcept;

    /// Takes in the suspect that was just compared.
    void remember (const Ring<float>& audio, const ClickSurvey&, double logOdds) noexcept;

    /// One sample of each remembered waveform. There are enough for a bar of drums.
    using Column = std::array<float, 48>;

private:
    /// Enough of a suspect's waveform to tell it from another.
    static constexpr int samplesBefore = 16, mostSamplesAfter = 48;

    /// An onset is found to within this many samples.
    static constexpr int mostShift = 2;

    /// All of these fade.
    struct Tallies
    {
        double clicks = 0.0, largeClicks = 0.0, likelyClicks = 0.0, transients = 0.0, cycleSuspects = 0.0;

        /// Sums over the clicks, of logarithms.
        double brightness = 0.0, size = 0.0;

        /// The largest squared error that was left alone, and the largest of any suspect.
        double cyclePeak = 0.0, barPeak = 0.0, suspectPeak = 0.0;
    };

    double samplesPerMs;
    Buffer<Column> waveforms;
    std::size_t remembered = 0;
    std::int64_t latestStart = 0;
    Tallies tallies;
};
} // namespace sincere
