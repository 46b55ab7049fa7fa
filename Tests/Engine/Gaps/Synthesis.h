#pragma once

#include "Programme.h"

namespace sincere::test
{
using NamedSignals = std::vector<std::pair<const char*, Signal>>;

/// From -1 to 1, with its steps rounded over two samples as in software synthesisers.
inline double sawtoothAt (double cycles, double frequencyHz)
{
    const auto phase = cycles - std::floor (cycles), step = frequencyHz / 48000.0;
    return 2.0 * phase - 1.0 + std::pow (std::max (1.0 - phase / step, 0.0), 2)
           - std::pow (std::max (1.0 - (1.0 - phase) / step, 0.0), 2);
}

inline double pulseAt (double cycles, double frequencyHz, double width = 0.5)
{
    return (sawtoothAt (cycles, frequencyHz) - sawtoothAt (cycles + width, frequencyHz)) / 4.0;
}

/// Through two equal poles.
inline Signal lowPassed (Signal signal, double cutoffHz)
{
    const auto share = 1.0 - std::exp (-twoPi * cutoffHz / 48000.0);
    double first = 0.0, second = 0.0;
    for (auto& sample : signal)
    {
        first += share * (sample - first);
        second += share * (first - second);
        sample = static_cast<float> (second);
    }
    return signal;
}

/// The pitch of a tune that takes a new note every 125 ms.
inline double tuneHz (double seconds, double rootHz)
{
    return rootHz * std::exp2 (5 * static_cast<int> (8.0 * seconds) % 12 / 12.0);
}

/// In float and in 16 bits, in every window.
inline void checkUntouched (const NamedSignals& signals, Settings settings)
{
    for (const auto& signal : signals)
        for (const auto window : everyWindow)
        {
            settings.window = window;
            CAPTURE (signal.first, window);
            CHECK (eventsIn (signal.second, settings).empty());
            CHECK (eventsIn (roundedTo16Bits (signal.second), settings).empty());
        }
}
} // namespace sincere::test
