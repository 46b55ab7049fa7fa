#include "Bounce/Surveys/LevelMeter.h"

#include "Engine/Timing.h"
#include "Files/Audio/Planes.h"

#include <Eigen/Core>
#include <bit>
#include <cmath>
#include <ebur128.h>

namespace sincere
{
namespace
{
/// By the bits of a WAV channel mask.
int loudnessRoleOf (std::uint32_t speaker, std::uint32_t mask)
{
    constexpr std::uint32_t lowFrequency = 0x8, backPair = 0x30, sidePair = 0x600;
    const auto surroundPair = (mask & sidePair) != 0 ? sidePair : backPair;
    return speaker == lowFrequency         ? EBUR128_UNUSED
           : (speaker & surroundPair) != 0 ? EBUR128_LEFT_SURROUND
                                           : EBUR128_CENTER;
}
} // namespace

struct LevelMeter::Loudness
{
    struct Destroy
    {
        void operator() (ebur128_state* state) const noexcept { ebur128_destroy (&state); }
    };

    std::unique_ptr<ebur128_state, Destroy> state;
};

LevelMeter::LevelMeter (const AudioInfo& info)
    : levels (info.channels), fileFrames (static_cast<double> (info.frames)), fileSeconds (info.seconds())
{
    // The weighting's shelf does not fit below a lower rate's Nyquist frequency.
    if (info.sampleRateHz < minimumSampleRateHz)
        return;

    loudness = std::make_unique<Loudness>();
    loudness->state.reset (ebur128_init (info.channels, info.sampleRateHz, EBUR128_MODE_I | EBUR128_MODE_LRA));
    if (! loudness->state)
        throw std::bad_alloc();

    // Six channels that are not named are taken for 5.1, and any others count alike.
    constexpr std::uint32_t fivePointOne = 0x3f;
    const auto mask =
        info.metadata.speakers.mask.value_or (info.channels == std::popcount (fivePointOne) ? fivePointOne : 0);
    auto unassigned = mask;
    for (int channel = 0; channel < info.channels; ++channel, unassigned &= unassigned - 1)
        ebur128_set_channel (loudness->state.get(), channel, loudnessRoleOf (unassigned & (~unassigned + 1), mask));
}

LevelMeter::~LevelMeter() = default;

void LevelMeter::add (const float* const* planes, int frames)
{
    const auto share = frames / fileFrames;
    for (std::size_t channel = 0; channel < levels.size(); ++channel)
    {
        const Eigen::Map<const Eigen::ArrayXf> samples (planes[channel], frames);
        const auto mean = samples.mean();
        const double variance = (samples - mean).square().mean();
        largest = std::max (largest, samples.abs().maxCoeff());

        auto& level = levels[channel];
        level.mean += share * mean;
        level.meanSquared += share * mean * mean;
        level.variance += share * variance;
        level.loudestVariance = std::max (level.loudestVariance, variance);
    }
    if (! loudness)
        return;

    interleaved.resize (levels.size() * frames);
    interleave (planes, static_cast<int> (levels.size()), frames, interleaved.data());
    if (ebur128_add_frames_float (loudness->state.get(), interleaved.data(), frames) != EBUR128_SUCCESS)
        throw std::bad_alloc();
}

std::optional<double> LevelMeter::loudnessLufs() const
{
    auto lufs = 0.0;
    const auto isKnown = loudness && ebur128_loudness_global (loudness->state.get(), &lufs) == EBUR128_SUCCESS;
    return isKnown && std::isfinite (lufs) ? std::optional (lufs) : std::nullopt;
}

std::optional<double> LevelMeter::loudnessRangeLu() const
{
    constexpr double shortTermSeconds = 3.0;
    auto lu = 0.0;
    const auto isKnown = fileSeconds >= shortTermSeconds && loudnessLufs()
                         && ebur128_loudness_range (loudness->state.get(), &lu) == EBUR128_SUCCESS;
    return isKnown ? std::optional (lu) : std::nullopt;
}
} // namespace sincere
