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

/// Noise can take I through zero. These stop the phase at 78 degrees, and the audio at what a station can send.
constexpr double leastCosine = 0.2, largestModulation = 1.5;

double stepTowards (double value, bool up, double step) noexcept
{
    return std::clamp (value + (up ? step : -step), 0.0, 1.0);
}
} // namespace

CquamDecoder::CquamDecoder (double sampleRate)
    : sampleRateHz (sampleRate),
      groupSamples (static_cast<int> (std::bit_floor (static_cast<unsigned> (sampleRateHz / 1000.0)))),
      groupSeconds (groupSamples / sampleRateHz), search (1.0 / groupSeconds)
{
}

void CquamDecoder::reset() noexcept
{
    state = {};
    search.reset();
}

float CquamDecoder::varianceGain() const noexcept
{
    return state.locked ? static_cast<float> (0.5 / (state.level.value * state.level.value)) : 0.0f;
}

void CquamDecoder::process (std::span<float> first, std::span<float> second) noexcept
{
    for (std::size_t done = 0; done < first.size();)
    {
        const auto count = std::min<std::size_t> (first.size() - done, groupSamples - state.group.samples);
        decode (first.subspan (done, count), second.subspan (done, count));
        done += count;
        if (state.group.samples == groupSamples)
            finishGroup();
    }
}

void CquamDecoder::decode (std::span<float> first, std::span<float> second) noexcept
{
    auto& group = state.group;
    const auto secondsIntoGroup = group.samples / sampleRateHz;
    Oscillator unwind (-state.offsetHz / sampleRateHz, -state.phaseCycles - state.offsetHz * secondsIntoGroup);
    Oscillator pilotWave (cquam::pilotHz / sampleRateHz, state.pilotCycles + cquam::pilotHz * secondsIntoGroup);
    const auto overLevel = state.level.value > 0.0 ? 1.0 / state.level.value : 0.0;
    const auto muteStep = 1.0 / (muteSeconds * sampleRateHz), blendStep = 1.0 / (blendSeconds * sampleRateHz);

    for (std::size_t n = 0; n < first.size(); ++n)
    {
        const std::complex<double> baseband (first[n], -second[n]);
        const auto z = multiply (baseband, unwind.next());
        const auto envelope = std::sqrt (z.real() * z.real() + z.imag() * z.imag());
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

        state.loudness = stepTowards (state.loudness, state.locked, muteStep);
        state.width = stepTowards (state.width, state.hasPilot, blendStep);
        first[n] = static_cast<float> (0.5 * state.loudness * (sum + state.width * difference));
        second[n] = static_cast<float> (0.5 * state.loudness * (sum - state.width * difference));
    }
    group.samples += static_cast<int> (first.size());
}

void CquamDecoder::finishGroup() noexcept
{
    state.phaseCycles = std::fmod (state.phaseCycles + state.offsetHz * groupSeconds, 1.0);
    state.pilotCycles = std::fmod (state.pilotCycles + cquam::pilotHz * groupSeconds, 1.0);

    if (state.locked)
    {
        track();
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
              .width = state.width };
    search.reset();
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
