#pragma once

#include "Engine/Radio/Carrier.h"
#include "Engine/Radio/CquamDecoder.h"
#include "Engine/Radio/CquamEncoder.h"
#include "Engine/Radio/EmphasisFilter.h"

namespace sincere
{
/// How the radio modes are wired. Changing any of it changes what the signals mean, so it cannot be crossfaded.
struct RadioRoute
{
    // clang-format off
    enum class Direction { none, receive, send };
    // clang-format on

    static RadioRoute of (const Settings&) noexcept;

    Direction direction = Direction::none;
    Scheme scheme = Scheme::qam;
    bool iq = false, swapIq = false;

    bool operator== (const RadioRoute&) const = default;
};

/// The mixers on either side of the band filter, which then need only be a low-pass on two real signals.
/// Mixing down and low-passing is the same operator as the analytic band posterior followed by the mix-down.
class Modem
{
public:
    struct Tick
    {
        std::span<float> first, second;
        std::int64_t timelinePosition;
    };

    explicit Modem (const Timing&);
    void reset() noexcept;

    void beforeFilter (Tick, RadioRoute, Carrier::Tuning) noexcept;
    void afterFilter (Tick, RadioRoute, Carrier::Tuning, Emphasis) noexcept;

    /// Of the `cquam` receiver, for audio up to this frequency.
    float varianceGain (double highestHz) const noexcept;
    RadioStatus status() const noexcept;

private:
    double sampleRateHz;
    Carrier carrier;
    CquamEncoder encoder;
    CquamDecoder decoder;
    EmphasisFilter preEmphasis, deEmphasis;
};
} // namespace sincere
