#pragma once

#include "Support/Catch.h"
#include "Support/ScratchFolder.h"
#include "Support/Signals.h"

#include <fstream>
#include <sndfile.h>

// Files made and read without the code under test: by libsndfile, or byte by byte from the formats' descriptions.
namespace sincere::test
{
using Path = std::filesystem::path;

inline std::string contentsOf (const Path& path)
{
    std::ostringstream bytes;
    bytes << std::ifstream (path, std::ios::binary).rdbuf();
    return bytes.str();
}

inline void writeBytes (const Path& path, const std::string& bytes)
{
    std::ofstream (path, std::ios::binary) << bytes;
}

inline bool holds (const std::string& text, const std::string& part)
{
    return text.find (part) != std::string::npos;
}

struct Sound
{
    std::vector<std::vector<double>> channels;
    int rateHz = 48000;
    int format = SF_FORMAT_WAV | SF_FORMAT_FLOAT;

    int frames() const { return static_cast<int> (channels.front().size()); }
    int subtype() const { return format & SF_FORMAT_SUBMASK; }
    Signal narrow (int channel) const { return { channels[channel].begin(), channels[channel].end() }; }
};

inline Sound soundOf (const Channels& channels, int format = SF_FORMAT_WAV | SF_FORMAT_FLOAT, int rateHz = 48000)
{
    Sound sound { {}, rateHz, format };
    for (const auto& channel : channels)
        sound.channels.emplace_back (channel.begin(), channel.end());
    return sound;
}

inline void writeSound (const Path& path, const Sound& sound, const char* title = nullptr)
{
    SF_INFO info { .samplerate = sound.rateHz,
                   .channels = static_cast<int> (sound.channels.size()),
                   .format = sound.format };
    auto* file = sf_open (path.string().c_str(), SFM_WRITE, &info);
    REQUIRE (file != nullptr);
    sf_command (file, SFC_SET_CLIPPING, nullptr, SF_TRUE);
    sf_command (file, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    if (title != nullptr)
        sf_set_string (file, SF_STR_TITLE, title);

    std::vector<double> interleaved;
    for (int frame = 0; frame < sound.frames(); ++frame)
        for (const auto& channel : sound.channels)
            interleaved.push_back (channel[frame]);
    sf_writef_double (file, interleaved.data(), sound.frames());
    sf_close (file);
}

inline Sound readSound (const Path& path, std::string* title = nullptr)
{
    SF_INFO info {};
    auto* file = sf_open (path.string().c_str(), SFM_READ, &info);
    REQUIRE (file != nullptr);
    std::vector<double> interleaved (info.frames * info.channels);
    interleaved.resize (sf_read_double (file, interleaved.data(), std::ssize (interleaved)));
    if (const auto* text = sf_get_string (file, SF_STR_TITLE); title != nullptr && text != nullptr)
        *title = text;
    sf_close (file);

    Sound sound { std::vector<std::vector<double>> (info.channels), info.samplerate, info.format };
    for (std::size_t index = 0; index < interleaved.size(); ++index)
        sound.channels[index % info.channels].push_back (interleaved[index]);
    return sound;
}

/// So that a failure does not print every sample.
inline bool haveSameSamples (const Path& first, const Path& second)
{
    return readSound (first).channels == readSound (second).channels;
}

inline std::string field (std::uint64_t value, int bytes)
{
    std::string text;
    for (int byte = 0; byte < bytes; ++byte)
        text += static_cast<char> (value >> 8 * byte);
    return text;
}

inline std::string riffChunk (const std::string& id, const std::string& body)
{
    return id + field (body.size(), 4) + body + std::string (body.size() % 2, '\0');
}

inline std::string pcmFormatBody (int channels, int bits, int code = 1)
{
    const auto frameBytes = channels * bits / 8;
    return field (code, 2) + field (channels, 2) + field (48000, 4) + field (48000 * frameBytes, 4)
           + field (frameBytes, 2) + field (bits, 2);
}

/// Noise at about -20 dBFS, as samples of this many bytes.
inline std::string pcmBytes (int samples, int bytes)
{
    std::string data;
    for (const auto sample : seededNoise (samples))
        data += field (static_cast<std::uint64_t> (std::llround (std::ldexp (sample, 8 * bytes - 1))), bytes);
    return data;
}
} // namespace sincere::test
