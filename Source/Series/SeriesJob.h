#pragma once

#include "Gp/Reconstruction.h"
#include "Series/SeriesReader.h"

namespace sincere::series
{
enum class Mode
{
    reconstruct,
    filter,
    demodulate
};

enum class Prior
{
    flat,
    adaptive,
    smooth
};

/// The choices of each option, by the names that the user types and the report prints.
template <typename Value>
using Names = std::vector<std::pair<std::string, Value>>;

inline const Names<Mode> modeNames { { "reconstruct", Mode::reconstruct },
                                     { "filter", Mode::filter },
                                     { "demodulate", Mode::demodulate } };
inline const Names<Prior> priorNames { { "flat", Prior::flat },
                                       { "adaptive", Prior::adaptive },
                                       { "smooth", Prior::smooth } };
inline const Names<int> trendNames { { "none", gp::noTrend }, { "constant", 0 }, { "linear", 1 }, { "quadratic", 2 } };
inline const Names<double> timeUnitNames {
    { "seconds", 1.0 }, { "minutes", 60.0 }, { "hours", 3600.0 }, { "days", 86400.0 }, { "years", 31556952.0 }
};

template <typename Value>
std::string nameIn (const Names<Value>& names, Value value)
{
    return std::find_if (names.begin(), names.end(), [&] (const auto& entry) { return entry.second == value; })->first;
}

/// The options of `sincere series`. What is not set is learnt.
struct SeriesJob
{
    std::filesystem::path input;
    ReadOptions reading;
    std::optional<double> secondsPerUnit; ///< For dates; days unless set.

    Mode mode = Mode::reconstruct;
    std::optional<Prior> prior;
    std::optional<double> carrier, bandwidth, noiseStd, signalStd;
    std::string band; ///< LO:HI
    std::optional<int> trendDegree;
    gp::Optimiser optimiser = gp::Optimiser::lbfgs;
    gp::Solver solver = gp::Solver::automatic;

    std::string at; ///< START:END:STEP, or a file of times.
    bool fillsAbsentTimes = false;
    int sampleCount = 0;
    unsigned seed = 1;
};

/// The model's time: the file's own numbers, or for dates a count of units since the earliest.
struct Clock
{
    double origin = 0.0, unit = 1.0;

    std::vector<double> operator() (std::vector<double> fileTimes) const;
};

struct SeriesResult
{
    Series input;
    Clock clock;
    gp::Observations observations;        ///< In the model's time.
    std::optional<double> statedNoiseStd; ///< Of an observation of weight 1, unless it is learnt.
    Prior prior = Prior::flat;
    gp::Model model;
    std::optional<gp::Band> passBand; ///< When filtering.
    std::vector<double> times;        ///< Of the estimate, as the file has them.
    gp::Request request;              ///< In the model's time.
    gp::Estimate estimate;

    /// Set when nothing was said of the signal's spectrum.
    std::optional<gp::Reconstruction> reconstruction;

    size_t spikeCount() const { return reconstruction ? reconstruction->spikeCount() : 0; }
    gp::Estimate answer (const gp::Request&) const;
};

/// Reads, trains and infers. A mistake is an exception whose message is one line for the user.
SeriesResult runSeries (const SeriesJob&);
} // namespace sincere::series
