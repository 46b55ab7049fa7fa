#pragma once

#include "Engine/Radio/CarrierSearch.h"
#include "Engine/Radio/DcSpike.h"
#include "Engine/Radio/RadioStatus.h"

namespace sincere
{
/// Broadcast AM stereo from baseband, with no latency. It is silent until it locks, and mono without a pilot.
class CquamDecoder
{
public:
    /// Where the mixer has put the 0 Hz of an I/Q capture, and its phase at the first sample.
    struct CaptureCentre
    {
        bool exists = false;
        double frequencyHz = 0.0, phaseCycles = 0.0;
    };

    explicit CquamDecoder (double sampleRate);
    void reset() noexcept;

    /// In place: I and minus Q come in, as the qam mixer leaves them, and left and right go out.
    void process (std::span<float> first, std::span<float> second, CaptureCentre) noexcept;

    RadioStatus status() const noexcept
    {
        return { isHeard(), isHeard() ? state.offsetHz : 0.0, isHeard() && state.hasPilot };
    }

    /// From the variance of I or Q to that of left or right.
    float varianceGain() const noexcept;

private:
    /// Two equal one-pole low-passes in a row.
    template <typename Value>
    struct Smoother
    {
        Value halfway {}, value {};

        void push (Value input, double rate) noexcept
        {
            halfway += rate * (input - halfway);
            value += rate * (halfway - value);
        }
    };

    /// Sums over the group of samples since the loops last ran.
    struct Group
    {
        std::complex<double> baseband, pilot;
        double envelope = 0.0, inPhase = 0.0, difference = 0.0;
        DcSpike::Sums spike;

        /// Of the signal without its carrier: its square, which noise leaves at zero and sidebands do not, and power.
        std::complex<double> sidebandSquare;
        double sidebandPower = 0.0;
        int samples = 0;
    };

    struct State
    {
        bool locked = false, hasPilot = false;
        double phaseCycles = 0.0, offsetHz = 0.0, driftHzPerSecond = 0.0, phaseError = 0.0, coherence = 0.0;
        double pilotCycles = 0.0;
        Smoother<double> level;
        Smoother<std::complex<double>> pilot;
        double loudness = 0.0, width = 0.0;

        /// The level at which the carrier last showed itself to be a station's, and the evidence for that.
        double stationLevel = 0.0, phaseErrorPower = 0.0;
        std::complex<double> carrier, impropriety;
        Group group;
    };

    void decode (std::span<float> first, std::span<float> second, CaptureCentre) noexcept;
    void finishGroup (CaptureCentre) noexcept;
    void lockTo (const CarrierSearch::Find&) noexcept;
    void track() noexcept;
    bool findsModulation() noexcept;
    bool isHeard() const noexcept;

    double sampleRateHz;
    int groupSamples;
    double groupSeconds;
    CarrierSearch search;
    DcSpike spike;
    State state;
};
} // namespace sincere
