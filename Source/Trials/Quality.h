#pragma once

#include "Engine/Controls/Settings.h"

#include <filesystem>
#include <string>
#include <vector>

namespace sincere::trials
{
struct QualityPlan
{
    Settings settings;
    std::vector<std::string> jobs { "clips", "dropouts", "clicks", "noise", "clean" };
    std::vector<double> clippedToDb { 5.0, 15.0 }, gapsMs { 10.0, 30.0 };
    double longestSeconds = 20.0;
    unsigned seed = 1;
};

/// Damages the first channel of every recording in a folder, repairs it blind, and prints the mean of each figure.
/// Files that are not audio, or hold less than a second of sound, are named and passed over.
void measureQuality (const std::filesystem::path& folder, const QualityPlan&);
} // namespace sincere::trials
