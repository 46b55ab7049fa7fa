#include "Files/AudioFormat.h"

#include "Files/FileError.h"
#include "Files/Text.h"

#include <array>

namespace sincere
{
int bitsOf (SampleFormat format) noexcept
{
    constexpr std::array bits { 8, 16, 24, 32, 32, 64 };
    return bits[static_cast<std::size_t> (format)];
}

std::string_view nameOf (SampleFormat format) noexcept
{
    constexpr std::array names { "pcm8", "pcm16", "pcm24", "pcm32", "float", "64-bit float" };
    return names[static_cast<std::size_t> (format)];
}

std::string_view nameOf (Container container) noexcept
{
    constexpr std::array names { "WAV", "W64", "AIFF", "CAF", "FLAC", "RIFX",        "Ogg",        "MP3",
                                 "MP4", "M4A", "MOV",  "MKV", "WebM", "raw samples", "this format" };
    return names[static_cast<std::size_t> (container)];
}

bool canHold (Container container, SampleFormat format) noexcept
{
    const auto holdsAny = container != Container::flac && container != Container::mp4 && container != Container::m4a
                          && container != Container::webm;
    return holdsAny || bitsOf (format) <= 24;
}

Container containerForExtension (const std::filesystem::path& path)
{
    const auto extension = upperCasedExtension (path);
    if (extension == ".WAV" || extension == ".WAVE" || extension == ".BWF" || extension == ".RF64")
        return Container::wav;
    if (extension == ".AIF" || extension == ".AIFF" || extension == ".AIFC")
        return Container::aiff;
    for (const auto container : { Container::w64, Container::caf, Container::flac })
        if (extension == textOf ('.', nameOf (container)))
            return container;
    return Container::other;
}

Container writableContainerFor (const std::filesystem::path& path)
{
    const auto container = containerForExtension (path);
    if (container == Container::other)
        throw FileError (path, "an output's name must end in .wav, .w64, .aiff, .caf or .flac");
    return container;
}

std::optional<Container> mediaContainerFor (const std::filesystem::path& path)
{
    const auto extension = upperCasedExtension (path);
    if (extension == ".M4V")
        return Container::mp4;
    for (const auto container :
         { Container::mp4, Container::m4a, Container::mov, Container::matroska, Container::webm })
        if (extension == upperCased (textOf ('.', nameOf (container))))
            return container;
    return std::nullopt;
}
} // namespace sincere
