#pragma once

#include "Engine/Hum/HumStage.h"
#include "Engine/Hum/HumSynthesiser.h"
#include "Engine/Hum/HumTracker.h"

namespace sincere
{
/// Finds the hum in one channel, and subtracts it from the same audio after something else has delayed that by the
/// look-ahead.
class HumRemover
{
public:
    HumRemover (const Timing&, int lookAheadSamples);

    /// Its parts point to one another.
    HumRemover (const HumRemover&) = delete;
    HumRemover& operator= (const HumRemover&) = delete;

    void reset() noexcept;

    void listen (std::span<const float> input, Hum) noexcept;

    /// From the tick that lies the look-ahead before the one just heard.
    HumStage::Removed subtract (std::span<float> delayed) noexcept;

    /// 0 without hum.
    double frequencyHz() const noexcept { return removed.frequencyHz; }

private:
    void work() noexcept;

    HumSpectrogram spectrogram;
    NarrowBand band;
    HumTracker tracker;
    HumSynthesiser synthesiser;
    SilenceDetector silence;
    Buffer<float> hum;
    int stepsInTick;

    bool isRunning = false, isWorking = false;
    HumStage::Removed removed;
};
} // namespace sincere
