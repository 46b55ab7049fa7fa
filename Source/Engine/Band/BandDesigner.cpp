#include "Engine/Band/BandDesigner.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// The taps are divided by the result's share. This is the control's smallest step, and at 0 they go unheard.
constexpr double leastMixPercent = 0.1;
} // namespace

BandShape BandShape::of (const Settings& settings, const BandPlan& plan, double sampleRateHz) noexcept
{
    if (plan.filtered.isFull (sampleRateHz))
        return {};
    if (plan.edges == Edges::linear || settings.isRadio())
        return { plan.filtered, plan.edges };
    return { plan.filtered, plan.edges, Blend::of (settings.listen, std::max (settings.mixPercent, leastMixPercent)) };
}

int BandTaps::longestEnd (const Timing& timing) noexcept
{
    return timing.bandHalfTaps + std::max (timing.bandHalfTaps, 2 * timing.ofKernel (Edges::minimum).bandHalfTaps) + 1;
}

BandDesigner::BandDesigner (const Timing& streamTiming, Pace pace)
    : timing (streamTiming), linear (timing), values (BandTaps::longestEnd (timing))
{
    if (pace == Pace::realTime)
        causal.emplace (timing);
}

void BandDesigner::reset() noexcept
{
    shapeInHand.reset();
    isFresh = true;
}

void BandDesigner::advance (const BandShape& wanted, bool mayStart)
{
    if (mayStart && ! shapeInHand && wanted != publishedShape)
        start (wanted);

    for (auto goesOn = true; shapeInHand && goesOn; goesOn = isFresh)
        if (causal && causal->phase.step())
            finishMinimum (*shapeInHand);
    isFresh = isFresh && ! mayStart;
}

void BandDesigner::start (const BandShape& shape)
{
    if (! shape.band)
    {
        publish (shape, 0, 0);
    }
    else if (shape.edges == Edges::linear)
    {
        linear.design (*shape.band, values);
        publish (shape, 0, linear.taps());
    }
    else
    {
        auto& [kernel, linearTaps, phase] = causal ? *causal : causal.emplace (timing);
        kernel.design (*shape.band, linearTaps);
        phase.start (linearTaps, shape.blend.result, shape.blend.input);
        shapeInHand = shape;
    }
}

void BandDesigner::finishMinimum (const BandShape& shape) noexcept
{
    // The mixer will scale the result, and add the input's share again.
    const auto blended = causal->phase.taps();
    for (std::size_t n = 0; n < blended.size(); ++n)
        values[n] = static_cast<float> ((blended[n] - (n == 0 ? shape.blend.input : 0.0)) / shape.blend.result);
    publish (shape, timing.bandHalfTaps, static_cast<int> (blended.size()));
    shapeInHand.reset();
}

void BandDesigner::publish (const BandShape& shape, int startTap, int count) noexcept
{
    published = { std::span (values).first (count), startTap, published.revision + 1 };
    publishedShape = shape;
}
} // namespace sincere
