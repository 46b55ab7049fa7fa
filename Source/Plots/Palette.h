#pragma once

#include "Plots/Chart.h"

#include <juce_graphics/juce_graphics.h>

#include <string_view>

/// The colours and type of the plots, the editor and the app.
namespace sincere::palette
{
inline const juce::Colour window { 0xff171a20 };
inline const juce::Colour well { 0xff0e1014 };
inline const juce::Colour field { 0xff232730 };
inline const juce::Colour outline { 0xff363c48 };
inline const juce::Colour faintGrid { 0xff171a20 };
inline const juce::Colour grid { 0xff232730 };
inline const juce::Colour text { 0xffe6e9ef };
inline const juce::Colour dimText { 0xff9aa3b2 };
inline const juce::Colour accent { 0xff56b4f0 };
inline const juce::Colour warning { 0xfff2d55c };

juce::Colour colourOf (plot::Ink);

/// The typeface is built in, so text takes the same room on every system.
juce::Font font (float height = 14.0f);
juce::Font boldFont (float height = 14.0f);

float widthOf (const juce::String&, const juce::Font&);

juce::String fromUtf8 (std::string_view);
} // namespace sincere::palette
