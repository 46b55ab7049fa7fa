#include "State/PresetLibrary.h"

namespace sincere
{
namespace
{
/// Open above at every sample rate.
Settings withLowCut (double lowHz, Settings settings)
{
    settings.bandwidthHz = fullBandwidthHz / 2.0 - lowHz;
    settings.carrierHz = lowHz + settings.bandwidthHz / 2.0;
    settings.edges = Edges::minimum;
    return settings;
}
} // namespace

std::span<const FactoryPreset> factoryPresets()
{
    constexpr auto automatic = NoiseSource::automatic;

    // clang-format off
    static const FactoryPreset presets[] {
        { { "Default", {} },
          "Every control at its default: the output equals the input." },
        { { "Repair everything", { .repairClips = true, .repairDropouts = true, .repairClicks = true } },
          "Finds clipping, dropouts and clicks, and leaves every other sample alone." },
        { { "Declip", { .repairClips = true, .gainDb = -6.0 } },
          "Rebuilds flattened peaks, 6 dB down to make room for them." },
        { { "Fill dropouts", { .repairDropouts = true } },
          "Fills the gaps that a radio link or an overloaded recorder leaves." },
        { { "Gentle hiss removal", { .noise = automatic, .maxReductionDb = 10.0 } },
          "Takes up to 10 dB off a steady floor and keeps the sound of the room." },
        { { "Strong noise removal", { .noise = automatic, .maxReductionDb = 36.0 } },
          "Takes up to 36 dB off a steady floor." },
        { { "Dialogue rescue", withLowCut (70.0, { .noise = NoiseSource::voice, .maxReductionDb = 15.0,
                                                   .hum = Hum::automatic, .repairClips = true, .repairDropouts = true,
                                                   .gainDb = -3.0 }) },
          "For speech: cuts below 70 Hz, lowers all but the voice, removes hum, and repairs clipping and dropouts." },
        { { "Voice only", withLowCut (70.0, { .noise = NoiseSource::voice, .maxReductionDb = 40.0 }) },
          "For speech: cuts below 70 Hz, and takes up to 40 dB off the noise around the voice." },
        { { "Vinyl", { .noise = automatic, .maxReductionDb = 8.0, .repairClicks = true, .sensitivity = 60.0 } },
          "Removes clicks and some surface noise." },
        { { "Cut rumble", withLowCut (80.0, {}) },
          "Cuts rumble below 80 Hz, in any window." },
        { { "Telephone band", { .carrierHz = 1850.0, .bandwidthHz = 3100.0, .edges = Edges::minimum } },
          "Keeps 300 Hz to 3.4 kHz." },
        { { "Sparse speech", { .mode = Mode::reconstruct, .bandwidthHz = 8000.0, .keepPercent = 50.0 } },
          "Throws half of the samples away and rebuilds a signal that lies below 4 kHz." },
        { { "Stereo AM receiver", { .mode = Mode::demodulate, .carrierHz = 12000.0, .bandwidthHz = 16000.0 } },
          "Takes left and right from the cosine and sine of a 12 kHz carrier." },
        { { "C-QUAM from IQ", { .mode = Mode::demodulate, .bandwidthHz = 20000.0, .scheme = Scheme::cquam,
                                .iq = true } },
          "Decodes broadcast AM stereo from a software radio's I/Q recording." },
    };
    // clang-format on
    return presets;
}
} // namespace sincere
