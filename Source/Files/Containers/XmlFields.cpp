#include "Files/Containers/XmlFields.h"

#include "Files/Containers/Positions.h"

#include <charconv>

namespace sincere
{
namespace
{
/// Puts `change (number)` in place of each whole number that follows this opening.
template <typename Change>
void changeXmlNumbers (std::string& xml, std::string_view opening, Change change)
{
    std::string result;
    std::size_t done = 0;
    for (auto at = xml.find (opening); at != std::string::npos; at = xml.find (opening, at + 1))
    {
        const auto start = std::min (xml.find_first_not_of (" \t\r\n", at + opening.size()), xml.size());
        std::uint64_t number = 0;
        const auto parsed = std::from_chars (xml.data() + start, xml.data() + xml.size(), number);
        if (parsed.ec != std::errc {})
            continue;
        result.append (xml, done, start - done).append (std::to_string (change (number)));
        done = static_cast<std::size_t> (parsed.ptr - xml.data());
    }
    xml = result.append (xml, done);
}

/// Puts `change (element)` in place of each element of this name, tags included.
template <typename Change>
void changeXmlElements (std::string& xml, const std::string& name, Change change)
{
    const auto opening = '<' + name, closing = "</" + name + '>';
    std::string result;
    std::size_t done = 0;
    for (auto at = xml.find (opening); at != std::string::npos; at = xml.find (opening, std::max (at + 1, done)))
    {
        if (const auto next = xml[at + opening.size()]; next != '>' && next != ' ')
            continue;
        const auto end = xml.find (closing, at);
        if (end == std::string::npos)
            break;
        if (xml[xml.find ('>', at) - 1] == '/')
            continue;
        result.append (xml, done, at - done);
        done = end + closing.size();
        result += change (xml.substr (at, done - at));
    }
    xml = result.append (xml, done);
}

/// iXML gives a count of samples as two halves of 32 bits.
void rescaleHalves (std::string& xml, std::string_view highOpening, std::string_view lowOpening, double ratio)
{
    std::uint64_t frames = 0;
    changeXmlNumbers (xml, highOpening, [&] (std::uint64_t high) { return frames = high; });
    changeXmlNumbers (xml, lowOpening,
                      [&] (std::uint64_t low)
                      {
                          frames = rescaledPosition ((frames << 32) + low, ratio);
                          return frames & 0xffffffff;
                      });
    changeXmlNumbers (xml, highOpening, [&] (std::uint64_t) { return frames >> 32; });
}

bool removeXmlElements (std::string& xml, std::initializer_list<const char*> names)
{
    const auto bytesBefore = xml.size();
    for (const auto* name : names)
        changeXmlElements (xml, name, [] (const std::string&) { return ""; });
    return xml.size() < bytesBefore;
}
} // namespace

void rescaleXmlPositions (std::string& xml, double ratio)
{
    for (const auto* opening : { "<FILE_SAMPLE_RATE>", "<TIMESTAMP_SAMPLE_RATE>", "<SYNC_POINT_EVENT_DURATION>",
                                 " sampleRate=\"", "<xmpDM:audioSampleRate>", "<bext:timeReference>" })
        changeXmlNumbers (xml, opening, [ratio] (std::uint64_t count) { return rescaledPosition (count, ratio); });

    rescaleHalves (xml, "<TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_HI>", "<TIMESTAMP_SAMPLES_SINCE_MIDNIGHT_LO>", ratio);
    rescaleHalves (xml, "<BWF_TIME_REFERENCE_HIGH>", "<BWF_TIME_REFERENCE_LOW>", ratio);
    changeXmlElements (xml, "SYNC_POINT",
                       [ratio] (std::string point)
                       {
                           rescaleHalves (point, "<SYNC_POINT_HIGH>", "<SYNC_POINT_LOW>", ratio);
                           return point;
                       });
}

void setXmlBitDepth (std::string& xml, int bits)
{
    for (const auto* opening : { "<AUDIO_BIT_DEPTH>", " bitDepth=\"" })
        changeXmlNumbers (xml, opening, [bits] (std::uint64_t) { return bits; });
}

bool removeXmlLoudness (std::string& xml)
{
    return removeXmlElements (xml, { "LOUDNESS", "BWF_LOUDNESS_VALUE", "BWF_LOUDNESS_RANGE", "BWF_MAX_TRUE_PEAK_LEVEL",
                                     "BWF_MAX_MOMENTARY_LOUDNESS", "BWF_MAX_SHORT_TERM_LOUDNESS", "loudness",
                                     "loudnessRange", "maxPeak", "rmsPower", "loudnessMetadata" });
}

bool removeXmlTracks (std::string& xml)
{
    return removeXmlElements (xml, { "TRACK_LIST", "audioFormatExtended" });
}
} // namespace sincere
