#pragma once

#include "Gp/Observations.h"

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

/// Dense regression written from the papers' formulas, sharing no arithmetic with the library.
namespace sincere::test
{
using Values = std::vector<double>;
using Covariance = std::function<double (double, double)>;
constexpr double pi = std::numbers::pi;

inline double plainSinc (double x)
{
    return std::abs (x) < 1.0e-12 ? 1.0 : std::sin (pi * x) / (pi * x);
}

inline Covariance sincFormula (double variance, double carrier, double bandwidth)
{
    return [=] (double t, double s)
    { return variance * plainSinc (bandwidth * (t - s)) * std::cos (2.0 * pi * carrier * (t - s)); };
}

inline Values randomTimes (size_t count, double first, double last, unsigned seed = 1)
{
    std::mt19937 random (seed);
    Values times (count);
    for (auto& time : times)
        time = std::uniform_real_distribution<double> (first, last) (random);
    return times;
}

inline Values sampled (const std::function<double (double)>& signal, const Values& times, double noiseStd = 0.0)
{
    std::mt19937 random (7);
    std::normal_distribution<double> normal;
    Values values;
    for (const double time : times)
        values.push_back (signal (time) + noiseStd * normal (random));
    return values;
}

/// Unit variance, from many sinusoids spread over the band.
inline std::function<double (double)> bandLimitedSignal (double low, double high, unsigned seed = 3)
{
    constexpr size_t lines = 200;
    return [=, frequencies = randomTimes (lines, low, high, seed),
            phases = randomTimes (lines, 0.0, 2.0 * pi, seed + 100)] (double time)
    {
        double sum = 0.0;
        for (size_t i = 0; i < lines; ++i)
            sum += std::cos (2.0 * pi * frequencies[i] * time + phases[i]);
        return sum * std::sqrt (2.0 / lines);
    };
}

inline double rmsDifference (const Values& a, const Values& b)
{
    double sum = 0.0;
    for (size_t i = 0; i < a.size(); ++i)
        sum += std::pow (a[i] - b.at (i), 2);
    return std::sqrt (sum / static_cast<double> (b.size()));
}

class DenseRegression
{
public:
    DenseRegression (Values observedTimes, const Values& values, const Covariance& kernel, double noiseVariance)
        : times (std::move (observedTimes))
    {
        for (const double t : times)
        {
            auto row = whiten (sampled ([&] (double s) { return kernel (t, s); }, times));
            row.push_back (std::sqrt (kernel (t, t) + noiseVariance - dot (row, row)));
            logLikelihood -= std::log (row.back()) + 0.5 * std::log (2.0 * pi);
            factor.push_back (row);
        }
        whitenedValues = whiten (values);
        logLikelihood -= 0.5 * dot (whitenedValues, whitenedValues);
    }

    /// `cross` is the covariance of z(t) with the observation at s.
    double mean (double t, const Covariance& cross) const { return dot (project (t, cross), whitenedValues); }
    double explained (double t, double u, const Covariance& cross) const
    {
        return dot (project (t, cross), project (u, cross));
    }

    double logLikelihood = 0.0;

private:
    static double dot (const Values& shorter, const Values& other)
    {
        double sum = 0.0;
        for (size_t i = 0; i < shorter.size(); ++i)
            sum += shorter[i] * other[i];
        return sum;
    }

    Values whiten (const Values& values) const
    {
        Values solved;
        for (const auto& row : factor)
            solved.push_back ((values[solved.size()] - dot (solved, row)) / row.back());
        return solved;
    }

    Values project (double t, const Covariance& cross) const
    {
        return whiten (sampled ([&] (double s) { return cross (t, s); }, times));
    }

    Values times, whitenedValues;
    std::vector<Values> factor;
};
} // namespace sincere::test
