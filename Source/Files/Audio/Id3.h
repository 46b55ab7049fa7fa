#pragma once

#include "Files/Containers/Tags.h"

namespace sincere
{
/// The text in an ID3v2 tag, as UTF-8. A damaged tag gives what could be read.
std::vector<Tag> tagsInId3 (std::string_view bytes);
} // namespace sincere
