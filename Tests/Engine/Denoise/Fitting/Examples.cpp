#include "Examples.h"

#include "Engine/Denoise/DenoisingPass.h"

namespace sincere::fitting
{
namespace
{
constexpr double examplesPerLesson = 6000.0;

/// The share of the noise's power that the default max-reduction leaves.
constexpr float leftByDefault = 0.004f;

/// A whole lesson, with silence before and after.
Ring<float> wholeStream (std::span<const float> samples)
{
    Ring<float> stream (static_cast<int> (samples.size()) + (1 << 16));
    stream.write (0, samples);
    return stream;
}

Ring<float> pilotFor (const Ring<float>& noisy, std::int64_t length, const Timing& timing, const Model& model,
                      std::span<const PriorRegression> earlier)
{
    const auto shapes = denoisingShapes (timing);
    const NoiseTracker unusedTracker (timing, 1);
    std::vector<DenoisingPass> passes;
    passes.reserve (earlier.size());
    for (std::size_t index = 0; index < earlier.size(); ++index)
        passes.emplace_back (timing, shapes[index], 1, earlier[index], index > 0 ? &passes.back() : nullptr, false);

    Ring<float> pilot (noisy.capacity());
    for (std::int64_t end = timing.tickSamples; ! passes.empty() && end < length + timing.denoiseSamples;
         end += timing.tickSamples)
    {
        for (auto& pass : passes)
            pass.advance ({ { &noisy, 1 }, model, unusedTracker }, end);
        const auto finished = end - passes.back().latencySamples();
        for (auto position = finished - timing.tickSamples; position < finished; ++position)
            pilot[position] = passes.back().estimate (0)[position];
    }
    return pilot;
}

/// Bins with signal, or with a peak of noise that could be taken for it, are where a prior can go wrong.
float interestOf (float noisy, float pilot, float clean)
{
    return std::min (noisy + 5.0f * pilot + 0.3f, 10.0f) * (0.15f + clean / (1.0f + clean));
}

void addExamples (const Lesson& lesson, Window window, std::span<const PriorRegression> earlier, Random& random,
                  std::vector<Example>& examples)
{
    const Timing timing (window, lesson.sampleRateHz);
    const Model model { .settings = { .noise = NoiseSource::learnt }, .noiseProfile = { &lesson.profile, 1 } };
    const auto shape = denoisingShapes (timing)[earlier.size()];
    const auto length = std::ssize (lesson.noisy);
    const auto noisyStream = wholeStream (lesson.noisy), cleanStream = wholeStream (lesson.clean);
    const auto pilotStream = pilotFor (noisyStream, length, timing, model, earlier);

    Framing framing (shape);
    FramePowers powers (shape.bins());
    const auto width = powers.noisy.size();
    Framing::Spectrum noisy (width), pilot (width), clean (width);
    Buffer<float> paddedNoise (width);
    const auto noise = std::span (paddedNoise).first (shape.bins());
    statedNoiseLevels (model, 0, lesson.sampleRateHz, noise);
    framing.addLeakage (noise, noisy);

    double idealError = 0.0, totalInterest = 0.0;
    for (std::int64_t end = shape.hop; end <= length; end += shape.hop)
    {
        framing.analyse (cleanStream, end, clean);
        for (int bin = 0; bin < shape.bins(); ++bin)
        {
            const auto ratio = std::norm (clean[bin]) / noise[bin];
            idealError += noise[bin] * (ratio / (1.0f + ratio) + leftByDefault);
            totalInterest += noise[bin] * interestOf (ratio + 1.0f, ratio, ratio);
        }
    }

    // Systematic sampling, with a chance in proportion to the bin's interest.
    Evidence evidence (shape.bins(), ! earlier.empty());
    Evidence::Memory memory (shape.bins());
    auto untilNext = between (random, 0.0, 1.0);
    for (std::int64_t end = shape.hop; end <= length; end += shape.hop)
    {
        framing.analyse (noisyStream, end, noisy);
        framing.analyse (pilotStream, end, pilot);
        framing.analyse (cleanStream, end, clean);
        powers.include (noisy, pilot, paddedNoise, 1.0f, true);
        evidence.gather (powers, memory);

        for (int bin = 0; bin < shape.bins(); ++bin)
        {
            const auto level = noise[bin];
            const auto interest =
                level
                * interestOf (powers.noisy[bin] / level, powers.pilot[bin] / level, std::norm (clean[bin]) / level);
            const auto chance = std::min (1.0, interest * examplesPerLesson / totalInterest);
            untilNext -= chance;
            if (untilNext > 0.0)
                continue;

            untilNext += 1.0;
            const auto scale = 1.0f / std::sqrt (level);
            Example example { .noisy = scale * noisy[bin],
                              .pilot = scale * pilot[bin],
                              .clean = scale * clean[bin],
                              .weight = static_cast<float> (level / (chance * idealError)),
                              .isNoiseAlone = lesson.isNoiseAlone };
            for (int clue = 0; clue < evidence.clues(); ++clue)
                example.clues[clue] = evidence.logarithms()[clue * width + bin];
            example.clues.back() = 1.0f;
            examples.push_back (example);
        }
    }
}
} // namespace

std::vector<Example> collectExamples (std::span<const Lesson> lessons, Window window,
                                      std::span<const PriorRegression> earlier, Random& random)
{
    std::vector<Example> examples;
    for (const auto& lesson : lessons)
        addExamples (lesson, window, earlier, random, examples);
    std::shuffle (examples.begin(), examples.end(), random);
    return examples;
}
} // namespace sincere::fitting
