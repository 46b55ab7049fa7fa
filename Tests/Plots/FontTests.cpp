#include "Plots/Palette.h"
#include "Support/Catch.h"

namespace sincere::palette
{
namespace
{
juce::Path shapeOf (const char* words)
{
    juce::GlyphArrangement glyphs;
    glyphs.addLineOfText (font (20.0f), juce::String::fromUTF8 (words), 0.0f, 0.0f);
    juce::Path shape;
    glyphs.createPath (shape);
    return shape;
}
} // namespace

TEST_CASE ("Chinese, Japanese and Korean are drawn, at the size of the text around them")
{
    const auto [first, second] =
        GENERATE (std::pair ("录", "音"), std::pair ("お", "と"), std::pair ("녹", "음"), std::pair ("Ω", "Ж"));
    INFO (first);
    CHECK (shapeOf (first) != shapeOf (second));
    CHECK (shapeOf (first).getBounds().getHeight() == Approx (shapeOf ("H").getBounds().getHeight()).epsilon (0.3));

    const auto mixed = std::string ("H") + first + "H";
    CHECK (shapeOf (mixed.c_str()).getBounds().getWidth()
           > shapeOf ("HH").getBounds().getWidth() + shapeOf (first).getBounds().getWidth());
}
} // namespace sincere::palette
