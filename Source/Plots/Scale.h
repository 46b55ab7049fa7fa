#pragma once

#include "Plots/Chart.h"

namespace sincere::plot
{
struct Tick
{
    double value = 0.0;

    /// Empty for a minor line of the grid.
    std::string label;
};

/// An axis with its limits settled. The minimum is below the maximum, and above zero if logarithmic.
struct Scale
{
    double minimum = 0.0, maximum = 1.0;
    bool logarithmic = false, calendar = false;

    /// 0 at the minimum and 1 at the maximum. Far below 0 for what a logarithmic scale cannot hold.
    double proportionOf (double value) const noexcept;
    double valueAt (double proportion) const noexcept;

    /// At round values, with about `labels` of them labelled and no more.
    std::vector<Tick> ticks (int labels) const;

    /// Evenly spaced along the scale, both ends included.
    std::vector<double> grid (int points) const;

    bool operator== (const Scale&) const = default;
};

/// The panel's own limits where it gives them, and otherwise limits that hold its data.
Scale horizontalScaleOf (const Panel&);
Scale verticalScaleOf (const Panel&);

/// With a full stop whatever the locale, and no sign on zero.
std::string fixedText (double value, int decimals);
} // namespace sincere::plot
