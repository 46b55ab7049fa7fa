#pragma once

#include "Engine/Dsp/Ring.h"
#include "Engine/Prior/Periodogram.h"
#include "Engine/Timing.h"

namespace sincere
{
/// Follows the noise floor under programme, for `auto`. In each third of an octave it keeps a histogram of the
/// recent levels of single bins. Noise makes its lowest peak, from the gaps between partials as well as between
/// notes, so a steady tone is never taken for noise. Bands that show little floor lean on their neighbours.
class NoiseTracker
{
public:
    NoiseTracker (const Timing&, int channelCount);

    int frameSamples() const noexcept { return periodogram.size(); }

    void reset() noexcept;

    /// Once a tick for each channel, with `end` just past the newest input.
    void advance (int index, const Ring<float>& input, std::int64_t end) noexcept;

    /// Changes whenever the channel's floor does.
    int revision (int channel) const noexcept { return channels[channel].revision; }

    /// The floor's spectral levels in bins from 0 Hz to the Nyquist frequency. Zero until something was heard.
    void fillLevels (int channel, std::span<float> levels) const noexcept;

private:
    struct BandOfBins
    {
        int first, count;
    };

    /// What one band's histogram says.
    struct Reading
    {
        /// The floor, its weight among the bands, and how far it can stand alone.
        float step, weight, belief;

        /// What sampling error allows the floor to be.
        float highestStep;
    };

    struct Channel
    {
        /// The levels of the last few frames, and how many of them in a row held audio.
        Buffer<float> frames;
        int usableFrames = 0;

        /// One histogram for each band, and its lowest step in use.
        Buffer<float> counts;
        std::vector<int> lowestSteps;
        float framesCounted = 0.0f;

        std::vector<float> floor;
        int revision = 0;
    };

    bool measure (Channel&, const Ring<float>& input, std::int64_t end) noexcept;
    void count (Channel&) const noexcept;
    Reading read (Channel&, int band) const noexcept;
    void joinBands (Channel&) noexcept;
    void fitCurve() noexcept;

    int tick;
    Periodogram periodogram;
    float retainedPerFrame;
    Buffer<float> taper, frame;
    std::vector<BandOfBins> bands;
    std::vector<Reading> readings;
    std::vector<float> weights, pivots, curve;
    std::vector<Channel> channels;
};
} // namespace sincere
