#include "Engine/Chain.h"

#include "Engine/Overlapping.h"

namespace sincere
{
namespace
{
int widestChannelCount (const StreamFormat& format) noexcept
{
    return std::max ({ format.inputChannels, format.outputChannels, 2 });
}
} // namespace

Chain::Chain (const StreamFormat& streamFormat, const Settings& settings)
    : format (streamFormat), timing (settings, format.sampleRateHz), input (format.inputChannels, timing.tickSamples),
      output (widestChannelCount (format), timing.tickSamples),
      deviation (widestChannelCount (format), timing.tickSamples),
      alignedInput (format.outputChannels, timing.tickSamples), repairs (timing, format.inputChannels, format.pace),
      hum (timing, format, settings), bandStage (timing, format, settings),
      reductionMeters (format.inputChannels, ReductionMeter (timing)), mixer (timing, format.outputChannels),
      inputDelays (format.inputChannels, Ring<float> (timing.latencySamples())),
      timelineOffsets (timing.latencySamples() / timing.tickSamples + 2), solvedNoises (format.inputChannels),
      standIns (format.inputChannels, timing.tickSamples), noiseProfile (format.inputChannels),
      tickShift (std::countr_zero (static_cast<unsigned> (timing.tickSamples)))
{
    if (format.pace == Pace::realTime)
        errorBars.emplace (timing, format);
    if (timing.stages.denoise)
        denoiser.emplace (timing, format.inputChannels, format.pace);
    setSettings (settings);
}

void Chain::reset() noexcept
{
    for (auto& delay : inputDelays)
        delay.clear();
    repairs.reset();
    hum.reset();
    for (auto& meter : reductionMeters)
        meter.reset();
    if (denoiser)
        denoiser->reset();
    bandStage.reset();
    mixer.reset();
    output.clear();
    deviation.clear();
    alignedInput.clear();
    position = 0;
    errorBarsAreCurrent = false;
}

void Chain::setSettings (const Settings& settings) noexcept
{
    const BandPlan plan (settings, timing);
    model.settings = settings;
    if (! timing.stages.repair)
    {
        model.settings.keepPercent = 100.0;
        model.settings.hum = Hum::off;
    }
    model.band = plan.input;
    model.channelsLinked = settings.link == Link::on || (settings.link == Link::automatic && format.inputChannels == 2);
    bandStage.setSettings (settings, plan);
    mixer.setSettings (settings);
}

void Chain::setNoiseProfile (std::span<const NoiseSpectrum> spectra) noexcept
{
    if (spectra.size() == noiseProfile.size())
    {
        std::copy (spectra.begin(), spectra.end(), noiseProfile.begin());
    }
    else
    {
        auto& mean = noiseProfile.front() = {};
        for (const auto& spectrum : spectra)
            for (int point = 0; point < NoiseSpectrum::points; ++point)
                mean.powerPerHz[point] += spectrum.powerPerHz[point] / static_cast<float> (spectra.size());
        std::fill (noiseProfile.begin() + 1, noiseProfile.end(), mean);
    }

    model.noiseProfile = std::span (noiseProfile).first (spectra.empty() ? 0 : noiseProfile.size());
    ++model.noiseProfileRevision;
}

void Chain::finishEvents() noexcept
{
    if (listener != nullptr)
        repairs.finishEvents (*listener);
}

void Chain::processTick (std::int64_t timelinePosition, Wanted wanted)
{
    if (! hum.listen (input, model.settings))
        return;
    timelinePosition -= hum.holdSamples;

    timelineOffsets[position >> tickShift] = timelinePosition - position;
    if (wanted.deviation && ! errorBars)
        errorBars.emplace (timing, format);
    else if (wanted.deviation && ! errorBarsAreCurrent)
        errorBars->reset();
    errorBarsAreCurrent = wanted.deviation;
    mixer.advance (timing.tickSamples);

    repair (timelinePosition, wanted.deviation);
    if (hum.isActive())
        removeHum (wanted.deviation);
    denoise (wanted.deviation);

    const auto beforeBand = timing.repairSamples + timing.denoiseSamples;
    bandStage.process (
        output, { timelinePositionAfter (beforeBand), timelinePositionAfter (beforeBand + timing.bandSamples()) });
    if (wanted.deviation)
        errorBars->afterBand (output, bandStage, mixer.resultGain(), deviation);

    if (wanted.alignedInput || mixer.needsInput())
        readAlignedInput();
    mixer.mix (output, alignedInput);
    position += timing.tickSamples;
}

void Chain::repair (std::int64_t timelinePosition, bool wantsDeviation)
{
    repairs.process (input, timelinePosition, markedRanges, model, output);
    for (int channel = 0; channel < format.inputChannels; ++channel)
    {
        inputDelays[channel].write (position, input[channel]);
        solvedNoises[channel] = repairs.solvedNoise (channel);
        if (solvedNoises[channel].hasStandIn())
            repairs.readStandIn (channel, standIns[channel]);
        if (wantsDeviation)
            repairs.readVariance (channel, errorBars->repairVariance (channel));
        if (! protectedRanges[channel].empty())
            restoreProtected (channel, wantsDeviation);
    }

    const auto releasedOffset = timelinePositionAfter (timing.repairSamples) - (position - timing.repairSamples);
    if (listener != nullptr)
        repairs.reportEvents (releasedOffset, *listener);
}

void Chain::restoreProtected (int channel, bool wantsDeviation) noexcept
{
    const auto start = timelinePositionAfter (timing.repairSamples);
    const SampleRange tick { start, start + timing.tickSamples };
    for (const auto range : overlapping (protectedRanges[channel], tick))
        for (auto n = range.within (tick).start - start; n < range.within (tick).end - start; ++n)
        {
            output[channel][n] = standIns[channel][n] = inputDelays[channel][position - timing.repairSamples + n];
            if (wantsDeviation)
                errorBars->repairVariance (channel)[n] = 0.0f;
        }
}

void Chain::removeHum (bool wantsDeviation) noexcept
{
    for (int channel = 0; channel < format.inputChannels; ++channel)
    {
        const auto removed = hum.subtract (channel, output[channel]);
        if (removed.samples.empty())
            continue;

        if (const auto standIn = standIns[channel]; solvedNoises[channel].hasStandIn())
            std::transform (standIn.begin(), standIn.end(), removed.samples.begin(), standIn.begin(), std::minus());
        if (wantsDeviation)
            for (auto& variance : errorBars->repairVariance (channel))
                variance += removed.variance;
        if (isMetering (wantsDeviation))
            reductionMeters[channel].addHum (removed.samples, removed.frequencyHz);
    }
}

void Chain::denoise (bool wantsDeviation)
{
    const auto isMetered = model.settings.noise != NoiseSource::off && isMetering (wantsDeviation);
    const auto meteredChannels = isMetered ? format.inputChannels : 0;
    for (int channel = 0; channel < meteredChannels; ++channel)
        reductionMeters[channel].beforeDenoiser (output[channel]);
    if (denoiser)
        denoiser->process (output.first (format.inputChannels), { solvedNoises, standIns }, model, wantsDeviation);
    for (int channel = 0; channel < meteredChannels; ++channel)
        reductionMeters[channel].afterDenoiser (output[channel]);
    if (! wantsDeviation)
        return;

    for (int channel = 0; channel < format.inputChannels; ++channel)
        errorBars->beforeBand (channel, output[channel], denoiser ? denoiser->residualVariance (channel) : 0.0f,
                               model.band);
}

void Chain::readAlignedInput() noexcept
{
    const auto start = position - (timing.latencySamples() - timing.tickSamples);
    for (int channel = 0; channel < format.outputChannels; ++channel)
        inputDelays[std::min (channel, format.inputChannels - 1)].read (start, alignedInput[channel]);
}

std::int64_t Chain::timelinePositionAfter (int delaySamples) const noexcept
{
    const auto streamPosition = position - delaySamples;
    return streamPosition + timelineOffsets[std::max<std::int64_t> (streamPosition, 0) >> tickShift];
}
} // namespace sincere
