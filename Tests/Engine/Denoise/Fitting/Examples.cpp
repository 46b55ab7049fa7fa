#include "Examples.h"

#include "Engine/Denoise/DenoisingPass.h"

namespace sincere::fitting
{
namespace
{
constexpr double examplesPerLesson = 6000.0;

/// The share of the noise's power that the default max-reduction leaves.
constexpr float leftByDefault = 0.004f;

/// A plain step along the gradient of the output's error converges slowly; this much further gets there in one.
constexpr float overRelaxation = 2.0f;

/// A whole lesson, with silence before and after.
Ring<float> wholeStream (std::span<const float> samples)
{
    Ring<float> stream (static_cast<int> (samples.size()) + (1 << 16));
    stream.write (0, samples);
    return stream;
}

/// What each of the fitted passes makes of the lesson.
std::vector<Ring<float>> estimatesOf (const Lesson& lesson, const Timing& timing, const Model& model,
                                      std::span<const PriorRegression> fitted)
{
    const auto noisy = wholeStream (lesson.noisy);
    const auto shapes = denoisingShapes (timing);
    const NoiseTracker unusedTracker (timing, 1);
    std::vector<DenoisingPass> passes;
    passes.reserve (fitted.size());
    for (std::size_t index = 0; index < fitted.size(); ++index)
        passes.emplace_back (timing, shapes[index], 1, fitted[index], index > 0 ? &passes.back() : nullptr, false);

    std::vector estimates (passes.size(), Ring<float> (noisy.capacity()));
    for (std::int64_t end = timing.tickSamples; end < std::ssize (lesson.noisy) + timing.denoiseSamples;
         end += timing.tickSamples)
        for (std::size_t index = 0; index < passes.size(); ++index)
        {
            passes[index].advance ({ { &noisy, 1 }, model, unusedTracker }, end);
            const auto finished = end - passes[index].latencySamples();
            for (auto position = finished - timing.tickSamples; position < finished; ++position)
                estimates[index][position] = passes[index].estimate (0)[position];
        }
    return estimates;
}

/// Bins with signal, or with a peak of noise that could be taken for it, are where a prior can go wrong.
float interestOf (float noisyRatio, float cleanRatio)
{
    return std::min (noisyRatio + 0.3f, 10.0f) * (0.15f + cleanRatio / (1.0f + cleanRatio));
}

/// Walks through one lesson, frame by frame, as one pass does.
class LessonSampler
{
public:
    LessonSampler (const Lesson& lesson, const Timing& timing, std::size_t passIndex,
                   std::span<const PriorRegression> fitted)
        : pass (passIndex), regression (pass < fitted.size() ? &fitted[pass] : nullptr),
          shape (denoisingShapes (timing)[pass]), groups (shape.bins(), timing.sampleRateHz),
          length (std::ssize (lesson.noisy)), noisyStream (wholeStream (lesson.noisy)),
          cleanStream (wholeStream (lesson.clean))
    {
        const Model model { .settings = { .noise = NoiseSource::learnt }, .noiseProfile = { &lesson.profile, 1 } };
        estimates = estimatesOf (lesson, timing, model, fitted);
        statedNoiseLevels (model, 0, lesson.sampleRateHz, std::span (noise).first (shape.bins()));
        stft.addLeakage (std::span (noise).first (shape.bins()), noisy);
    }

    /// Systematic sampling, with a chance in proportion to the bin's interest.
    void addExamples (std::vector<Example>& examples, Random& random)
    {
        const auto [idealError, totalInterest] = totals();
        auto untilNext = between (random, 0.0, 1.0);
        for (std::int64_t end = shape.hop; end <= length; end += shape.hop)
        {
            analyse (end);
            for (int bin = 0; bin < shape.bins(); ++bin)
            {
                const auto level = noise[bin];
                const auto interest = level * interestOf (powers.noisy[bin] / level, std::norm (clean[bin]) / level);
                const auto chance = std::min (1.0, interest * examplesPerLesson / totalInterest);
                untilNext -= chance;
                if (untilNext > 0.0)
                    continue;
                untilNext += 1.0;
                examples.push_back (exampleAt (bin, static_cast<float> (level / (chance * idealError))));
            }
        }
    }

private:
    /// The error that the true spectrum as prior would leave, and the expected sum of interest.
    std::pair<double, double> totals()
    {
        double idealError = 0.0, totalInterest = 0.0;
        for (std::int64_t end = shape.hop; end <= length; end += shape.hop)
        {
            stft.analyse (cleanStream, end, clean);
            for (int bin = 0; bin < shape.bins(); ++bin)
            {
                const auto ratio = std::norm (clean[bin]) / noise[bin];
                idealError += noise[bin] * (ratio / (1.0f + ratio) + leftByDefault);
                totalInterest += noise[bin] * interestOf (ratio + 1.0f, ratio);
            }
        }
        return { idealError, totalInterest };
    }

    void analyse (std::int64_t end)
    {
        stft.analyse (noisyStream, end, noisy);
        stft.analyse (cleanStream, end, clean);
        if (pass == 0)
            extrapolator.extrapolate (noisy, pilot);
        else
            stft.analyse (estimates[pass - 1], end, pilot);
        powers.include (noisy, pilot, { noise }, 1.0f, true);
        groups.pool (powers, groupPowers);
        evidence.gather (groupPowers, memory);

        if (regression != nullptr)
        {
            stft.analyse (estimates[pass], end, output);
            weighAdaptively (*regression, evidence, groupPowers, groupWeights);
            groups.spread (groupWeights, weights);
        }
    }

    Example exampleAt (int bin, float weight) const
    {
        auto target = clean[bin];
        if (regression != nullptr)
            target = weights.noisy[bin] * noisy[bin] + weights.pilot[bin] * pilot[bin]
                     - overRelaxation * (output[bin] - clean[bin]);

        const auto scale = 1.0f / std::sqrt (noise[bin]);
        Example example {
            .noisy = scale * noisy[bin], .pilot = scale * pilot[bin], .target = scale * target, .weight = weight
        };
        for (int feature = 0; feature < Evidence::featureCount; ++feature)
            example.features[feature] =
                evidence.logarithms()[feature * groupPowers.noise.size() + groups.groupOf (bin)];
        example.features.back() = 1.0f;
        return example;
    }

    std::size_t pass;
    const PriorRegression* regression;
    FrameShape shape;
    BinGroups groups;
    std::int64_t length;
    Ring<float> noisyStream, cleanStream;
    std::vector<Ring<float>> estimates;

    Stft stft { shape };
    Extrapolator extrapolator { shape };
    Evidence evidence { groups };
    Evidence::Memory memory { groups.count() };
    FramePowers powers { shape.bins() }, groupPowers { groups.count() };
    BinWeights weights { shape.bins() }, groupWeights { groups.count() };
    Buffer<float> noise = powers.noise;
    Stft::Spectrum noisy = Stft::Spectrum (noise.size()), pilot = noisy, clean = noisy, output = noisy;
};
} // namespace

std::vector<Example> collectExamples (std::span<const Lesson> lessons, Window window, std::size_t pass,
                                      std::span<const PriorRegression> fitted, Random& random)
{
    std::vector<Example> examples;
    for (const auto& lesson : lessons)
        LessonSampler (lesson, Timing (window, lesson.sampleRateHz), pass, fitted).addExamples (examples, random);
    std::shuffle (examples.begin(), examples.end(), random);
    return examples;
}
} // namespace sincere::fitting
