#include "Engine/Denoise/Denoiser.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
/// The mean of the bins between two frequencies, given as bin numbers, or a value between the two nearest.
float levelBetween (std::span<const float> levels, float fromBin, float toBin) noexcept
{
    const auto last = static_cast<float> (levels.size() - 1);
    fromBin = std::clamp (fromBin, 0.0f, last);
    toBin = std::clamp (toBin, fromBin, last);
    if (toBin - fromBin < 2.0f)
    {
        const auto middle = 0.5f * (fromBin + toBin), below = std::min (std::floor (middle), last - 1.0f);
        const auto bin = static_cast<std::size_t> (below);
        return std::lerp (levels[bin], levels[bin + 1], middle - below);
    }

    const auto bins = levels.subspan (std::lround (fromBin), static_cast<std::size_t> (toBin - fromBin));
    return std::reduce (bins.begin(), bins.end()) / static_cast<float> (bins.size());
}
} // namespace

Denoiser::Denoiser (const Timing& streamTiming, int channels, Pace pace)
    : timing (streamTiming), tracker (timing, channels), link (timing), dryShares (channels)
{
    // The tracker's frames are the longest but for the first pass's.
    const auto history = std::max ({ timing.denoiseSamples + 2 * timing.tickSamples,
                                     denoisingShapes (timing).front().size, 3 * tracker.frameSamples() / 2 });
    inputs.assign (channels, Ring<float> (history));
    passInputs = inputs;
    solvedNoises.assign (channels, Ring<SolvedNoise> (history / timing.tickSamples + 1));
    if (pace == Pace::realTime)
        for (const auto forVoice : { false, true })
            equip (forVoice);
}

void Denoiser::equip (bool forVoice)
{
    const auto channels = static_cast<int> (inputs.size());
    if (forVoice && ! voicePass)
        voicePass.emplace (timing, channels);
    if (forVoice || ! passes.empty())
        return;

    const auto shapes = denoisingShapes (timing);
    passes.reserve (shapes.size());
    for (std::size_t index = 0; index < shapes.size(); ++index)
        passes.emplace_back (timing, shapes[index], channels, fittedRegressions (timing.window)[index],
                             index > 0 ? &passes.back() : nullptr, index + 1 == shapes.size());
}

void Denoiser::reset() noexcept
{
    for (auto& input : inputs)
        input.clear();
    position = 0;
    isRunning = isTracking = false;
}

void Denoiser::wantFrom (std::int64_t start) noexcept
{
    constexpr double passesSettleMs = 1000.0;
    passesStart = start - timing.samplesIn (passesSettleMs);
}

void Denoiser::process (std::span<float* const> ticks, Solved solved, const Model& model, bool wantsVariance)
{
    const auto tick = static_cast<std::size_t> (timing.tickSamples);
    const auto channels = static_cast<int> (ticks.size());
    followSwitch (model);
    for (int channel = 0; channel < channels; ++channel)
        inputs[channel].write (position, { ticks[channel], tick });
    position += timing.tickSamples;

    if (! isRunning)
    {
        for (int channel = 0; channel < channels; ++channel)
            inputs[channel].read (position - timing.tickSamples - timing.denoiseSamples, { ticks[channel], tick });
        return;
    }

    for (int channel = 0; channel < channels; ++channel)
    {
        const auto start = position - timing.tickSamples;
        const auto noise = solvedNoises[channel][start / timing.tickSamples] = solved.noises[channel];
        passInputs[channel].write (start,
                                   noise.hasStandIn() ? solved.standIns[channel] : std::span (ticks[channel], tick));
        if (isTracking)
            tracker.advance (channel, inputs[channel], position);
    }
    if (position < passesStart && ! isVoice)
        return;

    const auto isLinked = followLink (solved, model);
    if (isVoice)
        voicePass->advance ({ inputs, model, wantsVariance, isLinked }, position);
    else
        for (auto& pass : passes)
            pass.advance ({ passInputs, model, tracker, wantsVariance, solvedNoises, isLinked }, position);
    for (int channel = 0; channel < channels; ++channel)
        putOut (channel, { ticks[channel], tick });
}

void Denoiser::followSwitch (const Model& model)
{
    const auto source = model.settings.noise;
    if (! isRunning)
        isVoice = source == NoiseSource::voice;

    // Between `voice` and the other sources, it fades out and starts afresh.
    const auto isWanted = source != NoiseSource::off && (source != NoiseSource::learnt || ! model.noiseProfile.empty())
                          && isVoice == (source == NoiseSource::voice);
    if (isWanted && ! isRunning)
    {
        equip (isVoice);
        for (auto& pass : passes)
            pass.reset();
        if (voicePass)
            voicePass->reset();
        link.reset();
        for (auto& noises : solvedNoises)
            noises.clear();
        std::copy (inputs.begin(), inputs.end(), passInputs.begin());
        engagedSamples = position == 0 ? timing.fadeSamples : -2 * timing.denoiseSamples;
        std::fill (dryShares.begin(), dryShares.end(), position == 0 ? 0.0f : 1.0f);
    }

    // It stops one tick after the fade, whose last step still has to be put out.
    isRunning = isWanted || (isRunning && engagedSamples > 0);
    engagedSamples = std::min (engagedSamples + (isWanted ? 1 : -1) * timing.tickSamples, timing.fadeSamples);
    if (! isRunning)
        engagedSamples = 0;

    if (source == NoiseSource::automatic && ! isTracking)
        tracker.reset();
    isTracking = source == NoiseSource::automatic;
}

bool Denoiser::followLink (Solved solved, const Model& model) noexcept
{
    if (! model.channelsLinked || model.settings.link != Link::automatic || inputs.size() != 2)
        return model.channelsLinked;

    const auto noiseOf = [&] (int channel) {
        return FramePowers::Noise { noiseLevels (channel), solved.noises[channel].standInGain };
    };
    link.advance (std::span (passInputs).first<2>(), { noiseOf (0), noiseOf (1) }, position);
    return link.isLinked();
}

std::span<const float> Denoiser::noiseLevels (int channel) const noexcept
{
    return isVoice ? voicePass->noiseLevels (channel) : passes.front().noiseLevels (channel);
}

SolvedNoise Denoiser::solvedNoiseOfOutput (int channel) const noexcept
{
    return solvedNoises[channel][(position - timing.denoiseSamples) / timing.tickSamples - 1];
}

void Denoiser::putOut (int channel, std::span<float> tick) noexcept
{
    const auto start = position - timing.tickSamples - timing.denoiseSamples;
    (isVoice ? voicePass->estimate (channel) : passes.back().estimate (channel)).read (start, tick);

    const auto x = static_cast<float> (std::max (0, engagedSamples)) / static_cast<float> (timing.fadeSamples);
    const auto to = 1.0f - x * x * (3.0f - 2.0f * x) * (1.0f - solvedNoiseOfOutput (channel).finalShare);
    const auto from = std::exchange (dryShares[channel], to);
    if (from == 0.0f && to == 0.0f)
        return;

    for (int n = 0; n < timing.tickSamples; ++n)
    {
        const auto share = from + (to - from) * static_cast<float> (n + 1) / static_cast<float> (timing.tickSamples);
        tick[n] = (1.0f - share) * tick[n] + share * inputs[channel][start + n];
    }
}

float Denoiser::residualVariance (int channel) const noexcept
{
    if (! isRunning || solvedNoiseOfOutput (channel).isRemoved)
        return 0.0f;
    const auto middle = position - timing.denoiseSamples - timing.tickSamples / 2;
    return isVoice ? voicePass->varianceAt (channel, middle) : passes.back().varianceAt (channel, middle);
}

bool Denoiser::describe (std::span<const float> frequenciesHz, std::span<float> signal,
                         std::span<float> noise) const noexcept
{
    if (! isRunning || engagedSamples <= 0)
        return false;

    const auto signalLevels = isVoice ? voicePass->signalLevels() : passes.front().signalLevels();
    const auto binsPerHz =
        static_cast<float> (2.0 * static_cast<double> (signalLevels.size() - 1) / timing.sampleRateHz);
    for (std::size_t point = 0; point < frequenciesHz.size(); ++point)
    {
        const auto below = frequenciesHz[point > 0 ? point - 1 : 0];
        const auto above = frequenciesHz[std::min (point + 1, frequenciesHz.size() - 1)];
        const auto centre = frequenciesHz[point] * binsPerHz, reach = 0.25f * (above - below) * binsPerHz;
        signal[point] = levelBetween (signalLevels, centre - reach, centre + reach);
        noise[point] = levelBetween (noiseLevels (0), centre - reach, centre + reach);
    }
    return true;
}
} // namespace sincere
