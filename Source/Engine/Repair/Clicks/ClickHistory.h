#pragma once

#include "Engine/Repair/Clicks/ClickSurvey.h"

namespace sincere
{
/// Remembers the recent suspects, and the programme's level. A suspect that recurs with its surroundings, every cycle
/// or every beat, is the programme. Only the constructor allocates.
class ClickHistory
{
public:
    ClickHistory (double sampleRateHz, int lookAheadSamples);
    void reset() noexcept;

    /// Takes in the level of the audio that the prior has just learnt from, which ends at `end`.
    void listen (const ShortPrior&, std::int64_t end) noexcept;

    /// Whether more than a couple were repaired in the last bar or so.
    bool hasClicks() const noexcept;

    /// What is left at `position` of a count that was made at the last suspect to be compared.
    double barFadeAt (std::int64_t position) const noexcept;

    /// The largest squared error that was lately left alone.
    double leftAloneNear (std::int64_t position) const noexcept;

    /// Fills in the features that compare a suspect with the earlier ones.
    void compare (const Ring<float>& audio, std::int64_t onset, ClickSurvey&) noexcept;

    /// Takes in a suspect that cannot be a click, with its largest squared error.
    void passOver (std::int64_t onset, double peakError) noexcept;

    /// Takes in the suspect that was just compared.
    void remember (const Ring<float>& audio, double peakError, bool isClick) noexcept;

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
        double clicks = 0.0, cycleSuspects = 0.0;

        /// The largest squared error that was left alone, and the largest of any suspect.
        double cyclePeak = 0.0, barPeak = 0.0, suspectPeak = 0.0;
    };

    /// Of the priors' powers and error variances. All but the peak are fading sums, whose weights come to `weight`.
    struct Levels
    {
        double weight = 0.0, power = 0.0, logPower = 0.0, error = 0.0, logError = 0.0, peakPower = 0.0;
    };

    double fadeOver (std::int64_t samples, double memoryMs) const noexcept;
    void fadeTo (std::int64_t onset) noexcept;
    void count (double peakError, bool isClick) noexcept;
    void compareWithLevels (ClickSurvey&) const noexcept;

    double samplesPerMs;
    Buffer<Column> waveforms;
    std::size_t remembered = 0;
    std::int64_t latestStart = 0, latestCompared = 0, heardEnd = 0;
    Tallies tallies;
    Levels levels;
};
} // namespace sincere
