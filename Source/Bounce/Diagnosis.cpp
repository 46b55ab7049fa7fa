#include "Bounce/Diagnosis.h"

#include "Bounce/Findings.h"
#include "Engine/Controls/Controls.h"
#include "Engine/Dsp/Decibels.h"
#include "Files/Text.h"

#include <cmath>

namespace sincere
{
namespace
{
/// How near the loudness a floor must lie. Dense music shows the tracker a floor of its own from about 30 dB down, so
/// one that is never heard alone, in pauses, must be nearer.
constexpr double noisyWithinDb = 34.0, noisyWithoutPausesDb = 28.0, leastPauseShareOfTime = 0.05;

/// If nothing rises this far above the noise, that is the recording, as in room tone or rain.
constexpr double leastProgrammeOverNoiseDb = 6.0;

/// A floor that moves by more than this within an excerpt is a sound, such as a swell or a wash.
constexpr double steadyFloorSpreadDb = 6.0;

/// Held notes are taken for hum now and then, mostly off the nominal frequency. Real hum is there only after a change
/// of tape speed, and then throughout. Its level is relative to the file's.
constexpr double leastHumShareOfTime = 0.5, leastHumShareOfExcerpts = 0.1, faintestHumDb = -35.0;
constexpr double nominalMainsTolerance = 0.005, leastOffNominalShareOfTime = 0.8, faintestOffNominalHumDb = -30.0;

/// Less than this cannot be heard, and many a master has it.
constexpr double leastClippedSeconds = 0.001;

/// Every few minutes of clean audio, a lull of 3 to 6 ms passes for a dropout.
constexpr double leastDipSeconds = 0.008, leastDipSecondsAMinute = 0.02;

/// Lips and drums give the odd click, and so do the corners of clipping. Their energy is relative to the file's.
constexpr double fewestClicks = 3.0, fewestClicksAMinute = 2.0, clicksForEachClip = 0.05, faintestClicksDb = -60.0;

/// Of full scale, and of the channel's RMS.
constexpr double leastOffset = 0.005, leastOffsetShare = 0.05;

/// With the 15 Hz edge of `whole`, this passes 20 Hz and stops 0 Hz.
constexpr double offsetCutHz = 10.0;

/// A dead channel's loudest moment is under both: full scale, and the loudest of any channel.
constexpr double deadUnderFullScaleDb = -60.0, deadUnderLoudestDb = -40.0;

/// Never minus zero, which would be printed.
double toTenths (double value)
{
    return std::round (10.0 * value) / 10.0 + 0.0;
}

double tenthsOfDb (double power)
{
    return toTenths (dbFromPower (power));
}

class Diagnosis
{
public:
    Diagnosis (Inspection& inspection, const LevelMeter& levelMeter) : result (inspection), meter (levelMeter)
    {
        for (const auto& channel : meter.channels())
            programmePower += channel.variance / result.info.channels;
    }

    void measureLevels()
    {
        const auto rounded = [] (std::optional<double> db)
        { return db ? std::optional (toTenths (*db)) : std::nullopt; };
        if (meter.peak() > 0.0f)
            result.peakDb = tenthsOfDb (std::pow (meter.peak(), 2.0));
        result.loudnessLufs = rounded (meter.loudnessLufs());
        result.loudnessRangeLu = rounded (meter.loudnessRangeLu());

        const auto loudest =
            std::ranges::max (meter.channels(), {}, &LevelMeter::Channel::loudestVariance).loudestVariance;
        const auto deadVariance =
            std::min (powerFromDb (deadUnderFullScaleDb), loudest * powerFromDb (deadUnderLoudestDb));
        for (int channel = 0; channel < result.info.channels; ++channel)
            if (meter.channels()[channel].loudestVariance <= deadVariance)
                result.deadChannels.push_back (channel);
    }

    void judgeNoise (std::span<const Background> excerpts)
    {
        std::vector<Background> heard;
        std::ranges::copy_if (excerpts, std::back_inserter (heard),
                              [] (const Background& excerpt) { return excerpt.floorPower > 0.0; });
        if (heard.empty())
            return;

        // Loudness sums the channels, as the floor does.
        std::ranges::sort (heard, {}, &Background::floorPower);
        const auto floorPower = heard[heard.size() / 2].floorPower;
        const auto liveChannels = std::max<std::ptrdiff_t> (1, result.info.channels - std::ssize (result.deadChannels));
        result.noiseFloorDb = tenthsOfDb (floorPower / static_cast<double> (liveChannels));
        if (! result.loudnessLufs)
            return;
        const auto loudness = powerFromDb (*result.loudnessLufs);
        result.signalToNoiseDb = tenthsOfDb (loudness / floorPower);

        const auto isNoisy = [&] (const Background& excerpt)
        {
            const auto withinDb =
                excerpt.pauseShareOfTime >= leastPauseShareOfTime ? noisyWithinDb : noisyWithoutPausesDb;
            return excerpt.floorPower * powerFromDb (withinDb) > loudness
                   && excerpt.floorSpreadDb < steadyFloorSpreadDb;
        };
        if (2 * std::ranges::count_if (heard, isNoisy) < std::ssize (heard))
            return;
        if (hasNoProgramme (heard))
            return add (Problem::Kind::noise,
                        "It is nearly all steady noise, as room tone is, so removing that would leave little.");

        add (Problem::Kind::noise,
             textOf ("Steady noise lies ", std::lround (*result.signalToNoiseDb), " dB under the programme."));
        suggest ("noise", "auto");
    }

    void judgeHum (std::span<const Background> excerpts)
    {
        auto humming = 0.0, audible = 0.0, power = 0.0, powerTimesHz = 0.0, shareOfTime = 0.0;
        for (const auto& excerpt : excerpts)
        {
            if (excerpt.humShareOfTime < leastHumShareOfTime || excerpt.humPower == 0.0)
                continue;
            ++humming;
            audible += excerpt.humPower > programmePower * powerFromDb (faintestHumDb) ? 1.0 : 0.0;
            power += excerpt.humPower;
            powerTimesHz += excerpt.humPower * excerpt.humHz;
            shareOfTime += excerpt.humShareOfTime / static_cast<double> (excerpts.size());
        }
        if (humming == 0.0)
            return;

        const auto hz = powerTimesHz / power;
        const auto isNominal =
            std::min (std::abs (hz / 50.0 - 1.0), std::abs (hz / 60.0 - 1.0)) < nominalMainsTolerance;
        if (! isNominal && shareOfTime < leastOffNominalShareOfTime)
            return;

        result.hum = { tenthsOfDb (power / humming), std::round (100.0 * hz) / 100.0 };
        if (audible < leastHumShareOfExcerpts * static_cast<double> (excerpts.size())
            || (! isNominal && power / humming < programmePower * powerFromDb (faintestOffNominalHumDb)))
            return;
        add (Problem::Kind::hum,
             textOf ("Mains hum at ", result.hum->frequencyHz, " Hz reaches ", std::lround (result.hum->levelDb),
                     " dBFS", 2.0 * humming < static_cast<double> (excerpts.size()) ? " in parts." : "."));
        suggest ("hum", "auto");
    }

    void judgeDamage()
    {
        const auto tell = [this] (Problem::Kind kind, const DamageTally& tally, const char* noun)
        {
            add (kind, textOf (counted (tally.count, noun), tally.count == 1 ? " takes " : " take ",
                               durationText (tally.seconds), tally.count == 1 ? ", at " : " in all, from ",
                               clockText (tally.firstSeconds.front()), tally.count == 1 ? "." : " on."));
        };
        const auto seconds = result.info.seconds();
        const auto hasClicks = static_cast<double> (result.clicks.count)
                                   >= std::max (fewestClicks, fewestClicksAMinute * seconds / 60.0)
                                          + clicksForEachClip * static_cast<double> (result.clips.count)
                               && result.clicks.errorEnergy > powerFromDb (faintestClicksDb) * programmePower
                                                                  * static_cast<double> (result.info.frames)
                                                                  * result.info.channels;

        std::string repairs;
        const auto hasClips = result.clips.seconds >= leastClippedSeconds;
        if (hasClips)
            tell (Problem::Kind::clips, result.clips, "clipped peak");
        if (hasClips || result.wraps.count > 0)
            repairs += ",clips";
        if (result.dropouts.certainCount > 0
            || result.dropouts.seconds >= std::max (leastDipSeconds, leastDipSecondsAMinute * seconds / 60.0))
        {
            tell (Problem::Kind::dropouts, result.dropouts, "dropout");
            repairs += ",dropouts";
        }
        if (hasClicks)
        {
            tell (Problem::Kind::clicks, result.clicks, "click");
            repairs += ",clicks";
        }
        if (result.wraps.count > 0)
            tell (Problem::Kind::wraps, result.wraps, "wrapped peak");
        if (! repairs.empty())
            suggest ("repair", repairs.substr (1));
    }

    void judgeOffset()
    {
        auto isOffset = false;
        for (const auto& channel : meter.channels())
        {
            // The mean of a deep note or a slow swing changes from block to block.
            const auto offset = std::abs (channel.mean);
            const auto isSteady = 2.0 * offset * offset > channel.meanSquared
                                  && result.info.frames > 2 * std::int64_t { bounceBlockFrames };
            isOffset =
                isOffset
                || (isSteady && offset > std::max (leastOffset, leastOffsetShare * std::sqrt (channel.variance)));
            result.dcOffset = offset > std::abs (result.dcOffset) ? channel.mean : result.dcOffset;
        }
        if (! isOffset)
            return;

        add (Problem::Kind::dc,
             textOf ("The waveform is off centre by ", toTenths (100.0 * result.dcOffset), "% of full scale."));
        result.options.insert (result.options.end(), { "--band", textOf (offsetCutHz, ':') });
        result.suggestion.bandwidthHz = controlWithId ("carrier").maximum - offsetCutHz;
        result.suggestion.carrierHz = offsetCutHz + result.suggestion.bandwidthHz / 2.0;
    }

    void judgeChannels()
    {
        std::string numbers;
        for (const auto channel : result.deadChannels)
            appendToList (numbers, textOf (channel + 1));
        if (std::ssize (result.deadChannels) == result.info.channels)
            add (Problem::Kind::deadChannel, "The whole file is silent.");
        else if (! numbers.empty())
            add (Problem::Kind::deadChannel,
                 textOf (result.deadChannels.size() == 1 ? "Channel " : "Channels ", numbers,
                         result.deadChannels.size() == 1 ? " holds" : " hold", " no sound, which no option can mend."));
    }

private:
    bool hasNoProgramme (std::span<const Background> excerpts) const
    {
        auto loudest = 0.0;
        for (const auto& channel : meter.channels())
            loudest += channel.loudestVariance;
        return loudest < powerFromDb (leastProgrammeOverNoiseDb)
                             * std::ranges::max (excerpts, {}, &Background::highestFloorPower).highestFloorPower;
    }

    void add (Problem::Kind kind, std::string words) { result.problems.push_back ({ kind, std::move (words) }); }

    void suggest (const std::string& id, const std::string& value)
    {
        applyControlText (result.suggestion, id, value);
        result.options.insert (result.options.end(), { "--" + id, value });
    }

    Inspection& result;
    const LevelMeter& meter;
    double programmePower = 0.0;
};
} // namespace

void diagnose (Inspection& inspection, const LevelMeter& meter, std::span<const Background> excerpts)
{
    Diagnosis diagnosis (inspection, meter);
    diagnosis.measureLevels();
    diagnosis.judgeNoise (excerpts);
    diagnosis.judgeHum (excerpts);
    diagnosis.judgeDamage();
    diagnosis.judgeOffset();
    diagnosis.judgeChannels();
}
} // namespace sincere
