#pragma once

#include "Bounce/BounceJob.h"
#include "Engine/Repair/Solvers/Spectral/SpectralMark.h"
#include "Engine/StreamFormat.h"
#include "Files/Containers/Header.h"

namespace sincere
{
/// Long enough to make reads and writes cheap, and short enough to stay in the processor's cache.
inline constexpr int bounceBlockFrames = 8192;

/// What a job comes to for one input. Making it refuses, by throwing, all that can be known to be wrong beforehand.
struct BouncePlan
{
    BouncePlan (const BounceJob&, const AudioInfo&);

    int inputRateHz;

    /// The capture is too wide for the engine, so the station is mixed down and resampled first.
    bool tunesFirst = false;
    double tunerHz = 0.0;

    /// Below the engine's lowest rate, the audio is taken to play this many times as fast. The frequencies in
    /// `settings` are scaled to match, and the samples stay as they are.
    double speedUp = 1.0;

    /// What the engine is given.
    StreamFormat stream;
    Settings settings;
    std::int64_t engineFrames = 0;
    std::vector<SampleRange> marked;

    /// The marks that have a band, sorted by their start.
    std::vector<SpectralMark> spectralMarks;

    /// Sorted and apart. No ranges stand for the whole file, and each input channel has its protected ones.
    std::vector<SampleRange> ranges;
    std::vector<std::vector<SampleRange>> protectedRanges;

    /// Damage is to be found, and need not be well repaired.
    bool onlyDetects = false;

    OutputFormat output;

    /// The input's track, if FFmpeg decoded it. With a `remuxContainer`, `output` is the WAV that takes its place.
    std::shared_ptr<const MediaTrack> track;
    std::optional<Container> remuxContainer;

    /// The format to use if the result does not fit. Without one, it is turned down.
    std::optional<SampleFormat> roomierFormat;

    /// Samples that the engine leaves alone must come from the input, which is more precise than it.
    bool restoresExactSamples = false;

    /// The job would only copy the file, unless samples turn out to be missing.
    bool isIdle = false;

    /// The input's metadata, and what the job does to the audio that it describes.
    Metadata metadata;
    MetadataChange metadataChange;

    std::vector<std::string> notes, metadataNotes;

    /// Sets the output's sample format, and its metadata to match that and a gain on top of the settings' own.
    void deliverAs (SampleFormat, double furtherGainDb);

    /// Sets the lengths that follow from the input's.
    void setInputFrames (std::int64_t);

    double nominalRateHz() const noexcept { return stream.sampleRateHz * speedUp; }
    std::int64_t outputFrames() const noexcept { return output.expectedFrames.value_or (unknownFrames); }
};

/// Throws std::invalid_argument for what would be wrong with any input.
void checkSettings (const BounceJob&);

/// The same moment at another sample rate.
std::int64_t framesAtRate (std::int64_t frames, double fromRateHz, double toRateHz) noexcept;
} // namespace sincere
