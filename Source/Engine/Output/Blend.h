#pragma once

#include "Engine/Controls/Settings.h"

namespace sincere
{
/// What `listen` and `mix` come to: the output's share of the result, and of the aligned input.
struct Blend
{
    float result = 1.0f, input = 0.0f;

    static Blend of (Listen listen, double mixPercent) noexcept
    {
        const auto mix = static_cast<float> (mixPercent / 100.0);
        return listen == Listen::removed ? Blend { -mix, 1.0f } : Blend { mix, 1.0f - mix };
    }

    bool operator== (const Blend&) const = default;
};
} // namespace sincere
