#include "Series/Papers/Baselines.h"

#include <unsupported/Eigen/FFT>
#include <utility>

namespace sincere::series::papers
{
namespace
{
std::vector<std::complex<double>> fourierTransform (const std::vector<double>& values)
{
    std::vector<std::complex<double>> spectrum (values.size());
    Eigen::FFT<double>().fwd (spectrum.data(), values.data(), std::ssize (values));
    return spectrum;
}

/// One pole pair through the bilinear transform, started at rest on the first value.
void applySection (std::vector<double>& values, double cutoff, double damping)
{
    const double k = std::tan (std::numbers::pi * cutoff), norm = 1.0 / (1.0 + damping * k + k * k);
    const double b = k * k * norm, a1 = 2.0 * (k * k - 1.0) * norm, a2 = (1.0 - damping * k + k * k) * norm;
    double x1 = values[0], x2 = x1, y1 = x1, y2 = x1;
    for (auto& value : values)
    {
        const double y = b * (value + 2.0 * x1 + x2) - a1 * y1 - a2 * y2;
        x2 = std::exchange (x1, value);
        y2 = std::exchange (y1, y);
        value = y;
    }
}
} // namespace

std::vector<double> cubicSpline (const gp::Observations& data, const std::vector<double>& times)
{
    const auto &t = data.times, &y = data.values;
    std::vector<double> curvature (t.size()), carried (t.size());
    for (size_t i = 1; i + 1 < t.size(); ++i)
    {
        const double before = t[i] - t[i - 1], after = t[i + 1] - t[i];
        const double pivot = 2.0 * (before + after) - before * carried[i - 1];
        carried[i] = after / pivot;
        curvature[i] =
            (6.0 * ((y[i + 1] - y[i]) / after - (y[i] - y[i - 1]) / before) - before * curvature[i - 1]) / pivot;
    }
    for (auto i = t.size() - 2; i > 0; --i)
        curvature[i] -= carried[i] * curvature[i + 1];

    std::vector<double> values;
    for (const double time : times)
    {
        const auto i = static_cast<size_t> (std::upper_bound (t.begin() + 1, t.end() - 1, time) - t.begin());
        const double gap = t[i] - t[i - 1], b = std::clamp ((time - t[i - 1]) / gap, 0.0, 1.0), a = 1.0 - b;
        values.push_back (a * y[i - 1] + b * y[i]
                          + gap * gap / 6.0 * ((a * a * a - a) * curvature[i - 1] + (b * b * b - b) * curvature[i]));
    }
    return values;
}

std::vector<double> zeroPhaseButterworth (const std::vector<double>& values, double cutoff, int order)
{
    const int padding = 3 * (order + 1);
    std::vector<double> padded;
    for (int i = padding; i > 0; --i)
        padded.push_back (2.0 * values.front() - values[i]);
    padded.insert (padded.end(), values.begin(), values.end());
    for (int i = 1; i <= padding; ++i)
        padded.push_back (2.0 * values.back() - values.rbegin()[i]);

    for (int pass = 0; pass < 2; ++pass)
    {
        for (int pair = 0; pair < order / 2; ++pair)
            applySection (padded, cutoff, 2.0 * std::sin (std::numbers::pi * (pair + 0.5) / order));
        std::reverse (padded.begin(), padded.end());
    }
    return { padded.begin() + padding, padded.end() - padding };
}

std::vector<double> brickWall (const std::vector<double>& values, gp::Band band)
{
    auto spectrum = fourierTransform (values);
    for (size_t k = 0; k < spectrum.size(); ++k)
        if (const double f = static_cast<double> (std::min (k, spectrum.size() - k)) / spectrum.size();
            f < band.low || f > band.high)
            spectrum[k] = 0.0;

    std::vector<double> filtered (values.size());
    Eigen::FFT<double>().inv (filtered.data(), spectrum.data(), std::ssize (values));
    return filtered;
}

std::vector<double> powerSpectrum (std::vector<double> values)
{
    for (size_t i = 0; i < values.size(); ++i)
        values[i] *= std::pow (std::sin (std::numbers::pi * i / values.size()), 2);

    const auto spectrum = fourierTransform (values);
    std::vector<double> power (values.size() / 2 + 1);
    for (size_t k = 0; k < power.size(); ++k)
        power[k] = std::norm (spectrum[k]) / values.size();
    return power;
}
} // namespace sincere::series::papers
