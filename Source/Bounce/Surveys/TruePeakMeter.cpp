#include "Bounce/Surveys/TruePeakMeter.h"

#include "Engine/Timing.h"
#include "Files/Audio/Planes.h"

#include <ebur128.h>

namespace sincere
{
struct TruePeakMeter::State
{
    ~State() { ebur128_destroy (&meter); }

    void add (const std::vector<float>& samples) const
    {
        if (ebur128_add_frames_float (meter, samples.data(), samples.size() / meter->channels) != EBUR128_SUCCESS)
            throw std::bad_alloc();
    }

    ebur128_state* meter = nullptr;
};

TruePeakMeter::TruePeakMeter (int channelCount, int sampleRateHz)
    : state (std::make_unique<State>()), channels (channelCount)
{
    // The rate only decides how far it oversamples, and the library refuses very low ones.
    state->meter = ebur128_init (channels, std::max (sampleRateHz, static_cast<int> (minimumSampleRateHz)),
                                 EBUR128_MODE_TRUE_PEAK);
    if (state->meter == nullptr)
        throw std::bad_alloc();
}

TruePeakMeter::~TruePeakMeter() = default;

void TruePeakMeter::add (const float* const* planes, int frames)
{
    interleaved.resize (static_cast<std::size_t> (channels) * frames);
    interleave (planes, channels, frames, interleaved.data());
    state->add (interleaved);
}

double TruePeakMeter::finish()
{
    // Silence, to let the last samples through the interpolator.
    constexpr std::size_t tailFrames = 32;
    state->add (std::vector<float> (tailFrames * channels));

    auto largest = 0.0;
    for (int channel = 0; channel < channels; ++channel)
    {
        auto peak = 0.0;
        ebur128_true_peak (state->meter, channel, &peak);
        largest = std::max (largest, peak);
    }
    return largest;
}
} // namespace sincere
