#include "Files/Audio/Planes.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>

namespace sincere
{
Planes::Planes (int channelCount, int capacityFrames) : offsetStarts (channelCount)
{
    // An odd number of cache lines, so that the channels do not all compete for the same cache sets.
    const auto stride = static_cast<std::size_t> ((capacityFrames + 15) / 16 | 1) * 16;
    samples.resize (stride * channelCount);
    for (int channel = 0; channel < channelCount; ++channel)
        starts.push_back (samples.data() + channel * stride);
}

float* const* Planes::from (int frame) noexcept
{
    std::transform (starts.begin(), starts.end(), offsetStarts.begin(),
                    [frame] (float* start) { return start + frame; });
    return offsetStarts.data();
}

void interleave (const float* const* planes, int channels, int frames, float* interleaved) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            if (channels == 2)
            {
                const auto *left = planes[0], *right = planes[1];
                for (std::ptrdiff_t frame = 0; frame < frames; ++frame)
                {
                    interleaved[2 * frame] = left[frame];
                    interleaved[2 * frame + 1] = right[frame];
                }
                return;
            }
            for (int channel = 0; channel < channels; ++channel)
                for (std::ptrdiff_t frame = 0; frame < frames; ++frame)
                    interleaved[frame * channels + channel] = planes[channel][frame];
        });
}

void deinterleave (const float* interleaved, int channels, int frames, float* const* planes) noexcept
{
    runVectorised (
        [=]() noexcept
        {
            if (channels == 2)
            {
                auto *left = planes[0], *right = planes[1];
                for (std::ptrdiff_t frame = 0; frame < frames; ++frame)
                {
                    left[frame] = interleaved[2 * frame];
                    right[frame] = interleaved[2 * frame + 1];
                }
                return;
            }
            for (int channel = 0; channel < channels; ++channel)
                for (std::ptrdiff_t frame = 0; frame < frames; ++frame)
                    planes[channel][frame] = interleaved[frame * channels + channel];
        });
}
} // namespace sincere
