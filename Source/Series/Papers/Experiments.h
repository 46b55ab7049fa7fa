#pragma once

#include "Plots/Chart.h"

/// The experiments of Tobar, "Band-Limited Gaussian Processes: The Sinc Kernel" (2019), and of Valenzuela and Tobar,
/// "Low-pass filtering as Bayesian inference" (2019). Run r uses seed r, and the first run is drawn.
namespace sincere::series::papers
{
struct Outcome
{
    struct Finding
    {
        std::string name, published;
        std::vector<double> values; ///< One for each run.
    };

    void record (const std::string& name, double value, const std::string& published = {});
    double median (const std::string& name) const;

    std::vector<Finding> findings;
    plot::Chart chart;
};

using Folder = std::filesystem::path;

Outcome heartRate (const Folder&, int runs);             ///< Figure 1.
Outcome nyquistLimit (const Folder&, int runs);          ///< Proposition 3.
Outcome syntheticDemodulation (const Folder&, int runs); ///< Figure 2.
Outcome speech (const Folder&, int runs);                ///< Section 6.1.
Outcome heartDemodulation (const Folder&, int runs);     ///< Section 6.2.
Outcome carbonDioxide (const Folder&, int runs);         ///< Section 6.3.
Outcome sparseHeartRate (const Folder&, int runs);       ///< Section 6.4.
Outcome lowPass (const Folder&, int runs);
Outcome heartEnergy (const Folder&, int runs);
} // namespace sincere::series::papers
