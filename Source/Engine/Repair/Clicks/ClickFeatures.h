#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace sincere
{
/// What is measured of a suspected click. Nearly all are logarithms of ratios of powers, so the level does not matter.
/// "Error" is the prediction error, and "the excess" is what a repair would remove. Fit again after any change.
struct ClickFeatures
{
    enum Name
    {
        // The audio around it. These come first, as they help to estimate the noise.
        suddenness,
        filterGain,
        gainOfShortPulse,
        gainOfLongPulse,
        predictionGain,
        priorOverUsual,
        errorsJustBefore,
        earlierErrorPeak,
        laterErrors,
        laterErrorPeak,
        powerChange,
        slopeChange,
        heldShare,
        lookAhead,
        sampleRate,

        // The excess, and whether the audio joins up without it.
        length,
        explained,
        removed,
        excessPeak,
        residual,
        errorsJustAfter,
        energyRemoved,
        levelShift,
        flatTop,
        overEarlierAudio,
        overLaterAudio,
        laterPowerChange,
        laterUsualError,
        errorsSoonAfter,
        slopeSoonAfter,
        roomAfter,

        // The shape of the excess. A consonant rises slower than a click, and rings like the sound that follows it.
        excessBass,
        excessSlope,
        excessCurvature,
        excessTreble,
        excessDuration,
        slopeDuration,
        riseTime,
        peakTime,
        steepestSlope,
        tailShare,
        cutOffShare,
        ringing,
        likenessToEarlier,
        likenessToLater,

        // Whether it lies elsewhere in the stereo image than the programme does. All are 0 in a lone channel.
        hasPartner,
        partnerBalance,
        partnerRise,
        suspectCorrelation,
        errorCorrelation,
        audioCorrelation,

        // Whether the programme has done the like before.
        cycleMismatch,
        cycleMismatchRepaired,
        shapeMismatch,
        contextMismatch,
        overLastCycle,
        overLastBar,
        suspectsInCycle,
        overSuspectsInCycle,

        // The last seconds of the programme, which tell a pause in speech from a quiet passage.
        heardShare,
        excessOverProgramme,
        powerOverProgramme,
        peakOverProgramme,
        usualOverTypical,
        powerRange,
        errorRange,
        featureCount,
        contextCount = length
    };

    /// Beyond 80 dB either way, a ratio only says that one side is digital silence.
    static constexpr double widestLogRatio = 8.0;

    void setLogRatio (Name name, double numerator, double denominator) noexcept
    {
        constexpr auto leastPower = 1e-40;
        const auto ratio = (numerator + leastPower) / (denominator + leastPower);
        values[name] = static_cast<float> (std::clamp (std::log10 (ratio), -widestLogRatio, widestLogRatio));
    }

    std::array<float, featureCount> values {};

    /// The waveform is seen at up to this many points: one a sample up to 48 kHz, and as far apart in time above that.
    static constexpr int mostPoints = 176, tracesPerPoint = 8;

    int points = 0;
    std::array<std::array<float, tracesPerPoint>, mostPoints> traces {};
};
} // namespace sincere
