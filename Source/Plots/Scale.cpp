#include "Plots/Scale.h"

#include "Plots/CalendarTicks.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

namespace sincere::plot
{
namespace
{
/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double roundStep (double least)
{
    const auto decade = std::pow (10.0, std::floor (std::log10 (least)));
    for (const auto multiple : { 1.0, 2.0, 5.0 })
        if (multiple * decade >= least)
            return multiple * decade;
    return 10.0 * decade;
}

int decimalsFor (double step)
{
    return std::max (0, static_cast<int> (std::ceil (-std::log10 (step) - 1e-9)));
}

/// `step` is the last place that must show, and `largest` decides between "12000", "12k" and "12e9".
std::string tickText (double value, double step, double largest)
{
    if (value == 0.0)
        return "0";
    if (largest < 1e-4 || step >= 1e6)
    {
        const auto exponent = std::floor (std::log10 (largest) + 1e-9);
        const auto unit = std::pow (10.0, exponent);
        return fixedText (value / unit, decimalsFor (step / unit)) + "e" + fixedText (exponent, 0);
    }
    return step >= 1000.0 && largest < 1e6 ? fixedText (value / 1000.0, 0) + "k"
                                           : fixedText (value, decimalsFor (step));
}

std::vector<Tick> linearTicks (const Scale& scale, int labels)
{
    const auto step = roundStep ((scale.maximum - scale.minimum) / labels);
    const auto largest = std::max (std::abs (scale.minimum), std::abs (scale.maximum));
    const auto first = std::ceil (scale.minimum / step - 1e-9);

    std::vector<Tick> ticks;
    for (int index = 0; index <= labels; ++index)
        if (const auto value = (first + index) * step; value <= scale.maximum + 1e-9 * step)
            ticks.push_back ({ value, tickText (value, step, largest) });
    return ticks;
}

std::vector<Tick> logarithmicTicks (const Scale& scale, int labels)
{
    const auto decades = std::log10 (scale.maximum) - std::log10 (scale.minimum);
    const auto decadesPerLabel = static_cast<int> (std::ceil (decades / labels - 1e-6));
    const auto labelsTwoAndFive = 3.0 * decades <= labels;

    std::vector<Tick> ticks;
    for (auto power = static_cast<int> (std::floor (std::log10 (scale.minimum))); power <= std::log10 (scale.maximum);
         ++power)
    {
        const auto decade = std::pow (10.0, power);
        for (int digit = 1; digit <= (decadesPerLabel > 1 ? 1 : 9); ++digit)
        {
            const auto value = digit * decade;
            const auto labelled =
                digit == 1 ? power % decadesPerLabel == 0 : labelsTwoAndFive && (digit == 2 || digit == 5);
            if (value >= scale.minimum && value <= scale.maximum)
                ticks.push_back ({ value, labelled ? tickText (value, decade, value) : "" });
        }
    }
    return ticks;
}

class Extent
{
public:
    explicit Extent (const Axis& axisToFit) : axis (axisToFit) {}

    void include (const std::vector<double>& values)
    {
        for (const auto value : values)
        {
            if (canHold (value))
            {
                least = std::min (least, warp (value));
                most = std::max (most, warp (value));
            }
        }
    }

    Scale scale (double margin) const
    {
        const auto padding = least <= most ? margin * (most - least) : 0.0;
        const auto low = limit (axis.minimum, least <= most ? least - padding : 0.0);
        const auto high = limit (axis.maximum, least <= most ? most + padding : 1.0);
        if (high - low > 1e-13 * std::abs (low))
            return { unwarp (low), unwarp (high), axis.logarithmic, axis.calendar };

        const auto room = low == 0.0 ? 1.0 : 0.1 * std::abs (low);
        return { unwarp (low - room), unwarp (low + room), axis.logarithmic, axis.calendar };
    }

private:
    bool canHold (double value) const { return std::isfinite (value) && (value > 0.0 || ! axis.logarithmic); }
    double warp (double value) const { return axis.logarithmic ? std::log10 (value) : value; }
    double unwarp (double value) const { return axis.logarithmic ? std::pow (10.0, value) : value; }
    double limit (std::optional<double> given, double fitted) const
    {
        return given && canHold (*given) ? warp (*given) : fitted;
    }

    const Axis& axis;
    double least = std::numeric_limits<double>::infinity(), most = -least;
};
} // namespace

double Scale::proportionOf (double value) const noexcept
{
    if (! logarithmic)
        return (value - minimum) / (maximum - minimum);
    return value <= 0.0 ? -1000.0 : std::log (value / minimum) / std::log (maximum / minimum);
}

double Scale::valueAt (double proportion) const noexcept
{
    return logarithmic ? minimum * std::pow (maximum / minimum, proportion) : std::lerp (minimum, maximum, proportion);
}

std::vector<Tick> Scale::ticks (int labels) const
{
    labels = std::max (labels, 2);
    if (calendar)
        return calendarTicks (*this, labels);

    const Scale tolerant { minimum * (1.0 - 1e-9), maximum * (1.0 + 1e-9) };
    return logarithmic && maximum >= 10.0 * minimum ? logarithmicTicks (tolerant, labels) : linearTicks (*this, labels);
}

std::vector<double> Scale::grid (int points) const
{
    std::vector<double> values (points);
    for (int index = 0; index < points; ++index)
        values[index] = valueAt (index / (points - 1.0));
    return values;
}

Scale horizontalScaleOf (const Panel& panel)
{
    Extent extent (panel.x);
    for (const auto& curve : panel.curves)
        extent.include (curve.x);
    for (const auto& ribbon : panel.ribbons)
        extent.include (ribbon.x);
    return extent.scale (0.0);
}

Scale verticalScaleOf (const Panel& panel)
{
    Extent extent (panel.y);
    for (const auto& curve : panel.curves)
        extent.include (curve.y);
    for (const auto& ribbon : panel.ribbons)
    {
        extent.include (ribbon.low);
        extent.include (ribbon.high);
    }
    return extent.scale (0.07);
}

std::string fixedText (double value, int decimals)
{
    std::ostringstream stream;
    stream.imbue (std::locale::classic());
    stream.precision (decimals);
    stream << std::fixed << (std::abs (value) < 0.5 * std::pow (10.0, -decimals) ? 0.0 : value);
    return stream.str();
}
} // namespace sincere::plot
