#pragma once

#include "Engine/Controls/Controls.h"
#include "Trials/Harm.h"

#include <tuple>

namespace sincere::benchmark
{
using trials::Recording;

inline const char* nameOf (Window window)
{
    return controlWithId ("window").choices[static_cast<std::size_t> (window)].data();
}

inline Settings telephoneBand (Window window)
{
    return { .carrierHz = 1850.0, .bandwidthHz = 3100.0, .window = window };
}

inline Recording repeated (const Recording& recording, double seconds, double sampleRateHz = 48000.0)
{
    Recording result { sampleRateHz, { std::vector<float> (static_cast<std::size_t> (seconds * sampleRateHz)) } };
    for (std::size_t n = 0; n < result.channels[0].size(); ++n)
        result.channels[0][n] = recording.channels[0][n % recording.channels[0].size()];
    return result;
}

/// Each kind of work: its name, its settings and five seconds of input.
inline std::vector<std::tuple<const char*, Settings, Recording>> featuresOf (const Recording& recording)
{
    const auto clean = repeated (recording, 5.0);
    const auto radio = [] (Mode mode, Scheme scheme)
    { return Settings { .mode = mode, .carrierHz = 12000.0, .bandwidthHz = 9000.0, .scheme = scheme }; };
    const auto sparse = [] (double bandwidthHz, Prior prior)
    { return Settings { .mode = Mode::reconstruct, .bandwidthHz = bandwidthHz, .prior = prior, .keepPercent = 50.0 }; };
    return {
        { "defaults", {}, clean },
        { "band", telephoneBand ({}), clean },
        { "denoise, adaptive", { .noise = NoiseSource::level }, clean },
        { "denoise, auto", { .noise = NoiseSource::automatic }, clean },
        { "denoise, voice", { .noise = NoiseSource::voice }, clean },
        { "hum", { .hum = Hum::automatic }, clean },
        { "denoise, flat", { .noise = NoiseSource::level, .prior = Prior::flat }, clean },
        { "denoise, smooth", { .noise = NoiseSource::level, .prior = Prior::smooth }, clean },
        { "all repairs, clean", { .repairClips = true, .repairDropouts = true, .repairClicks = true }, clean },
        { "clipped to 15 dB", { .repairClips = true }, trials::clipped (clean, 15.0) },
        { "10 ms dropouts", { .repairDropouts = true }, trials::punctured (clean, 10.0, 1).damaged },
        { "clicks", { .repairClicks = true }, trials::withClicks (clean, 1) },
        { "half of 1 kHz, flat", sparse (2000.0, Prior::flat), clean },
        { "half of 8 kHz, flat", sparse (16000.0, Prior::flat), clean },
        { "half of 1 kHz", sparse (2000.0, Prior::adaptive), clean },
        { "half of 8 kHz", sparse (16000.0, Prior::adaptive), clean },
        { "modulate, qam", radio (Mode::modulate, Scheme::qam), clean },
        { "demodulate, qam", radio (Mode::demodulate, Scheme::qam), clean },
        { "demodulate, cquam", radio (Mode::demodulate, Scheme::cquam), clean },
    };
}
} // namespace sincere::benchmark
