#pragma once

#include "Bounce/Findings.h"

namespace sincere
{
/// Takes at most bounceBlockFrames: a pointer for each output channel, then, if the job asks for it, one for each
/// channel's standard deviation.
using RenderSink = std::function<void (const float* const* planes, int frames)>;

struct RenderTargets
{
    RenderSink sink;
    Findings& findings;
    BouncePlotter* plotter = nullptr;
    BounceProgress progress;
    std::function<void (std::int64_t inputFrames)> onInputEnd;
};

int renderedPlanes (const BounceJob&, const BouncePlan&) noexcept;

/// Runs the whole input through the engine. The sink gets exactly the plan's output frames, in line with the input.
void render (const BounceJob&, const BouncePlan&, const RenderTargets&);
} // namespace sincere
