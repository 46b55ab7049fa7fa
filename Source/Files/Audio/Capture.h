#pragma once

#include "Files/Audio/Decoder.h"

// What software radios record: I and Q with no header, alone or described by a SigMF file.
namespace sincere
{
/// `cu8`, `cs8`, `cs16`, `cf32`, or a SigMF datatype such as `ci16_be`. The rate is left for the caller to set.
std::optional<RawFormat> rawFormatNamed (const std::string&);

std::unique_ptr<Decoder> openRawCapture (const InputPath&, AudioInfo&, const RawFormat&);

/// Either of a recording's two files names it.
bool isSigmf (const std::filesystem::path&);
std::unique_ptr<Decoder> openSigmf (const std::filesystem::path&, AudioInfo&);

/// Both files of a SigMF recording; any other file alone.
std::vector<std::filesystem::path> filesOfRecording (const std::filesystem::path&);

/// For a file of no known format: throws, saying how to read it, if its name is that of a capture.
void refuseIfNamedLikeCapture (const std::filesystem::path&);
} // namespace sincere
