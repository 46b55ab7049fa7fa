#include "Bounce/RangeGate.h"

#include "Engine/Dsp/SampleRate.h"
#include "Engine/Overlapping.h"

#include <cmath>

namespace sincere
{
namespace
{
/// A range drawn tightly around a click must still repair it, so no fade takes more than a tenth of its range.
constexpr double rangeFadeMs = 10.0;
constexpr std::int64_t fadesInShortRange = 10;
} // namespace

RangeGate::RangeGate (const BouncePlan& bouncePlan)
    : plan (bouncePlan), fadeFrames (SampleRate { plan.stream.sampleRateHz }.samplesIn (rangeFadeMs))
{
}

std::vector<SampleRange> RangeGate::partsOf (SampleRange wanted) const
{
    if (! isInUse())
        return { wanted };

    std::vector<SampleRange> parts;
    for (const auto range : overlapping (plan.ranges, wanted))
        parts.push_back (range.within (wanted));
    return parts;
}

std::vector<RepairEvent> RangeGate::passed (const std::vector<RepairEvent>& events) const
{
    std::vector<RepairEvent> result;
    for (const auto& event : events)
    {
        const auto keep = [&] (SampleRange range)
        {
            if (! range.isEmpty())
                result.emplace_back (event).range = range;
        };
        for (auto part : partsOf (event.range))
        {
            for (const auto spared : overlapping (plan.protectedRanges[event.channel], part))
            {
                keep ({ part.start, spared.start });
                part.start = spared.end;
            }
            keep (part);
        }
    }
    return result;
}

float RangeGate::weightAt (std::int64_t position, SampleRange range) const noexcept
{
    // The file's own ends have nothing to fade to.
    const auto fade = std::min (fadeFrames, range.length() / fadesInShortRange);
    const auto depth = std::min ({ fade, range.start > 0 ? position - range.start : fade,
                                   range.end < plan.engineFrames ? range.end - 1 - position : fade });
    return static_cast<float> (depth + 1) / static_cast<float> (fade + 1);
}

void RangeGate::apply (const float* const* input, float* const* planes, int planeCount, SampleRange block) const
{
    const auto channels = plan.output.channels;
    const auto playsRemoved = plan.settings.listen == Listen::removed && ! plan.settings.bypass;
    for (int plane = 0; plane < planeCount; ++plane)
    {
        const auto isInput = plane < channels ? ! playsRemoved : plane >= 2 * channels;
        const auto* from = input[plane % channels];
        const auto untouched = [&] (std::int64_t n) { return isInput && std::isfinite (from[n]) ? from[n] : 0.0f; };

        std::int64_t n = 0;
        for (const auto range : overlapping (plan.ranges, block))
        {
            for (; n < range.start - block.start; ++n)
                planes[plane][n] = untouched (n);
            for (; n < std::min (range.end, block.end) - block.start; ++n)
                planes[plane][n] = std::lerp (untouched (n), planes[plane][n], weightAt (block.start + n, range));
        }
        for (; n < block.length(); ++n)
            planes[plane][n] = untouched (n);
    }
}
} // namespace sincere
