#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace sincere
{
// clang-format off
/// `wav` includes RF64 and BW64. The first five can be written, and FFmpeg reads and writes those from `mp4` to `webm`.
enum class Container { wav, w64, aiff, caf, flac, bigEndianWav, ogg, mp3, mp4, m4a, mov, matroska, webm, raw, other };

/// Codecs count as the format that holds their decoded samples exactly.
enum class SampleFormat { pcm8, pcm16, pcm24, pcm32, float32, float64 };
// clang-format on

inline constexpr std::string_view readableContainerNames =
    "WAV, W64, AIFF, CAF, FLAC, Ogg, MP3, M4A, MP4, MOV, MKV or WebM";

constexpr bool isFloat (SampleFormat format) noexcept
{
    return format == SampleFormat::float32 || format == SampleFormat::float64;
}

/// The engine works in single precision, which these formats exceed.
constexpr bool exceedsSinglePrecision (SampleFormat format) noexcept
{
    return format == SampleFormat::pcm32 || format == SampleFormat::float64;
}

constexpr bool isWaveFamily (Container container) noexcept
{
    return container == Container::wav || container == Container::w64;
}

constexpr bool needsFfmpeg (Container container) noexcept
{
    return container >= Container::mp4 && container <= Container::webm;
}

int bitsOf (SampleFormat) noexcept;
std::string_view nameOf (SampleFormat) noexcept;
std::string_view nameOf (Container) noexcept;
bool canHold (Container, SampleFormat) noexcept;

/// The writable container that a file's extension names, in either case; `other` if there is none.
Container containerForExtension (const std::filesystem::path&);

/// The same, but throws instead of giving `other`.
Container writableContainerFor (const std::filesystem::path&);

/// The container that a file's extension names, if it is one of FFmpeg's.
std::optional<Container> mediaContainerFor (const std::filesystem::path&);
} // namespace sincere
