#pragma once

#include <juce_graphics/juce_graphics.h>

namespace sincere::palette
{
/// The same typeface, which takes the characters that it lacks, such as those of Chinese, Japanese and Korean names,
/// from the system's fonts.
juce::Typeface::Ptr withSystemFallback (const juce::Typeface::Ptr&);
} // namespace sincere::palette
