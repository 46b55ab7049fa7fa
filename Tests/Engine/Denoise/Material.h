#pragma once

#include "Engine/Denoise/NoiseLearner.h"
#include "Engine/Fixtures.h"

namespace sincere::test
{
inline double dbOf (double amplitudeRatio)
{
    return 20.0 * std::log10 (amplitudeRatio);
}

inline Settings atNoiseLevel (double rms, Window window, Prior prior = Prior::adaptive)
{
    return { .noise = NoiseSource::level, .noiseLevelDb = dbOf (rms), .prior = prior, .window = window };
}

/// Four notes a second with five partials each, which overlap and never pause. Its RMS is 0.1.
inline Signal melody (double seconds, double sampleRateHz)
{
    const auto length = static_cast<int> (seconds * sampleRateHz), step = static_cast<int> (sampleRateHz / 4.0);
    Signal tune (length);
    for (int note = -1; note * step < length; ++note)
    {
        const auto pitchHz = 220.0 * std::exp2 ((note + 1) * 7 % 12 / 12.0);
        for (int n = std::max (0, -note * step); n < std::min (2 * step, length - note * step); ++n)
        {
            const auto turn = std::polar (0.6, twoPi * pitchHz * n / sampleRateHz);
            const auto partials = turn * (1.0 + turn * (1.0 + turn * (1.0 + turn * (1.0 + turn))));
            tune[note * step + n] += static_cast<float> (std::sin (twoPi * n / (4.0 * step)) * partials.imag());
        }
    }
    return scaled (tune, 0.1 / rmsOf (tune));
}

/// Noise that is 25 dB stronger at the bottom of the spectrum than at the top.
inline Signal darkNoise (int length, unsigned seed, double rms)
{
    auto noise = seededNoise (length, seed);
    for (int n = 1; n < length; ++n)
        noise[n] += 0.9f * noise[n - 1];
    return scaled (noise, rms / rmsOf (noise));
}

inline NoiseProfile profileOf (const Signal& noise, double sampleRateHz)
{
    NoiseLearner learner (sampleRateHz, 1);
    const auto* samples = noise.data();
    learner.push (&samples, static_cast<int> (noise.size()));
    return { learner.profile().front() };
}

inline RenderOptions withProfile (const NoiseProfile& profile, double sampleRateHz)
{
    return { .sampleRateHz = sampleRateHz,
             .beforeBlock = [profile] (Engine& engine, int done)
             {
                 if (done == 0)
                     engine.setNoiseProfile (profile);
             } };
}

/// How much closer to the clean signal denoising brings it.
inline double improvementDb (const Signal& clean, const Signal& noise, const Settings& settings,
                             const RenderOptions& options)
{
    const auto noisy = sumOf (clean, noise);
    return relativeErrorDb (noisy, clean) - relativeErrorDb (render ({ noisy }, settings, options).output[0], clean);
}
} // namespace sincere::test
