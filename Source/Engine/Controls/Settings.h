#pragma once

namespace sincere
{
// Each enumeration is in the order of its choices in Controls.cpp.
// clang-format off
enum class Mode { filter, reconstruct, demodulate, modulate };
enum class Edges { linear, minimum };
enum class NoiseSource { off, automatic, learnt, level, voice };
enum class Hum { off, automatic, mains50, mains60 };
enum class Prior { adaptive, flat, smooth };
enum class Link { automatic, on, off };
enum class Window { live, mix, master, whole };
enum class Latency { fixed, lowest };
enum class Scheme { qam, cquam };
enum class Emphasis { nrsc, none };
enum class Listen { output, removed };
// clang-format on

/// The top of the bandwidth's range, which covers every frequency at any carrier and sample rate.
inline constexpr double fullBandwidthHz = 384000.0;

/// The top of the clip level's range, which stands for finding the rails blind.
inline constexpr double automaticClipLevelDb = 12.0;

/// The value of every control. With these defaults the output equals the input.
struct Settings
{
    Mode mode = Mode::filter;
    double carrierHz = 0.0;
    double carrierFineHz = 0.0;
    double bandwidthHz = fullBandwidthHz;
    Edges edges = Edges::linear;

    NoiseSource noise = NoiseSource::off;
    double noiseLevelDb = -60.0;
    double maxReductionDb = 24.0;
    Hum hum = Hum::off;
    Prior prior = Prior::adaptive;
    Link link = Link::automatic;
    Window window = Window::mix;
    Latency latency = Latency::fixed;

    bool repairClips = false;
    bool repairDropouts = false;
    bool repairClicks = false;
    double sensitivity = 50.0;
    double clipLevelDb = automaticClipLevelDb;
    double keepPercent = 100.0;

    Scheme scheme = Scheme::qam;
    Emphasis emphasis = Emphasis::nrsc;
    double phaseDegrees = 0.0;
    bool iq = false;
    bool swapIq = false;
    double tuneHz = 0.0;

    Listen listen = Listen::output;
    double mixPercent = 100.0;
    double gainDb = 0.0;
    bool bypass = false;

    bool isRadio() const noexcept { return mode == Mode::demodulate || mode == Mode::modulate; }
    bool findsDamage() const noexcept { return repairClips || repairDropouts || repairClicks; }
    bool hasClipLevel() const noexcept { return clipLevelDb < automaticClipLevelDb; }

    bool operator== (const Settings&) const = default;
};
} // namespace sincere
