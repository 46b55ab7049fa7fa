#pragma once

#include <memory>
#include <vector>

namespace sincere
{
/// The largest peak of any channel, between the samples too, by ITU-R BS.1770.
class TruePeakMeter
{
public:
    TruePeakMeter (int channelCount, int sampleRateHz);
    ~TruePeakMeter();

    /// Finite samples, a pointer for each channel.
    void add (const float* const* planes, int frames);

    /// After the last of them.
    double finish();

private:
    struct State;

    std::unique_ptr<State> state;
    int channels;
    std::vector<float> interleaved;
};
} // namespace sincere
