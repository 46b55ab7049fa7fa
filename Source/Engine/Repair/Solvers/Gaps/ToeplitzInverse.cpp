#include "Engine/Repair/Solvers/Gaps/ToeplitzInverse.h"

#include "Engine/Dsp/Vectorised.h"

#include <algorithm>

namespace sincere
{
namespace
{
/// sum += scale * first * second, or with `first` conjugated if `imaginarySign` is -1.
constexpr Vectorised addProducts = [] (const std::complex<double>* first, double imaginarySign,
                                       const std::complex<double>* second, double scale,
                                       std::span<std::complex<double>> sum) noexcept
{
    for (std::size_t k = 0; k < sum.size(); ++k)
    {
        const auto re = scale * first[k].real(), im = scale * imaginarySign * first[k].imag();
        sum[k] +=
            std::complex (re * second[k].real() - im * second[k].imag(), re * second[k].imag() + im * second[k].real());
    }
};

std::span<std::complex<double>> clearedBins (Buffer<std::complex<double>>& spectrum, int bins) noexcept
{
    std::fill_n (spectrum.begin(), bins, 0.0);
    return std::span (spectrum).first (bins);
}
} // namespace

ToeplitzInverse::ToeplitzInverse (int largestSize)
    : transforms (2 * largestSize), recursion (largestSize), lags (largestSize), forward (largestSize),
      backward (largestSize), scratch (transforms.largest()), forwardSpectrum (transforms.largest() / 2 + 1),
      backwardSpectrum (forwardSpectrum), operand (forwardSpectrum), term (forwardSpectrum), total (forwardSpectrum)
{
}

void ToeplitzInverse::start (std::span<const double> firstColumn) noexcept
{
    size = static_cast<int> (firstColumn.size());
    fft = &transforms.atLeast (2 * size);
    std::copy (firstColumn.begin(), firstColumn.end(), lags.begin());
    recursion.start (std::span (lags).first (size));
}

void ToeplitzInverse::prepare() noexcept
{
    const auto filter = recursion.filter();
    std::copy (filter.begin(), filter.end(), forward.begin());
    std::reverse_copy (filter.begin() + 1, filter.end(), backward.begin() + 1);

    std::copy_n (forward.begin(), size, scratch.begin());
    transformScratch (forwardSpectrum);
    std::copy_n (backward.begin(), size, scratch.begin());
    transformScratch (backwardSpectrum);
}

void ToeplitzInverse::startProduct (std::span<const double> values) noexcept
{
    std::copy (values.begin(), values.end(), scratch.begin());
    transformScratch (operand);
    clearedBins (total, fft->bins());
    addTerm (forwardSpectrum, 1.0);
}

void ToeplitzInverse::finishProduct (std::span<double> product) noexcept
{
    addTerm (backwardSpectrum, -1.0);
    fft->inverse (total.data(), scratch.data());
    std::copy_n (scratch.begin(), size, product.begin());
}

void ToeplitzInverse::addTerm (const Spectrum& factor, double sign) noexcept
{
    const auto scale = 1.0 / fft->size();
    addProducts (factor.data(), -1.0, operand.data(), scale, clearedBins (term, fft->bins()));
    fft->inverse (term.data(), scratch.data());
    transformScratch (term);
    addProducts (factor.data(), 1.0, term.data(), sign * scale / recursion.errorVariance(),
                 std::span (total).first (fft->bins()));
}

void ToeplitzInverse::sumDiagonals (std::span<double> sums) noexcept
{
    // Musicus's identity: diagonal k sums to the sum over n of (size - k - 2n) a[n] a[n + k] / e.
    for (int n = 0; n < size; ++n)
        scratch[n] = (size - 2 * n) * forward[n];
    transformScratch (operand);

    const auto spectrum = clearedBins (term, fft->bins());
    addProducts (forwardSpectrum.data(), -1.0, operand.data(), 1.0 / (fft->size() * recursion.errorVariance()),
                 spectrum);
    for (auto& bin : spectrum)
        bin = bin.real();
    fft->inverse (term.data(), scratch.data());
    std::copy_n (scratch.begin(), size, sums.begin());
}

double ToeplitzInverse::element (int row, int column) const noexcept
{
    const auto steps = std::min (row, column);
    const auto *forwardRow = &forward[row - steps], *forwardColumn = &forward[column - steps];
    const auto *backwardRow = &backward[row - steps], *backwardColumn = &backward[column - steps];
    double sum = 0.0;
#pragma omp simd reduction(+ : sum)
    for (int n = 0; n <= steps; ++n)
        sum += forwardRow[n] * forwardColumn[n] - backwardRow[n] * backwardColumn[n];
    return sum / recursion.errorVariance();
}

void ToeplitzInverse::transformScratch (Spectrum& spectrum) noexcept
{
    std::fill (scratch.begin() + size, scratch.begin() + fft->size(), 0.0);
    fft->forward (scratch.data(), spectrum.data());
}
} // namespace sincere
