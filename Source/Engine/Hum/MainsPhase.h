#pragma once

#include <span>
#include <vector>

namespace sincere
{
/// The phase of the mains in each frame of the view. Its frequency is a random walk, so a Kalman smoother gives its
/// posterior from the phase errors that the harmonics measure.
class MainsPhase
{
public:
    struct State
    {
        double radians = 0.0, radiansPerFrame = 0.0;
        /// The covariance of those two.
        double phaseVariance = 0.0, covariance = 0.0, rateVariance = 0.0;
    };

    MainsPhase (int frames, double hopSeconds);

    void start (double frequencyHz) noexcept;
    void copy (const MainsPhase&) noexcept;

    /// Drops the oldest frames and predicts as many new ones.
    void slide (int frames) noexcept;

    /// Takes, for each frame, the precision of a measured phase error and the error times that precision.
    void correct (std::span<const float> precisions, std::span<const float> weightedErrors) noexcept;

    const State& operator[] (int frame) const noexcept { return states[frame]; }

    /// Between the frames or beyond them.
    State at (double frame) const noexcept;

    double frequencyHz (const State& state) const noexcept { return state.radiansPerFrame * hzPerRate; }

private:
    State predicted (const State&, double frames) const noexcept;

    double hzPerRate, walkPerFrame;
    std::vector<State> states;
};
} // namespace sincere
