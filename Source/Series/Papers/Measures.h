#pragma once

#include "Series/Panels.h"
#include "Series/SeriesReader.h"

#include <random>

/// The experiments' data, and how they are sampled, scored and drawn.
namespace sincere::series::papers
{
using Values = std::vector<double>;

constexpr auto firstHeartFile = "hr.11839", secondHeartFile = "hr.7257", carbonFile = "co2_mm_mlo.csv",
               speechFile = "speech16k_codec2.wav";

/// In beats a minute, every half second. Throws if there are fewer than 1800 values.
Series readHeartRate (const std::filesystem::path&);

/// The first `count` rows, which must all have values.
Series leadingRows (Series, size_t count, const std::filesystem::path& source);

/// Built on the generator's raw output, so that a seed gives the same draw with every standard library.
class Random
{
public:
    explicit Random (int seed) : generator (static_cast<unsigned> (seed)) {}

    double uniform() { return (static_cast<double> (generator()) + 0.5) / 0x1p32; }
    double normal();

    /// `count` of the series' rows, chosen at random, with noise added.
    gp::Observations observe (const Series&, size_t count, double noiseStd = 0.0);

private:
    std::mt19937 generator;
};

double average (const Values&);
double deviation (const Values&);
double percentile (Values, double share);
double meanSquaredError (const Values& estimate, const Values& truth);

/// The RMS error as a percentage of the truth's standard deviation.
double errorPercent (const Values& estimate, const Values& truth);

/// The percentage of the truth that lies inside the 95% band, widened by any noise.
double coveragePercent (const gp::Estimate::Channel&, const Values& truth, double noiseVariance = 0.0);

/// The posterior of one quantity.
gp::Estimate::Channel posteriorAt (const Values& times, const gp::Observations&, const gp::Model&,
                                   const gp::Quantity& = {}, int pathCount = 0);

/// The truth as a thin line under a posterior, with the observations if there are any.
plot::Panel posteriorPanel (const std::string& title, const Series& truth, const gp::Estimate::Channel&,
                            const gp::Observations& = {});
plot::Panel kernelPanel (const gp::Kernel&, double longestLag);
} // namespace sincere::series::papers
