#include "Engine/Radio/CquamDecoder.h"

#include "Engine/Dsp/Oscillator.h"
#include "Engine/Radio/Cquam.h"

namespace sincere
{
namespace
{
/// The phase loop has three poles here, so that it follows a steady drift with no error, yet stays well below the
/// pilot.
constexpr double loopRadiansPerSecond = 8.0;
constexpr double phaseErrorSeconds = 0.01, levelSeconds = 0.08, pilotSeconds = 0.12, coherenceSeconds = 0.05;
constexpr double muteSeconds = 0.05, blendSeconds = 0.1;

constexpr double leastCoherenceToStayLocked = 0.3, furthestOffsetHz = 400.0;
constexpr double pilotOnDepth = 0.45 * cquam::pilotDepth, pilotOffDepth = 0.25 * cquam::pilotDepth;

/// A carrier this near a capture's centre may be only the receiver's DC offset, and is heard once it shows modulation.
/// It must show it again after falling to `leastLevelShare`, for the station may have left the offset behind.
constexpr double nearCentreHz = 2.0, leastLevelShare = 0.3;

/// Noise has an impropriety of 0, or 0.1 where I and Q differ by 1 dB, and mono AM has 1.
constexpr double leastImpropriety = 0.3, evidenceSeconds = 0.12, carrierSeconds = 0.001, faintestSideband = 1e-3;

/// Noise gives the pilot a sixth of the power that it gives the phase error, so this is 15 dB above it.
constexpr double leastPilotOverPhaseError = 5.0;

double stepTowards (double value, bool up, double step) noexcept
{
    return std::clamp (value + (up ? step : -step), 0.0, 1.0);
}
} // namespace

CquamDecoder::CquamDecoder (double sampleRate)
    : sampleRateHz (sampleRate),
      groupSamples (static_cast<int> (std::bit_floor (static_cast<unsigned> (sampleRateHz / 1000.0)))),
      groupSeconds (groupSamples / sampleRateHz), search (1.0 / groupSeconds), spike (groupSamples, sampleRateHz)
{
}

void CquamDecoder::reset() noexcept
{
    state = {};
    spike.reset();
    search.reset();
}

float CquamDecoder::varianceGain() const noexcept
{
    return isHeard() ? static_cast<float> (0.5 / (state.level.value * state.level.value)) : 0.0f;
}

bool CquamDecoder::isHeard() const noexcept
{
    return state.locked && state.stationLevel > 0.0 && state.level.value > leastLevelShare * state.stationLevel;
}

void CquamDecoder::process (std::span<float> first, std::span<float> second, CaptureCentre centre) noexcept
{
    for (std::size_t done = 0; done < first.size();)
    {
        const auto count = std::min<std::size_t> (first.size() - done, groupSamples - state.group.samples);
        decode (first.subspan (done, count), second.subspan (done, count), centre);
        centre.phaseCycles += centre.frequencyHz * static_cast<double> (count) / sampleRateHz;
        done += count;
        if (state.group.samples == groupSamples)
            finishGroup (centre);
    }
}

void CquamDecoder::decode (std::span<float> first, std::span<float> second, CaptureCentre centre) noexcept
{
    using cquam::largestModulation, cquam::leastCosine;
    auto& group = state.group;
    const auto secondsIntoGroup = group.samples / sampleRateHz;
    Oscillator unwind (-state.offsetHz / sampleRateHz, -state.phaseCycles - state.offsetHz * secondsIntoGroup);
    Oscillator pilotWave (cquam::pilotHz / sampleRateHz, state.pilotCycles + cquam::pilotHz * secondsIntoGroup);
    Oscillator centreWave (centre.frequencyHz / sampleRateHz, centre.phaseCycles);
    const auto dcOffset = spike.offset();
    const auto heard = isHeard();
    const auto carrierRate = 1.0 / (carrierSeconds * sampleRateHz);
    const auto overLevel = state.level.value > 0.0 ? 1.0 / state.level.value : 0.0;
    const auto muteStep = 1.0 / (muteSeconds * sampleRateHz), blendStep = 1.0 / (blendSeconds * sampleRateHz);

    for (std::size_t n = 0; n < first.size(); ++n)
    {
        const std::complex<double> received (first[n], -second[n]);
        const auto centrePhasor = centreWave.next(), unwinding = unwind.next();
        const auto baseband = received - multiply (dcOffset, centrePhasor);
        const auto z = multiply (baseband, unwinding);
        const auto envelope = std::sqrt (z.real() * z.real() + z.imag() * z.imag());

        // Noise can take I through zero.
        const auto tangent = z.imag() / std::max (z.real(), leastCosine * envelope + 1e-30);

        const auto sum = std::min (envelope * overLevel - 1.0, largestModulation);
        const auto withPilot = std::clamp (envelope * overLevel * tangent, -largestModulation, largestModulation);
        const auto pilotPhasor = pilotWave.next();
        const auto difference = withPilot - multiply (state.pilot.value, pilotPhasor).real();

        group.baseband += baseband;
        group.envelope += envelope;
        group.inPhase += z.real();
        group.difference += difference;
        group.pilot += 2.0 * withPilot * std::conj (pilotPhasor);
        group.spike.centre += multiply (received, std::conj (centrePhasor));
        group.spike.mirror += multiply (z, multiply (centrePhasor, unwinding));

        const auto sidebands = z - state.carrier;
        state.carrier += carrierRate * sidebands;
        group.sidebandSquare += multiply (sidebands, sidebands);
        group.sidebandPower += sidebands.real() * sidebands.real() + sidebands.imag() * sidebands.imag();

        state.loudness = stepTowards (state.loudness, heard, muteStep);
        state.width = stepTowards (state.width, state.hasPilot, blendStep);
        first[n] = static_cast<float> (0.5 * state.loudness * (sum + state.width * difference));
        second[n] = static_cast<float> (0.5 * state.loudness * (sum - state.width * difference));
    }
    group.samples += static_cast<int> (first.size());
}

void CquamDecoder::finishGroup (CaptureCentre centre) noexcept
{
    state.phaseCycles = std::fmod (state.phaseCycles + state.offsetHz * groupSeconds, 1.0);
    state.pilotCycles = std::fmod (state.pilotCycles + cquam::pilotHz * groupSeconds, 1.0);

    // Until it is found, the carrier may be anywhere that the loop can reach.
    const auto clearanceHz = state.locked ? std::abs (state.offsetHz - centre.frequencyHz)
                                          : std::max (std::abs (centre.frequencyHz) - furthestOffsetHz, 0.0);
    if (centre.exists)
        spike.push (state.group.spike, clearanceHz, state.offsetHz > centre.frequencyHz);

    if (state.locked)
    {
        track();
        if (findsModulation() || ! centre.exists || clearanceHz > nearCentreHz)
            state.stationLevel = state.level.value;
    }
    else
    {
        search.push (std::complex<float> (state.group.baseband / static_cast<double> (groupSamples)),
                     static_cast<float> (state.group.envelope / groupSamples));
        if (const auto found = search.find())
            lockTo (*found);
    }
    state.group = {};
}

void CquamDecoder::lockTo (const CarrierSearch::Find& found) noexcept
{
    // The search's phase is that of the middle of the group that has just ended.
    state = { .locked = true,
              .phaseCycles = found.phaseCycles + found.offsetHz * (groupSamples + 1) / (2.0 * sampleRateHz),
              .offsetHz = found.offsetHz,
              .coherence = 1.0,
              .level = { found.level, found.level },
              .loudness = state.loudness,
              .width = state.width,
              .carrier = found.level };
    spike.restart();
    search.reset();
}

/// Stereo with as much D as S is as circular as noise, but then it has a pilot.
bool CquamDecoder::findsModulation() noexcept
{
    const auto& group = state.group;
    const auto rate = groupSeconds / evidenceSeconds, faintest = faintestSideband * state.level.value;
    const auto power = group.sidebandPower + groupSamples * faintest * faintest;
    state.impropriety += rate * (group.sidebandSquare / power - state.impropriety);

    const auto errorRadians = 2.0 * std::numbers::pi * state.phaseError;
    state.phaseErrorPower += rate * (errorRadians * errorRadians - state.phaseErrorPower);
    return std::norm (state.impropriety) > leastImpropriety * leastImpropriety
           || (state.hasPilot && std::norm (state.pilot.value) > leastPilotOverPhaseError * state.phaseErrorPower);
}

void CquamDecoder::track() noexcept
{
    const auto& group = state.group;
    state.level.push (std::max (group.envelope / groupSamples, 1e-12), groupSeconds / levelSeconds);
    state.pilot.push (group.pilot / static_cast<double> (groupSamples), groupSeconds / pilotSeconds);
    state.coherence += (group.inPhase / (group.envelope + 1e-30) - state.coherence) * groupSeconds / coherenceSeconds;

    // The mean of the decoded D is the phase error in radians. The mean phase would be biased by one-sided programme.
    const auto errorCycles = group.difference / groupSamples / (2.0 * std::numbers::pi);
    state.phaseError += (errorCycles - state.phaseError) * groupSeconds / phaseErrorSeconds;

    constexpr auto w = loopRadiansPerSecond;
    state.driftHzPerSecond += w * w * w * state.phaseError * groupSeconds;
    state.offsetHz += (3.0 * w * w * state.phaseError + state.driftHzPerSecond) * groupSeconds;
    state.phaseCycles += 3.0 * w * state.phaseError * groupSeconds;

    state.locked = state.coherence > leastCoherenceToStayLocked && std::abs (state.offsetHz) < furthestOffsetHz;
    state.hasPilot = state.locked && std::abs (state.pilot.value) > (state.hasPilot ? pilotOffDepth : pilotOnDepth);
}
} // namespace sincere
