#include "Engine/Hum/MainsPhase.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sincere
{
namespace
{
/// How far the frequency wanders in a second. A large grid moves by a fifth of this; a small one or a tape, by more.
constexpr double wanderHz = 0.01;

/// How far one correction may be expected to move the oldest frame. It only damps the steps.
constexpr double correctionHz = 0.05;
constexpr double correctionRadians = 1.0;
} // namespace

MainsPhase::MainsPhase (int frames, double hopSeconds)
    : hzPerRate (0.5 / (std::numbers::pi * hopSeconds)), walkPerFrame (std::pow (wanderHz / hzPerRate, 2) * hopSeconds),
      states (frames)
{
}

void MainsPhase::start (double frequencyHz) noexcept
{
    const auto rate = frequencyHz / hzPerRate;
    for (std::size_t frame = 0; frame < states.size(); ++frame)
        states[frame] = { rate * static_cast<double> (frame), rate };
}

void MainsPhase::copy (const MainsPhase& other) noexcept
{
    std::copy (other.states.begin(), other.states.end(), states.begin());
}

void MainsPhase::slide (int frames) noexcept
{
    for (auto state = std::shift_left (states.begin(), states.end(), frames); state != states.end(); ++state)
        *state = predicted (state[-1], 1.0);
}

MainsPhase::State MainsPhase::predicted (const State& from, double frames) const noexcept
{
    const auto walk = walkPerFrame * std::abs (frames);
    return { from.radians + frames * from.radiansPerFrame, from.radiansPerFrame,
             from.phaseVariance + frames * (2.0 * from.covariance + frames * (from.rateVariance + walk / 3.0)),
             from.covariance + frames * (from.rateVariance + walk / 2.0), from.rateVariance + walk };
}

MainsPhase::State MainsPhase::at (double frame) const noexcept
{
    const auto nearest = std::clamp<long> (std::lround (frame), 0, std::ssize (states) - 1);
    return predicted (states[nearest], frame - static_cast<double> (nearest));
}

void MainsPhase::correct (std::span<const float> precisions, std::span<const float> weightedErrors) noexcept
{
    State state { states[0].radians, states[0].radiansPerFrame, std::pow (correctionRadians, 2), 0.0,
                  std::pow (correctionHz / hzPerRate, 2) };
    for (std::size_t frame = 0; frame < states.size(); ++frame)
    {
        const double precision = precisions[frame];
        const auto kept = 1.0 / (1.0 + precision * state.phaseVariance);
        const auto innovation = kept * (weightedErrors[frame] + precision * (states[frame].radians - state.radians));
        states[frame] = { state.radians + state.phaseVariance * innovation,
                          state.radiansPerFrame + state.covariance * innovation, kept * state.phaseVariance,
                          kept * state.covariance,
                          state.rateVariance - kept * precision * state.covariance * state.covariance };
        state = predicted (states[frame], 1.0);
    }

    // Rauch, Tung and Striebel's pass back. The gain is [a b; c d].
    for (auto frame = std::ssize (states) - 2; frame >= 0; --frame)
    {
        auto& now = states[frame];
        const auto guess = predicted (now, 1.0), next = states[frame + 1];
        const auto scale = 1.0 / (guess.phaseVariance * guess.rateVariance - guess.covariance * guess.covariance);
        const auto gainRow = [&] (double withPhase, double withRate)
        {
            return std::pair { scale * (withPhase * guess.rateVariance - withRate * guess.covariance),
                               scale * (withRate * guess.phaseVariance - withPhase * guess.covariance) };
        };
        const auto [a, b] = gainRow (now.phaseVariance + now.covariance, now.covariance);
        const auto [c, d] = gainRow (now.covariance + now.rateVariance, now.rateVariance);

        const State change { next.radians - guess.radians, next.radiansPerFrame - guess.radiansPerFrame,
                             next.phaseVariance - guess.phaseVariance, next.covariance - guess.covariance,
                             next.rateVariance - guess.rateVariance };
        now.radians += a * change.radians + b * change.radiansPerFrame;
        now.radiansPerFrame += c * change.radians + d * change.radiansPerFrame;
        now.phaseVariance +=
            a * a * change.phaseVariance + 2.0 * a * b * change.covariance + b * b * change.rateVariance;
        now.covariance +=
            a * c * change.phaseVariance + (a * d + b * c) * change.covariance + b * d * change.rateVariance;
        now.rateVariance +=
            c * c * change.phaseVariance + 2.0 * c * d * change.covariance + d * d * change.rateVariance;
    }
}
} // namespace sincere
