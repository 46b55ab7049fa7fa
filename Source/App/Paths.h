#pragma once

#include "Files/FileError.h"

#include <juce_core/juce_core.h>

namespace sincere
{
inline std::filesystem::path pathOf (const juce::File& file)
{
    return pathFromText (file.getFullPathName().toStdString());
}

/// The path must be absolute.
inline juce::File fileAt (const std::filesystem::path& path)
{
    return { juce::String (pathText (path)) };
}
} // namespace sincere
