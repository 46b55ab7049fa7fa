#pragma once

#include "Bounce/BounceJob.h"

namespace sincere
{
struct Problem
{
    // clang-format off
    enum class Kind { noise, hum, clips, dropouts, clicks, wraps, dc, deadChannel };
    // clang-format on

    Kind kind = Kind::noise;

    /// What it is and how bad, in a sentence.
    std::string words;

    std::string_view kindName() const noexcept
    {
        constexpr std::array<std::string_view, 8> names { "noise",  "hum",   "clips", "dropouts",
                                                          "clicks", "wraps", "dc",    "dead-channel" };
        return names[static_cast<std::size_t> (kind)];
    }
};

/// What the detectors found of one kind, over all channels.
struct DamageTally
{
    std::int64_t count = 0;
    double seconds = 0.0;

    /// The sum of the squares by which a quick repair changes it.
    double errorEnergy = 0.0;

    /// How many of them that repair changes beyond doubt.
    std::int64_t certainCount = 0;

    /// Where the first few start.
    std::vector<double> firstSeconds;
};

/// Levels are in dBFS, and empty for silence or for what was not found.
struct Inspection
{
    /// "WAV, pcm24, 48000 Hz, 2 channels, 3:02.500"
    std::string formatWords;
    AudioInfo info;

    std::optional<double> peakDb, loudnessLufs, loudnessRangeLu;

    /// The A-weighted RMS of the steady noise without the hum, and how far that of all channels lies under the
    /// loudness.
    std::optional<double> noiseFloorDb, signalToNoiseDb;
    std::optional<RemovedHum> hum;
    DamageTally clips, dropouts, clicks, wraps;

    /// The largest of any channel, as a share of full scale.
    double dcOffset = 0.0;

    /// Counted from 0.
    std::vector<int> deadChannels;

    /// Those of the findings that are bad and certain enough to mend.
    std::vector<Problem> problems;

    /// What would mend them: as a bounce's settings, and as its options, which are empty if nothing would.
    Settings suggestion { .window = Window::whole };
    std::vector<std::string> options;
};

/// Listens to a file with the engine's detectors, in constant memory and on `threads` cores, or for zero all. A failure
/// throws, with the user's one line, and a cancel throws BounceCancelled. Progress comes from one thread at a time.
Inspection inspect (const std::filesystem::path&, const BounceProgress& = {}, const InputOptions& = {},
                    int threads = 0);
} // namespace sincere
