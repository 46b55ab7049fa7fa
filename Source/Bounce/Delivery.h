#pragma once

#include "Bounce/BouncePlan.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/AudioWriter.h"

namespace sincere
{
/// Writes what was rendered to the output and, if there is one, the file of standard deviations.
class Delivery
{
public:
    Delivery (const BounceJob&, const BouncePlan&, const PendingFile& output, const PendingFile* deviation);

    /// As a RenderSink.
    void write (const float* const* planes, int frames);
    void close();

private:
    void writeWithExactSamples (const float* const* planes, int frames);

    int channels;
    AudioWriter audio;
    std::unique_ptr<AudioWriter> deviations;
    std::unique_ptr<AudioReader> original;
    std::vector<double> exact;
};
} // namespace sincere
