#include "Gp/Kernel.h"

#include <array>
#include <stdexcept>

namespace sincere::gp
{
namespace
{
using Complex = std::complex<double>;
using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

/// w(z) = exp (-z^2) erfc (-iz) for Im z >= 0, by Weideman's rational series or, far out, the asymptotic one.
Complex faddeeva (Complex z)
{
    if (std::norm (z) > 400.0)
    {
        const auto inverse = std::conj (z) / std::norm (z);
        const auto q = 0.5 * inverse * inverse;
        return Complex (0.0, inv_sqrtpi) * inverse * (1.0 + q * (1.0 + q * (3.0 + q * (15.0 + q * 105.0))));
    }

    constexpr int terms = 36;
    static const double scale = std::sqrt (terms / sqrt2);
    static const auto coefficients = []
    {
        std::array<double, terms> highestFirst {};
        for (int k = 1 - 2 * terms; k < 2 * terms; ++k)
        {
            const double angle = pi * k / (2 * terms), t = scale * std::tan (angle / 2.0);
            const double sample = std::exp (-t * t) * (scale * scale + t * t) / (4 * terms);
            for (int n = 0; n < terms; ++n)
                highestFirst[n] += sample * std::cos ((terms - n) * angle);
        }
        return highestFirst;
    }();

    const Complex iz (-z.imag(), z.real());
    const auto inverse = 1.0 / (scale - iz), ratio = (scale + iz) * inverse;
    Complex sum;
    for (const double coefficient : coefficients)
        sum = sum * ratio + coefficient;
    return (2.0 * sum * inverse + inv_sqrtpi) * inverse;
}

/// The integral of N(f; centre, spread^2) exp (2 pi i f lag) over f > edge.
Complex gaussianTail (double centre, double spread, double edge, double lag)
{
    const double u = (edge - centre) / (sqrt2 * spread), v = sqrt2 * pi * spread * lag;
    const auto whole = u < 0.0 ? std::polar (std::exp (-v * v), twoPi * centre * lag) : Complex();
    if (std::abs (u) > 6.0)
        return whole;

    const double side = u < 0.0 ? -1.0 : 1.0;
    return whole + side * std::polar (0.5 * std::exp (-u * u), twoPi * edge * lag) * faddeeva ({ side * v, side * u });
}

Complex analyticBell (const Bell& bell, double lag, Band band)
{
    const auto part = [&] (double centre)
    { return gaussianTail (centre, bell.spread, band.low, lag) - gaussianTail (centre, bell.spread, band.high, lag); };

    const auto positive = part (bell.centre);
    return bell.variance * (positive + (bell.centre == 0.0 ? positive : part (-bell.centre)));
}

void requireKernel (bool condition)
{
    if (! condition)
        throw std::invalid_argument ("A kernel needs a positive width, and no negative variance or frequency");
}
} // namespace

Complex Kernel::analytic (double lag, Band band) const
{
    Complex sum;
    for (const auto& rectangle : rectangles)
        if (const auto part = rectangle.band.overlap (band); ! part.isEmpty())
            sum += rectangle.variance * part.width() / rectangle.band.width() * sinc (part.width() * lag)
                   * std::polar (1.0, twoPi * part.centre() * lag);

    if (! band.isEmpty())
        for (const auto& bell : bells)
            sum += analyticBell (bell, lag, band);
    return sum;
}

double Kernel::density (double frequency) const
{
    double sum = 0.0;
    for (const auto& [power, band] : rectangles)
        if (frequency >= band.low && frequency < band.high)
            sum += power / band.width();

    for (const auto& bell : bells)
        for (const double centre : { bell.centre, -bell.centre })
            sum += bell.variance * inv_sqrtpi / (sqrt2 * bell.spread)
                   * std::exp (-0.5 * std::pow ((frequency - centre) / bell.spread, 2));
    return sum;
}

std::vector<Band> Kernel::support() const
{
    std::vector<Band> bands, merged;
    for (const auto& rectangle : rectangles)
        if (rectangle.variance > 0.0)
            bands.push_back (rectangle.band);
    for (const auto& bell : bells)
        if (bell.variance > 0.0)
            bands.push_back (Band::around (bell.centre, 12.0 * bell.spread));

    std::sort (bands.begin(), bands.end(), [] (Band a, Band b) { return a.low < b.low; });
    for (const auto band : bands)
        if (merged.empty() || band.low > merged.back().high)
            merged.push_back (band);
        else
            merged.back().high = std::max (merged.back().high, band.high);
    return merged;
}

Kernel operator+ (Kernel first, const Kernel& second)
{
    first.rectangles.insert (first.rectangles.end(), second.rectangles.begin(), second.rectangles.end());
    first.bells.insert (first.bells.end(), second.bells.begin(), second.bells.end());
    return first;
}

Kernel sincKernel (double variance, double carrier, double bandwidth)
{
    requireKernel (variance >= 0.0 && carrier >= 0.0 && bandwidth > 0.0);
    const auto band = Band::around (carrier, bandwidth);
    Kernel kernel { .rectangles = { { variance * band.width() / bandwidth, band } } };

    // What lies below zero folds back, where the paper's two rectangles overlap.
    if (const double folded = bandwidth / 2.0 - carrier; folded > 0.0)
        kernel.rectangles.push_back ({ variance * folded / bandwidth, { 0.0, folded } });
    return kernel;
}

Kernel generalisedSincKernel (const std::function<double (double)>& density, Band band, int count)
{
    requireKernel (band.low >= 0.0 && ! band.isEmpty() && std::isfinite (band.high) && count > 0);
    const auto edge = [&] (int i) { return std::lerp (band.low, band.high, static_cast<double> (i) / count); };

    Kernel kernel;
    for (int i = 0; i < count; ++i)
    {
        const Band part { edge (i), edge (i + 1) };
        kernel.rectangles.push_back ({ density (part.centre()) * part.width(), part });
        requireKernel (kernel.rectangles.back().variance >= 0.0);
    }
    return kernel;
}

Kernel squaredExponentialKernel (double variance, double length)
{
    requireKernel (length > 0.0);
    return spectralMixtureKernel ({ { variance, 0.0, 1.0 / (twoPi * length) } });
}

Kernel spectralMixtureKernel (std::vector<Bell> components)
{
    for (const auto& bell : components)
        requireKernel (bell.variance >= 0.0 && bell.centre >= 0.0 && bell.spread > 0.0);
    return { .bells = std::move (components) };
}
} // namespace sincere::gp
