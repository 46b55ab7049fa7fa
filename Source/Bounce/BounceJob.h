#pragma once

#include "Engine/Controls/Settings.h"
#include "Engine/Denoise/NoiseProfile.h"
#include "Engine/Repair/RepairEvent.h"
#include "Files/Audio/AudioInfo.h"
#include "Files/Labels/Labels.h"

#include <functional>
#include <map>
#include <memory>

namespace sincere
{
/// I/Q captures may be this wide, and `tuneHz` may then reach half of it.
inline constexpr double maximumCaptureRateHz = 3200000.0;

/// Watches a bounce, from its first sample and without the latency, and draws it at the end.
class BouncePlotter
{
public:
    virtual ~BouncePlotter() = default;

    /// Each has a pointer for each output channel.
    virtual void addAudio (const float* const* before, const float* const* after, const float* const* standardDeviation,
                           int frames) = 0;
    virtual void addRepair (const RepairEvent&) = 0;
    virtual void write (const std::filesystem::path&, const std::string& title) = 0;
};

/// Nothing is repaired in it. Hum, noise and the band are treated as elsewhere.
struct ProtectedRange
{
    TimeRange time;

    /// Counted from 0. Empty for all.
    std::optional<int> channel;

    bool operator== (const ProtectedRange&) const = default;
};

struct BounceJob
{
    /// Either may be `-`. An output named like a video is the input with its sound replaced.
    std::filesystem::path input, output;

    Settings settings { .window = Window::whole };
    NoiseProfile noiseProfile;

    /// Where those came from, if from a file, so that no output replaces it.
    std::filesystem::path presetFile;

    /// A stretch of the input, or else a recording of the noise, that gives the profile instead.
    std::optional<TimeRange> learnNoise;
    std::filesystem::path noiseFile;

    /// To be repaired: these, and those in a file of labels if one is named.
    std::vector<TimeRange> marked;
    std::filesystem::path missingFile;

    /// If there are any, only these are processed, and the rest stays exactly as it is.
    std::vector<TimeRange> ranges;

    /// These, and those in a file of labels if one is named.
    std::vector<ProtectedRange> protectedRanges;
    std::filesystem::path protectFile;

    /// Empty for the input's. A rate is from 8 to 384 kHz.
    std::optional<SampleFormat> format;
    std::optional<int> rateHz;

    /// In dBTP, and at most 0. A result with a higher true peak is turned down as a whole. Not for a live stream.
    std::optional<double> ceilingDb;

    /// Each is written if it is named. The plot needs a plotter.
    std::filesystem::path deviationFile, reportFile, labelsFile, plotFile, savedPresetFile;
    std::function<std::unique_ptr<BouncePlotter> (double sampleRateHz, int channels)> makePlotter;

    /// Existing outputs, that is. An input is never replaced.
    bool replace = false;
    InputOptions reading;

    /// Zero for one a core. The result does not depend on it.
    int threads = 0;

    /// Every file above belongs in one of these, which keep outputs off inputs. Those not named are empty.
    std::vector<std::filesystem::path> filesRead() const
    {
        return { input, presetFile, noiseFile, missingFile, protectFile };
    }
    std::vector<std::filesystem::path> filesWritten() const
    {
        return { output, deviationFile, reportFile, labelsFile, plotFile, savedPresetFile };
    }
};

/// Levels are the RMS of what was taken off, over all that was processed and all channels, before any gain.
struct RemovedHum
{
    double levelDb = 0.0, frequencyHz = 0.0;
};

struct RemovedNoise
{
    double levelDb = 0.0;
    /// How much quieter the quietest tenth of the file has become.
    double floorReductionDb = 0.0;
};

struct BounceResult
{
    SampleFormat format = SampleFormat::float32;

    /// How much too loud it was for the format that was planned.
    double excessDb = 0.0;

    /// Below zero if the result was turned down to fit.
    double gainDb = 0.0;

    /// By RepairEvent::kindName().
    std::map<std::string, std::int64_t> repairs;

    /// Empty if none was taken off.
    std::optional<RemovedHum> hum;
    std::optional<RemovedNoise> noise;

    /// The repairs in words, and those two, with whatever was looked for in vain. Empty if nothing was looked for.
    std::string found, takenOff;

    /// Nothing was processed or converted.
    bool wasIdle = false;

    /// What the user should be told, a line each.
    std::vector<std::string> notes;
};

/// Given the share that is done, from 0 to 1. Return false to cancel.
using BounceProgress = std::function<bool (double)>;

class BounceCancelled : public std::runtime_error
{
public:
    BounceCancelled() : std::runtime_error ("the bounce was cancelled") {}
};
} // namespace sincere
