#include "Bounce/Inspection.h"

#include "Bounce/Bounce.h"
#include "Bounce/Diagnosis.h"
#include "Bounce/Findings.h"
#include "Bounce/Surveys/DamageSurvey.h"
#include "Files/Audio/AudioReader.h"
#include "Files/FileError.h"
#include "Files/Text.h"

namespace sincere
{
namespace
{
/// Of the time that an inspection takes.
constexpr double damageSurveyShare = 0.8;

std::string formatInWords (const AudioInfo& info)
{
    // A lossy codec has no sample format of its own.
    const auto& survey = info.metadata.survey;
    const auto hasSamples = survey.container < Container::ogg || info.samples != SampleFormat::float32;
    return textOf (survey.container == Container::other ? "Unchecked format" : nameOf (survey.container), ", ",
                   hasSamples ? textOf (nameOf (info.samples), ", ") : "", info.sampleRateHz, " Hz, ",
                   counted (info.channels, "channel"), ", ", clockText (info.seconds()),
                   survey.ending == Survey::Ending::intact      ? ""
                   : survey.ending == Survey::Ending::truncated ? ", truncated"
                                                                : ", never finalised");
}
} // namespace

Inspection inspect (const std::filesystem::path& path, const BounceProgress& progress, const InputOptions& reading,
                    int threads)
{
    const auto progressFrom = [&] (double start, double share) -> BounceProgress
    { return [=, &progress] (double done) { return ! progress || progress (start + share * done); }; };

    const BounceJob job { .input = path, .reading = reading, .threads = threads };
    Inspection result { .info = AudioReader (path, reading, progressHeldAt (progress, 0.0)).info() };

    // Its carrier would pass for an offset, and be suggested for removal.
    if (result.info.metadata.survey.container == Container::raw && result.info.channels == 2)
        throw FileError (path, "is an I/Q capture, not sound; bounce it with --iq, and inspect the result");
    result.formatWords = formatInWords (result.info);

    LevelMeter meter (result.info);
    surveyDamage (job, meter, result, progressFrom (0.0, damageSurveyShare));
    diagnose (result, meter,
              surveyBackground (job, result.info, progressFrom (damageSurveyShare, 1.0 - damageSurveyShare)));
    return result;
}
} // namespace sincere
