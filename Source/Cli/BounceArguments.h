#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sincere
{
/// A bounce's command line, as typed.
struct BounceArguments
{
    std::vector<std::string> files, ranges;

    /// By identifier, with `repair` among them.
    std::map<std::string, std::string, std::less<>> controls;

    std::optional<std::string> band, learnNoise, missing, protect, preset;
    std::optional<std::string> standardDeviation, report, labels, plot, savedPreset;
    std::optional<std::string> outputFolder, rate, ceiling, raw, rawRate;
    std::string format = "same";
    int jobs = 0, track = 1;
    bool force = false, salvage = false;
};

/// Throws if any file fails.
void runBounce (const BounceArguments&);
} // namespace sincere
