#pragma once

#include "Bounce/BouncePlan.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/Planes.h"
#include "Files/Audio/Resampler.h"

#include <deque>

namespace sincere
{
/// Moves a station to the centre of a wide I/Q capture and resamples it to a rate that the engine takes.
class Tuner
{
public:
    /// It reads on from the reader's position.
    Tuner (AudioReader&, double stationHz, bool qIsFirst, double outputRateHz);

    /// I and Q. Past the capture's end come zeros.
    void read (float* const* output, int frames);

private:
    void mixDownNextBlock();
    void noteGap (std::int64_t captureFrame);
    void restoreGaps (float* const* output, int frames);

    AudioReader& reader;
    double tuneHz, captureRateHz, rateHz;
    bool swapIq;
    Resampler resampler;
    Planes block;
    int used = bounceBlockFrames;
    std::int64_t firstFrame, position = 0;

    /// Runs of non-finite samples pass the resampler as zeros. In frames of the capture, from the first that was read.
    std::deque<SampleRange> gaps;
};
} // namespace sincere
