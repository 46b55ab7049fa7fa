#include "Plots/FallbackTypeface.h"

#include <array>
#include <map>
#include <mutex>

namespace sincere::palette
{
#if JUCE_MAJOR_VERSION >= 8
// JUCE 8 does this itself.
juce::Typeface::Ptr withSystemFallback (const juce::Typeface::Ptr& typeface)
{
    return typeface;
}
#else
namespace
{
#if JUCE_LINUX
// By file, since JUCE's own search passes over collections.
constexpr std::array fallbackFonts { "NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "DroidSansFallbackFull.ttf",
                                     "DejaVuSans.ttf" };

juce::Typeface::Ptr loadFallback (const char* name)
{
    juce::MemoryBlock bytes;
    juce::File ("/usr/share/fonts")
        .findChildFiles (juce::File::findFiles, true, name)
        .getFirst()
        .loadFileAsData (bytes);
    return bytes.isEmpty() ? nullptr : juce::Typeface::createSystemTypefaceFor (bytes.getData(), bytes.getSize());
}
#else
// Windows puts another in the place of any that it lacks.
constexpr std::array fallbackFonts { "Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Segoe UI",
                                     "WenQuanYi Micro Hei" };

juce::Typeface::Ptr loadFallback (const char* name)
{
    return juce::Typeface::createSystemTypefaceFor (juce::Font (name, "Regular", 1.0f));
}
#endif

/// A glyph's number here is its face's index, above its number in that face, which may be a Unicode code point.
constexpr int faceShift = 21;

/// Inter has all of Latin up to here, so most text needs no search.
constexpr juce::juce_wchar lastLatinCharacter = 0x17f;

juce::Path outlineOf (juce::Typeface& face, juce::juce_wchar character)
{
    juce::Array<int> glyphs;
    juce::Array<float> offsets;
    face.getGlyphPositions (juce::String::charToString (character), glyphs, offsets);
    juce::Path outline;
    if (! glyphs.isEmpty())
        face.getOutlineForGlyph (glyphs.getFirst(), outline);
    return outline;
}

/// JUCE cannot say, but a face draws what it lacks as it draws a code point that is no character.
bool canDraw (juce::Typeface& face, juce::juce_wchar character)
{
    constexpr juce::juce_wchar nonCharacter = 0xfdd0;
    const auto outline = outlineOf (face, character);
    return ! outline.isEmpty() && outline != outlineOf (face, nonCharacter);
}

class FallbackTypeface final : public juce::Typeface
{
public:
    explicit FallbackTypeface (const Ptr& main) : Typeface (main->getName(), main->getStyle()), faces { main } {}

    float getAscent() const override { return faces[0]->getAscent(); }
    float getDescent() const override { return faces[0]->getDescent(); }
    float getHeightToPointsFactor() const override { return faces[0]->getHeightToPointsFactor(); }

    float getStringWidth (const juce::String& words) override
    {
        juce::Array<int> glyphs;
        juce::Array<float> offsets;
        getGlyphPositions (words, glyphs, offsets);
        return offsets.getLast();
    }

    /// Each run of one face is laid out whole, which keeps its kerning.
    void getGlyphPositions (const juce::String& words, juce::Array<int>& glyphs, juce::Array<float>& offsets) override
    {
        const std::scoped_lock lock (mutex);
        offsets.add (0.0f);
        for (auto start = words.getCharPointer(), end = start; ! start.isEmpty(); start = end)
        {
            const auto face = faceFor (*start);
            while (! end.isEmpty() && faceFor (*end) == face)
                ++end;

            juce::Array<int> runGlyphs;
            juce::Array<float> runOffsets;
            faces[face]->getGlyphPositions ({ start, end }, runGlyphs, runOffsets);
            const auto origin = offsets.getLast();
            for (int index = 0; index < runGlyphs.size(); ++index)
            {
                glyphs.add (face << faceShift | runGlyphs[index]);
                offsets.add (origin + scaleOf (face) * runOffsets[index + 1]);
            }
        }
    }

    bool getOutlineForGlyph (int glyph, juce::Path& outline) override
    {
        const std::scoped_lock lock (mutex);
        const auto face = glyph >> faceShift;
        const auto exists = faces[face]->getOutlineForGlyph (glyph - (face << faceShift), outline);
        outline.applyTransform (juce::AffineTransform::scale (scaleOf (face)));
        return exists;
    }

    /// The main face is drawn its own way, since that decides the hinting.
    juce::EdgeTable* getEdgeTableForGlyph (int glyph, const juce::AffineTransform& transform, float height) override
    {
        const std::scoped_lock lock (mutex);
        const auto face = glyph >> faceShift;
        return faces[face]->getEdgeTableForGlyph (
            glyph - (face << faceShift), juce::AffineTransform::scale (scaleOf (face)).followedBy (transform), height);
    }

private:
    int faceFor (juce::juce_wchar character)
    {
        if (character <= lastLatinCharacter)
            return 0;

        const auto [known, isNew] = chosenFaces.try_emplace (character, 0);
        for (int face = 0; isNew && face < std::ssize (faces); ++face)
        {
            if (face > lastFaceSought)
                faces[face] = loadFallback (fallbackFonts[lastFaceSought++]);
            if (faces[face] != nullptr && canDraw (*faces[face], character))
                return known->second = face;
        }
        return known->second;
    }

    /// To the main face's size in points.
    float scaleOf (int face) const { return getHeightToPointsFactor() / faces[face]->getHeightToPointsFactor(); }

    std::mutex mutex;
    std::array<Ptr, 1 + fallbackFonts.size()> faces;
    std::map<juce::juce_wchar, int> chosenFaces;
    int lastFaceSought = 0;
};
} // namespace

juce::Typeface::Ptr withSystemFallback (const juce::Typeface::Ptr& typeface)
{
    return new FallbackTypeface (typeface);
}
#endif
} // namespace sincere::palette
