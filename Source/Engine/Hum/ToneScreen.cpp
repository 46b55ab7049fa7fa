#include "Engine/Hum/ToneScreen.h"

#include <algorithm>
#include <utility>

namespace sincere
{
namespace
{
/// How many harmonics on either side are a line's neighbours.
constexpr int combReach = 4;

/// A tone's power is more than this multiple of the comb's around it, or than the second of its own past.
constexpr float mostAboveComb = 300.0f;
constexpr float mostAbovePast = 10.0f;

/// The weight of each measurement in a line's past, and the multiple of its variance that may have been hidden then.
constexpr float pastShare = 0.02f;
constexpr float hiddenRatio = 3.0f;

/// The share of a tone's power that the taper lets into the next harmonic, where it looks steady too, and into any.
constexpr float nearLeakage = 1e-4f;
constexpr float farLeakage = 1e-8f;
} // namespace

void ToneScreen::forget() noexcept
{
    std::fill (usual.begin(), usual.end(), Level {});
    loudestPower = 0.0f;
}

void ToneScreen::beginRound() noexcept
{
    envelopePower = 0.0f;
    lastLoudestPower = std::exchange (loudestPower, 0.0f);
}

bool ToneScreen::isLeakage (std::span<const LineMeter::Line> lines, int harmonic) const noexcept
{
    auto leaked = farLeakage * lastLoudestPower;
    const auto last = std::min (harmonic + combReach, static_cast<int> (lines.size()));
    for (int source = std::max (harmonic - combReach, highestLoneHarmonic + 1); source <= last; ++source)
    {
        // The taper's side lobes fall by 18 dB an octave.
        const auto distance = static_cast<float> (source - harmonic), cube = distance * distance * distance;
        if (source != harmonic)
            leaked = std::max (leaked, nearLeakage * lines[source - 1].power() / (cube * cube));
    }
    return lines[harmonic - 1].power() < leaked;
}

bool ToneScreen::isHum (std::span<const LineMeter::Line> lines, int harmonic) noexcept
{
    const auto power = lines[harmonic - 1].power();
    loudestPower = std::max (loudestPower, power);

    // Below it, the comb is the lines that have passed, falling by 12 dB an octave. Above, it takes two lines to make a
    // comb, since one may be the tone's own partial or another tone.
    const auto step = static_cast<float> (harmonic - 1) / static_cast<float> (harmonic);
    envelopePower *= step * step * step * step;
    auto first = 0.0f, second = 0.0f;
    for (const auto& above : lines.subspan (harmonic, std::min<std::size_t> (combReach, lines.size() - harmonic)))
    {
        second = std::max (second, std::min (first, above.power()));
        first = std::max (first, above.power());
    }
    combPower = std::max (envelopePower, second);

    // A line may rise as far as the comb has risen with it.
    const auto past = usual[harmonic - 1];
    const auto hasRisen =
        past.combPower > 0.0f && power > mostAbovePast * past.power * std::max (1.0f, combPower / past.combPower);
    if (hasRisen || (harmonic > highestLoneHarmonic && power > mostAboveComb * combPower))
        return false;

    if (isLeakage (lines, harmonic))
        return false;

    envelopePower = std::max (envelopePower, power);
    return true;
}

void ToneScreen::remember (const LineMeter::Line& line, int harmonic) noexcept
{
    auto& past = usual[harmonic - 1];
    const auto share = past.combPower > 0.0f ? pastShare : 1.0f;
    past.power += share * (line.power() + hiddenRatio * line.variance - past.power);
    past.combPower += share * (combPower - past.combPower);
}
} // namespace sincere
