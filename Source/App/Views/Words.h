#pragma once

#include <juce_core/juce_core.h>

namespace sincere
{
/// "3:07", or "1:03:07" past an hour, with any decimals of a second.
juce::String clockText (double seconds, int decimals = 0);

/// "4.2 ms", "1.25 s", or as a clock from a minute on.
juce::String durationText (double seconds);

/// "80 Hz", "1.2 kHz".
juce::String frequencyText (double hz);

/// "Left" and "Right" of two, or else "Channel 3". Counted from 0.
juce::String channelText (int channel, int channels);

juce::String capitalised (const juce::String&);

/// Joined by middle dots, without the empty ones.
juce::String dotted (juce::StringArray);
} // namespace sincere
