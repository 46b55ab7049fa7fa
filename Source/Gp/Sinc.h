#pragma once

#include <cmath>
#include <numbers>

/// The sinc kernel. This header needs only the standard library, so the engine uses it without linking to Gp.
namespace sincere::gp
{
/// sin (pi x) / (pi x), for a caller that has the sine already.
constexpr double sincFromSine (double sine, double x) noexcept
{
    return x == 0.0 ? 1.0 : sine / (std::numbers::pi * x);
}

/// sin (pi x) / (pi x).
inline double sinc (double x) noexcept
{
    return sincFromSine (std::sin (std::numbers::pi * x), x);
}

/// sinc (bandwidth * lag) * cos (2 pi carrier * lag) at the lags 0, 1, 2 and so on, with frequencies in cycles a lag.
/// It rotates phasors instead of taking sines, and so drifts by about 1e-16 a lag.
class SincKernelLags
{
public:
    SincKernelLags (double carrier, double bandwidth) noexcept
        : width (bandwidth), envelope (std::numbers::pi * bandwidth), wave (2.0 * std::numbers::pi * carrier)
    {
    }

    double next() noexcept
    {
        const double value = sincFromSine (envelope.sine, width * lag++) * wave.cosine;
        envelope.rotate();
        wave.rotate();
        return value;
    }

private:
    struct Phasor
    {
        explicit Phasor (double stepRadians) noexcept
            : stepCosine (std::cos (stepRadians)), stepSine (std::sin (stepRadians))
        {
        }

        void rotate() noexcept
        {
            const double nextCosine = cosine * stepCosine - sine * stepSine;
            sine = cosine * stepSine + sine * stepCosine;
            cosine = nextCosine;
        }

        double stepCosine, stepSine, cosine = 1.0, sine = 0.0;
    };

    double width;
    int lag = 0;
    Phasor envelope, wave;
};
} // namespace sincere::gp
