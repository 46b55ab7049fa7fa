// The engine's own FloorFeatures for ctypes, so that the network is fitted on exactly what it will be given.
#include "Engine/Denoise/FloorFeatures.h"

using namespace sincere;

/// Fills `edges` and returns the number of bands.
extern "C" [[gnu::visibility ("default")]] int floorBands (double rateHz, int* edges)
{
    const FloorFeatures features (Timing (Window::mix, rateHz));
    std::copy (features.bandEdges().begin(), features.bandEdges().end(), edges);
    return features.bandCount();
}

/// For each of `frames` frames: its age, or 0 if it was passed over; its features and references; and its lines.
extern "C" [[gnu::visibility ("default")]] void floorFeatures (double rateHz, const float* samples, int frames,
                                                               int* ages, float* rows, float* references, float* lines)
{
    FloorFeatures features (Timing (Window::mix, rateHz));
    const auto hop = features.frameSamples() / 2, length = (frames + 1) * hop;
    Ring<float> input (length);
    input.write (0, { samples, static_cast<std::size_t> (length) });
    for (int frame = 0; frame < frames; ++frame)
    {
        ages[frame] = features.measure (input, (frame + 2) * hop) ? features.age() : 0;
        rows = std::copy (features.rows().begin(), features.rows().end(), rows);
        references = std::copy (features.references().begin(), features.references().end(), references);
        lines = std::copy (features.lines().begin(), features.lines().end(), lines);
    }
}
