#pragma once

#include <string>

// Edits to the XML that audio files carry: iXML, the audio definition model and XMP. All else stays byte for byte,
// which a parser and printer would not promise.
namespace sincere
{
/// Sample rates, timestamps and sync points, for a sample rate `ratio` times the old one.
void rescaleXmlPositions (std::string& xml, double ratio);
void setXmlBitDepth (std::string& xml, int bits);

/// These return whether there was any.
bool removeXmlLoudness (std::string& xml);
bool removeXmlTracks (std::string& xml);
} // namespace sincere
