#pragma once

#include "Files/Audio/Decoder.h"

namespace sincere
{
/// All of standard input, in a temporary file that lasts until the program ends. The first call waits for it.
std::filesystem::path keptStandardInput();

/// A WAV, or raw samples, decoded as they arrive. There may be several readers: what the first has taken is held in
/// memory until the last has too.
std::unique_ptr<Decoder> openLiveInput (AudioInfo&, const InputOptions&);

/// True once a live WAV has ended with chunks, which came too late to be passed on.
bool liveInputEndedWithChunks() noexcept;
} // namespace sincere
