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

    /// False while it is off, and has nothing left to fade.
    bool listen (std::span<const float> input, Hum) noexcept;

    /// From the tick that lies the look-ahead before the one just heard.
    HumStage::Removed subtract (std::span<float> delayed) noexcept;

    /// 0 without hum.
    double frequencyHz() const noexcept { return removed.frequencyHz; }

private:
    void work() noexcept;
    void fadeIfUnheard (std::span<const float> delayed) noexcept;

    HumSpectrogram spectrogram;
    NarrowBand band;
    HumTracker tracker;
    HumSynthesiser synthesiser;
    SilenceDetector silence;
    Buffer<float> hum;
    int stepsInTick;

    /// The weight of a sample in the running powers of the input and of the hum that is played against it.
    float powerShare;
    float heardPower = 0.0f, playedPower = 0.0f, unmeasuredShare = 1.0f, humGain = 1.0f;

    bool isRunning = false, isWorking = false;
    HumStage::Removed removed;
};
} // namespace sincere
