#include "Engine/Hum/HumEvidence.h"

#include <algorithm>
#include <numeric>

namespace sincere
{
namespace
{
/// A line whose power is less than this many times its variance is not weighed.
constexpr float leastLineRatio = 2.0f;

/// What chance gives a line, which is free to choose its amplitude and phase, and how much more makes it certain.
constexpr float chanceEvidence = 2.5f;
constexpr float certainEvidence = 4.0f;

/// By what share of itself the amplitude of each typically changes in a second.
constexpr float humSlope = 0.025f;
constexpr float noteSlope = 0.4f;
/// A note may lie on one harmonic of a true hum, so no line counts further against it than this.
constexpr float leastSteadiness = -2.8f;

// A line speaks for hum by the log of its evidence, but by no more than its steadiness allows. Few notes are as low as
// the fundamental, whereas any chord puts partials on some of the higher harmonics. docs/results.md gives what
// these weights reach, and their false alarms.
constexpr float evidenceUnit = 10.0f;
constexpr float steadinessAllowance = 0.2f;
constexpr float fundamentalWeight = 0.9f;
constexpr float harmonicWeight = 0.3f;
constexpr float meanSteadinessWeight = 0.7f;
/// Of the log of the fundamental's power over its variance, which a loud note nearby does not hide.
constexpr float prominenceWeight = 0.9f;
constexpr float prominenceAllowance = 1.5f;

/// A longer view gives notes more evidence too.
constexpr float durationWeight = 1.4f;
constexpr float baseLogOdds = -6.5f;

/// Of the evidence that the lines were absent for a while, as a note is before it begins.
constexpr float absenceWeight = 0.4f;

/// The odds against the hum starting or stopping in a given frame.
constexpr float againstSwitch = 10.0f;
/// After an edit a few harmonics still fit, by chance, and they must not outvote the rest.
constexpr float largestVote = 0.25f;
} // namespace

HumEvidence::HumEvidence (int frames, double hopSeconds)
    : frameSeconds (static_cast<float> (hopSeconds)), byFrame (frames), votesByFrame (frames), presence (frames)
{
}

void HumEvidence::begin (int usableFrames) noexcept
{
    viewSeconds = static_cast<float> (usableFrames) * frameSeconds;
    lineEvidence = lineVotes = steadinessSum = lineCount = 0.0f;
    std::fill (byFrame.begin(), byFrame.end(), 0.0f);
    std::fill (votesByFrame.begin(), votesByFrame.end(), 0.0f);
}

float HumEvidence::steadinessOf (LineMeter::Trend trend) const noexcept
{
    const auto error = 0.5f * trend.variance / (frameSeconds * frameSeconds);
    const auto asHum = error + humSlope * humSlope, asNote = error + noteSlope * noteSlope;
    const auto logRatio =
        std::log (asNote / asHum) - 0.5f * std::norm (trend.slope / frameSeconds) * (1.0f / asHum - 1.0f / asNote);
    return std::max (leastSteadiness, logRatio);
}

void HumEvidence::add (int harmonic, const LineMeter::Line& line, LineMeter& meter) noexcept
{
    if (harmonic > harmonics || line.power() < leastLineRatio * line.variance)
        return;

    const auto steadiness = steadinessOf (meter.trend (line));
    if (harmonic == 1)
        lineVotes +=
            prominenceWeight * std::min (std::log1p (line.power() / line.variance), prominenceAllowance + steadiness);

    const auto ratios = meter.logRatios();
    const auto evidence = std::reduce (ratios.begin(), ratios.end()) - chanceEvidence;
    if (evidence <= 0.0f)
        return;

    for (std::size_t frame = 0; frame < ratios.size(); ++frame)
    {
        byFrame[frame] += ratios[frame];
        votesByFrame[frame] += std::min (ratios[frame], largestVote);
    }
    const auto certainty = std::min (evidence / certainEvidence, 1.0f);
    lineEvidence += evidence;
    lineCount += certainty;
    steadinessSum += certainty * steadiness;
    lineVotes += (harmonic == 1 ? fundamentalWeight : harmonicWeight)
                 * std::min (std::log1p (evidence / evidenceUnit), steadinessAllowance + steadiness);
}

float HumEvidence::againstUnbroken() const noexcept
{
    auto run = 0.0f, worst = 0.0f;
    for (const auto ratio : byFrame)
    {
        run = std::max (0.0f, run - ratio);
        worst = std::max (worst, run);
    }
    return absenceWeight * worst;
}

float HumEvidence::forOnset() const noexcept
{
    auto sinceStart = 0.0f, worst = 0.0f;
    for (const auto ratio : byFrame)
        worst = std::max (worst, sinceStart -= ratio);
    return worst;
}

float HumEvidence::forHumWhilePresent() const noexcept
{
    return baseLogOdds + lineVotes + meanSteadinessWeight * steadinessSum / std::max (lineCount, 1.0f)
           - durationWeight * std::log (std::max (viewSeconds, 1.0f));
}

void HumEvidence::finish() noexcept
{
    // The likeliest path of a chain with two states, from each end.
    const auto carry = [] (float odds, float votes)
    { return std::clamp (odds + votes, -againstSwitch, againstSwitch); };
    auto fromEarlier = againstSwitch, fromLater = 0.0f;
    for (std::size_t frame = 0; frame < presence.size(); ++frame)
    {
        presence[frame] = fromEarlier + votesByFrame[frame];
        fromEarlier = carry (fromEarlier, votesByFrame[frame]);
    }
    for (auto frame = std::ssize (presence) - 1; frame >= 0; --frame)
    {
        presence[frame] += fromLater;
        fromLater = carry (fromLater, votesByFrame[frame]);
    }
}

float HumEvidence::forPresenceAt (int frame) const noexcept
{
    return presence[std::clamp (frame, 0, static_cast<int> (presence.size()) - 1)];
}
} // namespace sincere
