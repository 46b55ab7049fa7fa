#pragma once

#include "../Fixtures.h"
#include "../Sparse/Losses.h"

namespace sincere::test
{
inline int samplesIn (double milliseconds, double sampleRateHz = 48000.0)
{
    return static_cast<int> (std::lround (milliseconds * sampleRateHz / 1000.0));
}

/// A chord over faint noise, at about -20 dBFS.
inline Signal chord (int length, double sampleRateHz = 48000.0)
{
    return sumOf (tonesBetween (150.0, 3000.0, length, sampleRateHz, 10), seededNoise (length, 5, 3e-4));
}

inline Signal roundedTo16Bits (Signal signal)
{
    for (auto& sample : signal)
        sample = std::round (32768.0f * sample) / 32768.0f;
    return signal;
}

inline Signal withZeros (Signal signal, int start, int length)
{
    std::fill_n (signal.begin() + start, length, 0.0f);
    return signal;
}

inline Signal sampled (int length, const std::function<double (double seconds)>& shape)
{
    Signal signal (length);
    for (int n = 0; n < length; ++n)
        signal[n] = static_cast<float> (shape (n / 48000.0));
    return signal;
}

inline double errorDbIn (const Signal& actual, const Signal& expected, int start, int length)
{
    return relativeErrorDb (std::span (actual).subspan (start, length), std::span (expected).subspan (start, length));
}

/// Whether the samples that no event covers came through bit for bit.
inline bool isExactOutsideEvents (const Rendered& result, Signal input)
{
    for (const auto& event : result.events)
        for (auto n = event.range.start; n < std::min<std::int64_t> (event.range.end, std::ssize (input)); ++n)
            input[n] = result.output[0][n];
    return input == result.output[0];
}

/// The events that begin inside the signal. `live` cannot tell a recording's end from a dropout.
inline std::vector<RepairEvent> eventsIn (const Signal& input, const Settings& settings, double sampleRateHz = 48000.0)
{
    auto events = render ({ input }, settings, { .sampleRateHz = sampleRateHz }).events;
    std::erase_if (events, [&] (const RepairEvent& event) { return event.range.end >= std::ssize (input); });
    return events;
}
} // namespace sincere::test
