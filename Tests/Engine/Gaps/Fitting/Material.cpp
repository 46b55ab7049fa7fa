#include "Material.h"

#include "Files/Audio/AudioReader.h"
#include "Files/Audio/Resampler.h"

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>

namespace sincere::fitting
{
namespace
{
using Samples = std::vector<float>;
using Folders = std::vector<std::vector<std::string>>;
constexpr double turn = 2.0 * std::numbers::pi;
constexpr int takeSamples = 1 << 16;

template <typename List>
const auto& oneOf (const List& list, Dice& dice)
{
    return list[dice.generator() % list.size()];
}

float peakOf (const Samples& samples)
{
    return std::max ({ std::ranges::max (samples), -std::ranges::min (samples), 1e-9f });
}

void addAt (Samples& sum, double start, const Samples& part, double gain)
{
    for (auto n = static_cast<std::size_t> (start), k = std::size_t {}; n < sum.size() && k < part.size(); ++n, ++k)
        sum[n] += static_cast<float> (gain) * part[k];
}

/// Two poles, with the cutoff in cycles a sample.
void lowPass (Samples& samples, double cutoff, double quality)
{
    const auto gain = std::tan (turn / 2.0 * std::min (cutoff, 0.45));
    double low = 0.0, band = 0.0;
    for (auto& sample : samples)
    {
        const auto slope = (band + gain * (sample - low)) / (1.0 + gain * (gain + 1.0 / quality));
        sample = static_cast<float> (low + gain * slope);
        band = 2.0 * slope - band;
        low += 2.0 * gain * slope;
    }
}

Samples excerpt (const std::string& path, double rateHz, Dice& dice)
{
    AudioReader file (path);
    const auto& info = file.info();
    const auto playedHz = info.sampleRateHz * (dice.chance (0.6) ? 1.0 : dice.logBetween (0.8, 1.25));
    const auto frames = std::min (info.frames, static_cast<std::int64_t> (takeSamples * playedHz / rateHz));
    Samples first (frames + 4096), others (frames);
    std::vector<float*> channels (info.channels, others.data());
    channels[dice.generator() % channels.size()] = first.data();
    file.seek (dice.chance (0.2) ? 0 : static_cast<std::int64_t> (dice.generator() % (info.frames - frames + 1)));
    file.read (channels.data(), static_cast<int> (frames));
    if (playedHz == rateHz)
        return first;

    Samples played (takeSamples);
    const auto* input = first.data();
    auto* output = played.data();
    played.resize (Resampler (playedHz, rateHz, 1).convert (&input, std::ssize (first), &output, takeSamples).made + 1);
    return played;
}

/// Notes of a sawtooth, a pulse or a few sines, with raw or rounded steps. Narrow pulses play only alone: under other
/// sounds they are crackle.
Samples synthesiser (double rateHz, bool isAlone, Dice& dice)
{
    const auto rounding = dice.chance (0.3) ? 1e-9 : dice.between (1.0, 2.0);
    const auto width = dice.chance (0.3) ? 0.5 : dice.logBetween (isAlone ? 0.005 : 0.2, 0.5),
               offset = dice.chance (0.5) ? width : 0.5;
    const auto shape = dice.between (0.0, 1.0), rootHz = dice.logBetween (25.0, 250.0);
    const auto noteSamples = rateHz * dice.logBetween (0.08, 2.0), heldShare = std::min (dice.between (0.4, 1.5), 1.0);
    const auto rampSamples = rateHz * dice.logBetween (1e-6, 1e-2), decay = dice.logBetween (0.05, 20.0) / rateHz;
    const auto restartsPhase = dice.chance (0.5);

    Samples notes (takeSamples);
    double phase = dice.between (0.0, 1.0), step = 0.0, age = noteSamples;
    const auto sawtooth = [&] (double cycles)
    {
        const auto at = cycles - std::floor (cycles);
        const auto after = std::max (1.0 - at / (rounding * step), 0.0);
        const auto before = std::max (1.0 - (1.0 - at) / (rounding * step), 0.0);
        return 2.0 * at - 1.0 + after * after - before * before;
    };
    for (auto& sample : notes)
    {
        if (++age >= noteSamples)
        {
            age = 0.0;
            step = rootHz * dice.logBetween (1.0, 2.0) / rateHz;
            phase = restartsPhase ? 0.0 : phase;
        }
        phase += step;
        const auto wave = shape < 0.5 ? sawtooth (phase)
                          : shape < 0.85
                              ? sawtooth (phase) - sawtooth (phase + width) + 2.0 * (width - offset)
                              : std::sin (4.0 * turn * phase) + (shape - 0.85) * std::sin (11.0 * turn * phase);
        const auto ramp = std::clamp (std::min (age, heldShare * noteSamples - age) / rampSamples, 0.0, 1.0);
        sample = static_cast<float> (wave * ramp * std::exp (-decay * age));
    }
    if (dice.chance (0.6))
        lowPass (notes, dice.logBetween (300.0, 15000.0) / rateHz, dice.logBetween (0.4, 5.0));
    return notes;
}

/// Steady partials, as of an organ or a test signal.
Samples chord (double rateHz, Dice& dice)
{
    Samples sum (takeSamples);
    const auto highestHz = std::min (dice.logBetween (300.0, 10000.0), 0.4 * rateHz),
               hiss = dice.logBetween (1e-5, 3e-2);
    for (auto partials = static_cast<int> (dice.logBetween (1.0, 20.0)); partials > 0; --partials)
    {
        const auto step = std::polar (1.0, turn * dice.between (50.0, highestHz) / rateHz);
        auto phasor = std::polar (dice.between (0.2, 1.0), dice.between (0.0, turn));
        for (auto& sample : sum)
            sample += static_cast<float> ((phasor *= step).real());
    }
    for (auto& sample : sum)
        sample += static_cast<float> (hiss * dice.gaussian());
    return sum;
}

/// A falling sine, with a burst of noise for the beater.
Samples kickDrum (double rateHz, Dice& dice)
{
    const auto lowHz = dice.logBetween (35.0, 120.0), sweep = dice.logBetween (0.1, 20.0);
    const auto sweepSeconds = dice.logBetween (0.002, 0.05), seconds = dice.logBetween (0.03, 0.5);
    const auto beater = dice.chance (0.5) ? 0.0 : dice.logBetween (0.03, 1.0),
               beaterSeconds = dice.logBetween (3e-4, 1e-2);
    auto phase = dice.chance (0.6) ? 0.0 : dice.between (0.0, turn);
    Samples hit (takeSamples / 2);
    for (int n = 0; n < std::ssize (hit); ++n)
    {
        const auto time = n / rateHz, burst = time < 10.0 * beaterSeconds ? beater * dice.gaussian() : 0.0;
        hit[n] = static_cast<float> (std::sin (phase) * std::exp (-time / seconds)
                                     + burst * std::exp (-time / beaterSeconds));
        phase += turn * lowHz * (1.0 + sweep * std::exp (-time / sweepSeconds)) / rateHz;
    }
    return hit;
}

/// The hit on some beats of a grid. It rings on under the next, or is cut off by it.
Samples pattern (const Samples& hit, double rateHz, Dice& dice)
{
    Samples beats (takeSamples);
    const auto beatSamples = rateHz * dice.logBetween (0.1, 0.6), softest = dice.chance (0.5) ? 1.0 : 0.4;
    const auto chokes = dice.chance (0.3);
    for (auto start = dice.between (0.0, 4000.0); start < takeSamples;
         start += beatSamples * (dice.chance (0.7) ? 1 : 2))
    {
        if (chokes)
            std::fill (beats.begin() + static_cast<int> (start), beats.end(), 0.0f);
        addAt (beats, start, hit, dice.between (softest, 1.0));
    }
    return beats;
}

/// Opens at once, and closes when the level has stayed low.
void gate (Samples& samples, double rateHz, Dice& dice)
{
    const auto threshold = peakOf (samples) * dice.logBetween (0.02, 0.3);
    const auto holdSamples = rateHz * dice.logBetween (0.002, 0.05);
    const auto attack = dice.logBetween (0.02, 1.0), release = dice.logBetween (0.003, 0.5);
    double gain = 0.0, quietSamples = holdSamples;
    for (auto& sample : samples)
    {
        quietSamples = std::abs (sample) > threshold ? 0.0 : quietSamples + 1.0;
        gain += quietSamples < holdSamples ? attack * (1.0 - gain) : -release * gain;
        sample *= static_cast<float> (gain);
    }
}

Samples voice (const Folders& folders, double rateHz, bool isAlone, Dice& dice)
{
    if (dice.chance (0.2))
        return synthesiser (rateHz, isAlone, dice);
    if (dice.chance (0.1))
        return chord (rateHz, dice);
    auto samples =
        dice.chance (0.07) ? kickDrum (rateHz, dice) : excerpt (oneOf (oneOf (folders, dice), dice), rateHz, dice);
    if (dice.chance (0.08))
        gate (samples, rateHz, dice);
    return samples.size() < 0.7 * takeSamples ? pattern (samples, rateHz, dice) : samples;
}

/// An impulse or a burst of noise, or a pop that dies away or rings; some are rounded by a filter, and some leave
/// the slow tail that a record player gives them.
Samples click (double rateHz, Dice& dice)
{
    const auto milliseconds = dice.chance (0.5) ? dice.between (0.0, 1.2) : dice.logBetween (0.01, 2.2);
    const auto length = 1 + static_cast<int> (milliseconds * rateHz / 1000.0);
    const auto isNoise = dice.chance (0.55);
    const auto cycles = dice.chance (0.5) ? 0.0 : dice.between (0.5, 4.0),
               decay = dice.between (isNoise ? 0.0 : 3.0, 6.0);
    Samples samples (length + 64);
    for (int n = 0; n < length; ++n)
        samples[n] = static_cast<float> ((isNoise ? dice.gaussian() : std::cos (turn * cycles * n / length))
                                         * std::exp (-decay * n / length));
    if (dice.chance (0.2))
    {
        const auto tailSamples = rateHz * dice.logBetween (3e-4, 1.5e-3);
        const auto height = peakOf (samples) * dice.between (-0.2, 0.2);
        samples.resize (samples.size() + static_cast<std::size_t> (6.0 * tailSamples));
        for (int n = 0; n < std::ssize (samples); ++n)
            samples[n] += static_cast<float> (height * std::exp (-n / tailSamples));
    }
    for (int poles = 0; poles < 6 && dice.chance (0.45); poles += 2)
        lowPass (samples, dice.logBetween (0.03, 0.4), dice.between (0.5, 1.2));
    return samples;
}

/// From a rare pop to dense crackle, or one tick over and over.
void addClicks (Take& take, Dice& dice)
{
    const auto spacing = take.sampleRateHz / dice.logBetween (1.5, dice.chance (0.4) ? 600.0 : 10.0);
    const auto loudest = peakOf (take.clean) * dice.logBetween (0.05, 12.0);
    const auto range = spacing < 1000.0 ? dice.logBetween (1.0, 100.0) : 5.0;
    const auto isRegular = dice.chance (0.08);
    Samples shape;
    double gain = 0.0;
    for (auto start = dice.between (1000.0, 1000.0 + spacing); start < static_cast<double> (take.input.size());
         start += isRegular ? spacing : -spacing * std::log (dice.between (1e-9, 1.0)))
    {
        if (shape.empty() || ! isRegular)
        {
            shape = click (take.sampleRateHz, dice);
            gain = (dice.chance (0.5) ? loudest : -loudest) * dice.logBetween (1.0 / range, 1.0) / peakOf (shape);
        }

        // In digital silence there is no telling a click from a sound that is meant.
        if (take.clean[static_cast<std::size_t> (start)] != 0.0f)
            addAt (take.input, start, shape, gain);
    }

    const auto fullScale = peakOf (take.clean) * static_cast<float> (dice.logBetween (1.0, 6.0));
    for (auto& sample : take.input)
        sample = std::clamp (sample, -fullScale, fullScale);
}
} // namespace

Take makeTake (const Folders& folders, Dice& dice)
{
    constexpr std::array ratesHz { 8000.0,  16000.0, 22050.0, 32000.0, 44100.0, 44100.0, 44100.0, 44100.0,
                                   44100.0, 44100.0, 48000.0, 48000.0, 48000.0, 48000.0, 96000.0, 192000.0 };
    Take take { oneOf (ratesHz, dice) };
    const auto voices = dice.chance (0.7) ? 1 : dice.chance (0.7) ? 2 : 3;
    take.clean = voice (folders, take.sampleRateHz, voices == 1, dice);
    for (int index = 1; index < voices; ++index)
    {
        const auto other = voice (folders, take.sampleRateHz, false, dice);
        addAt (take.clean, 0.0, other, peakOf (take.clean) / peakOf (other) * dice.logBetween (0.1, 2.0));
    }

    const auto gain = static_cast<float> (dice.logBetween (0.1, 1.0)) / peakOf (take.clean);
    const auto hiss = dice.chance (0.7) ? 0.0 : dice.logBetween (1e-5, 2e-3);
    const auto steps = dice.chance (0.5) ? 0x1p15f : 0x1p23f;
    for (auto& sample : take.clean)
        sample = std::round (steps * (gain * sample + static_cast<float> (hiss > 0.0 ? hiss * dice.gaussian() : 0.0)))
                 / steps;

    take.input = take.clean;
    if (dice.chance (0.5))
        addClicks (take, dice);
    return take;
}
} // namespace sincere::fitting
