#pragma once

#include <juce_core/juce_core.h>

namespace sincere
{
/// "3.4 kHz", to the digits that tell neighbouring settings apart.
juce::String hertzText (double frequencyHz);

/// "Left" and "Right" of two, or else "Ch 3". Counted from 0.
juce::String channelText (int channel, int channels);

juce::String capitalised (const juce::String&);

/// Joined by middle dots, without the empty ones.
juce::String dotted (juce::StringArray);
} // namespace sincere
