#include "Trials/Recording.h"

#include "Engine/Dsp/Decibels.h"
#include "Files/Audio/AudioReader.h"
#include "Files/Audio/AudioWriter.h"
#include "Files/FileError.h"

#include <cmath>

namespace sincere::trials
{
namespace
{
template <typename Channels>
auto channelPointers (Channels& channels)
{
    std::vector<decltype (channels.front().data())> pointers (channels.size());
    std::transform (channels.begin(), channels.end(), pointers.begin(), [] (auto& channel) { return channel.data(); });
    return pointers;
}
} // namespace

double Recording::rms() const noexcept
{
    double energy = 0.0;
    for (const auto& channel : channels)
        for (const double sample : channel)
            energy += sample * sample;
    return std::sqrt (energy / static_cast<double> (channels.size() * frames()));
}

float Recording::peak() const noexcept
{
    float largest = 0.0f;
    for (const auto& channel : channels)
        for (const auto sample : channel)
            largest = std::max (largest, std::abs (sample));
    return largest;
}

void checkFitForTrials (const Recording& recording, const std::filesystem::path& path)
{
    if (recording.frames() < recording.framesIn (1000.0))
        throw FileError (path, "is shorter than a second");

    const auto rms = recording.rms();
    if (! std::isfinite (rms))
        throw FileError (path, "has missing samples, and a trial needs clean audio");
    if (rms == 0.0)
        throw FileError (path, recording.channels.size() == 1 ? "its first channel is silent" : "is silent");
}

Recording loadRecording (const std::filesystem::path& path, double longestSeconds)
{
    AudioReader reader (path);
    const auto& info = reader.info();
    const auto frames = std::min<std::int64_t> (info.frames, std::llround (longestSeconds * info.sampleRateHz));
    Recording recording { static_cast<double> (info.sampleRateHz), {} };
    recording.channels.assign (info.channels, std::vector<float> (frames));
    reader.read (channelPointers (recording.channels).data(), recording.frames());
    return recording;
}

void saveRecording (const Recording& recording, const std::filesystem::path& path)
{
    PendingFile file (path, true);
    {
        AudioWriter writer (file, { .sampleRateHz = static_cast<int> (recording.sampleRateHz),
                                    .channels = static_cast<int> (recording.channels.size()),
                                    .expectedFrames = recording.frames() });
        writer.write (channelPointers (recording.channels).data(), recording.frames());
        writer.close();
    }
    file.commit();
}

double snrDb (const Recording& truth, const Recording& estimate, SampleRange range)
{
    double signal = 1e-300, error = 1e-300;
    for (std::size_t channel = 0; channel < truth.channels.size(); ++channel)
        for (auto n = range.start; n < range.end; ++n)
        {
            signal += std::pow (truth.channels[channel][n], 2.0);
            error += std::pow (truth.channels[channel][n] - estimate.channels[channel][n], 2.0);
        }
    return std::clamp (dbFromPower (signal / error), -200.0, 200.0);
}
} // namespace sincere::trials
