#include "Plots/Palette.h"

#include "Plots/FallbackTypeface.h"

#include <FontData.h>

namespace sincere::palette
{
namespace
{
/// Not a plain static, which would outlive the font library that JUCE shuts down.
class Typefaces final : private juce::DeletedAtShutdown
{
public:
    ~Typefaces() override { clearSingletonInstance(); }

    const juce::Typeface::Ptr regular = withSystemFallback (
        juce::Typeface::createSystemTypefaceFor (FontData::InterRegular_otf, FontData::InterRegular_otfSize));
    const juce::Typeface::Ptr bold = withSystemFallback (
        juce::Typeface::createSystemTypefaceFor (FontData::InterSemiBold_otf, FontData::InterSemiBold_otfSize));

    JUCE_DECLARE_SINGLETON (Typefaces, false)
};

JUCE_IMPLEMENT_SINGLETON (Typefaces)

juce::Font fontFrom (const juce::Typeface::Ptr& typeface, float height)
{
#if JUCE_MAJOR_VERSION >= 8
    return juce::FontOptions (typeface).withHeight (height);
#else
    return juce::Font (typeface).withHeight (height);
#endif
}
} // namespace

juce::Colour colourOf (plot::Ink ink)
{
    switch (ink)
    {
        case plot::Ink::input:
            return juce::Colour (0xff8d96a5);
        case plot::Ink::output:
            return accent;
        case plot::Ink::prior:
            return juce::Colour (0xffd3a6f2);
        case plot::Ink::noise:
            return juce::Colour (0xfff0934e);
        case plot::Ink::response:
            return text;
        case plot::Ink::repair:
            return warning;
    }
    return text;
}

juce::Font font (float height)
{
    return fontFrom (Typefaces::getInstance()->regular, height);
}

juce::Font boldFont (float height)
{
    return fontFrom (Typefaces::getInstance()->bold, height);
}

float widthOf (const juce::String& words, const juce::Font& style)
{
    juce::GlyphArrangement glyphs;
    glyphs.addLineOfText (style, words, 0.0f, 0.0f);
    return glyphs.getBoundingBox (0, -1, true).getWidth();
}

juce::String fromUtf8 (std::string_view words)
{
    return words.empty() ? juce::String() : juce::String::fromUTF8 (words.data(), static_cast<int> (words.size()));
}
} // namespace sincere::palette
