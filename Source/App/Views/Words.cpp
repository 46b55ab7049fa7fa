#include "App/Views/Words.h"

#include "Plots/Scale.h"

namespace sincere
{
juce::String clockText (double seconds, int decimals)
{
    const auto ticksPerSecond = std::llround (std::pow (10.0, decimals));
    const auto exactTicks = seconds * static_cast<double> (ticksPerSecond);

    // A clock shows the second that has begun, but no less for a rounding error.
    const auto ticks = static_cast<juce::int64> (exactTicks + 1e-3);
    const auto whole = static_cast<int> (ticks / ticksPerSecond);
    const auto text = whole < 3600
                          ? juce::String::formatted ("%d:%02d", whole / 60, whole % 60)
                          : juce::String::formatted ("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    return decimals == 0 ? text : text + "." + juce::String (ticks % ticksPerSecond).paddedLeft ('0', decimals);
}

juce::String durationText (double seconds)
{
    if (seconds >= 60.0)
        return clockText (seconds);
    if (seconds >= 1.0)
        return plot::fixedText (seconds, 2) + " s";
    return plot::fixedText (1000.0 * seconds, seconds < 0.001 ? 2 : seconds < 0.01 ? 1 : 0) + " ms";
}

juce::String frequencyText (double hz)
{
    return hz < 1000.0 ? plot::fixedText (hz, 0) + " Hz" : plot::fixedText (hz / 1000.0, 1) + " kHz";
}

juce::String channelText (int channel, int channels)
{
    if (channels == 2)
        return channel == 0 ? "Left" : "Right";
    return "Channel " + juce::String (channel + 1);
}

juce::String capitalised (const juce::String& text)
{
    return text.substring (0, 1).toUpperCase() + text.substring (1);
}

juce::String dotted (juce::StringArray parts)
{
    parts.removeEmptyStrings();
    return parts.joinIntoString (juce::String::fromUTF8 ("  ·  "));
}
} // namespace sincere
