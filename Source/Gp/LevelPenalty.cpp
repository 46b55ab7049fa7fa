#include "Gp/LevelPenalty.h"

namespace sincere::gp
{
double signalToNoise (const Rectangle& rectangle, const Model& model, const TrainingData& data)
{
    const double values = std::max (1.0, 2.0 * rectangle.band.width() * data.totalDuration);
    return rectangle.variance * data.readingCount / (values * model.noiseVariance);
}

void penaliseLevels (Likelihood::Result& result, const Model& model, const TrainingData& data)
{
    // A handful of readings could never earn the full penalty, and would all be called noise.
    const double strength = std::min (1.0, data.readingCount / 60.0);
    const auto& rectangles = model.kernel.rectangles;
    const auto addSlope = [&] (size_t i, double byLogRatio)
    {
        if (result.gradient.empty())
            return;
        result.gradient[3 * i] -= byLogRatio;
        result.gradient.back() += byLogRatio;
    };

    double ratioBelow = 0.0;
    for (size_t i = 0; i < rectangles.size(); ++i)
    {
        // Rectangles that span every resolvable frequency could pass for white noise. So each pays a penalty, about
        // what fitting pure noise could earn it, and leaves the noise to the noise term.
        const double ratio = signalToNoise (rectangles[i], model, data), share = ratio / (1.0 + ratio);
        const double penalty = strength / data.levelScale (rectangles[i].band.width());
        result.value -= penalty * share;
        addSlope (i, penalty * share / (1.0 + ratio));

        // Where the blocks cannot tell neighbours apart, one could take the other's power. That would leave a hole in
        // the spectrum, which the whole record resolves and then filters out. So a step in log level costs its size.
        if (i > 0)
        {
            const double stiffness = 1.5 * strength;
            const double step = std::log1p (ratio) - std::log1p (ratioBelow), size = std::hypot (1.0, step);
            result.value -= stiffness * size;
            addSlope (i, stiffness * step / size * share);
            addSlope (i - 1, -stiffness * step / size * ratioBelow / (1.0 + ratioBelow));
        }
        ratioBelow = ratio;
    }
}
} // namespace sincere::gp
