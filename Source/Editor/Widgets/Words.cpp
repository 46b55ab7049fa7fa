#include "Editor/Widgets/Words.h"

#include "Engine/Controls/Controls.h"

namespace sincere
{
juce::String hertzText (double frequencyHz)
{
    return controlWithId ("tune").toText (std::abs (frequencyHz) < 100.0 ? frequencyHz : std::round (frequencyHz));
}

juce::String channelText (int channel, int channels)
{
    if (channels == 2)
        return channel == 0 ? "Left" : "Right";
    return "Ch " + juce::String (channel + 1);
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
