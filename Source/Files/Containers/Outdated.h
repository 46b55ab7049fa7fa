#pragma once

#include "Files/Containers/Metadata.h"

#include <set>

namespace sincere
{
/// Corrects what a chunk says about the samples: positions, rate, bit depth and loudness. What cannot be corrected is
/// taken out, and named in `dropped`. False if that is the whole chunk.
bool bringUpToDate (Chunk&, const MetadataChange&, std::set<std::string>& dropped);

/// Takes out the tags of loudness, such as ReplayGain, if it has changed.
void bringUpToDate (std::vector<Tag>&, const MetadataChange&, std::set<std::string>& dropped);
} // namespace sincere
