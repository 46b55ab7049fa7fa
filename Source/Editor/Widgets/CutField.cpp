#include "Editor/Widgets/CutField.h"

#include "Editor/Widgets/Words.h"

namespace sincere
{
namespace
{
/// A low cut is off from here down.
constexpr double lowestCutHz = 10.0;

/// The travel runs past the Nyquist frequency, so that rounding cannot keep a high cut from reaching it.
constexpr double travelOverNyquist = 1.01;
} // namespace

CutField::CutField (const Processor& owner, Side side)
    : ValueControl (owner.parameters(), "carrier", Shape::field), processor (owner), isHigh (side == Side::high)
{
    setComponentID (isHigh ? "high-cut" : "low-cut");
    setTitle (isHigh ? "High cut" : "Low cut");
    setTooltip (juce::String ("Removes everything ") + (isHigh ? "above" : "below")
                + " this frequency, where the gain is -6 dB. It sets the carrier and the bandwidth.");
}

void CutField::followSampleRate()
{
    limitTravel (lowestCutHz, travelOverNyquist * nyquistHz());
}

double CutField::offHz() const
{
    return isHigh ? travelOverNyquist * nyquistHz() : 0.0;
}

bool CutField::isInEffect() const
{
    const auto band = geometry().band();
    return isHigh ? band.highHz < nyquistHz() : band.lowHz > 0.0;
}

double CutField::currentValue() const
{
    // The carrier's step can leave the high edge a tenth of a hertz from where it was put.
    const auto band = geometry().band();
    return ! isInEffect() ? offHz() : isHigh ? std::round (band.highHz) : parameter.control.snap (band.lowHz);
}

juce::String CutField::valueText() const
{
    return isInEffect() ? hertzText (currentValue()) : "off";
}

void CutField::assign (Settings& settings, double frequencyHz) const
{
    geometry().setEdge (settings, isHigh, isHigh || frequencyHz > lowestCutHz ? frequencyHz : 0.0);
}

void CutField::assignText (Settings& settings, std::string_view text) const
{
    const auto isOff = juce::String (std::string (text)).trim().equalsIgnoreCase ("off");
    const auto frequencyHz = isOff ? offHz() : parameter.control.fromText (text).value_or (-1.0);
    const auto band = geometry().band();
    if (frequencyHz < 0.0 || (isHigh ? frequencyHz <= band.lowHz : frequencyHz >= band.highHz))
        throw std::invalid_argument (
            (getTitle() + " takes off, or a frequency "
             + (isHigh ? "above " + hertzText (band.lowHz) : "below " + hertzText (band.highHz)))
                .toStdString());
    assign (settings, frequencyHz);
}
} // namespace sincere
