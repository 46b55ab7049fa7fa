#include "Engine/Repair/Clicks/ThumpSolver.h"

#include <Eigen/Cholesky>
#include <complex>
#include <numbers>
#include <numeric>
#include <utility>

namespace sincere
{
namespace
{
constexpr double bassRateHz = 900.0, bassFloorDb = -60.0;
constexpr int bassOrder = ShortPrior::mostTaps - 1;

/// The search takes this much of the look-ahead. A thump lasts at most the second, and is not looked for in less than
/// the third.
constexpr double searchMs = 25.0, longestThumpMs = 160.0, leastThumpSpanMs = 50.0;

/// Pitches run from the lowest to nearly 200 Hz. The search is made twice, the second time under a prior that has
/// heard the programme under the thump.
constexpr double lowestThumpHz = 16.0, thumpPitchRatio = 1.14;
constexpr std::array thumpDecaysMs { 8.0, 16.0, 36.0 };
constexpr int pitchesPerStep = 4, stepsPerSearch = 5, thumpSearches = 2;

/// The arm is set going over about the first, and RIAA playback has the second as its longest time constant.
constexpr double thumpRiseMs = 0.5, riaaTailMs = 3.18;

/// A thump is followed for this many time constants, and fades over the last quarter of them.
constexpr double thumpTimeConstants = 9.0, thumpFadeShare = 0.25;

/// A tick replaces one that is waiting if it is this much louder.
constexpr double louderTickRatio = 1.5;

/// A scratch is at least half as loud as anything near it, and over these first points the bass is at least this much
/// harder to predict than before.
constexpr double leastTickOverPeak = 0.5, leastOnsetErrorRatio = 2.0;
constexpr int thumpOnsetPoints = 16;

/// The prior's standard deviations, over the tick's peak: of a bump, and then of the tail and each term of the ringing.
constexpr double bumpDeviation = 0.04;
constexpr std::array tailAndRingDeviations { 0.08, 0.4, 0.12, 0.1, 0.1 };

/// No tone arm rings just as the terms do.
constexpr double variancePerSquaredRinging = 0.003;

/// So that a fit that leaves nothing is not infinitely likely.
constexpr double leastErrorShareLeft = 0.1;

/// A thump needs this log evidence, and more for each sign that it is the programme's own. Notes and drums last
/// longer than most thumps.
constexpr double leastThumpLogEvidence = 17.0, logEvidencePerLogSurpriseAndMs = 0.7, logEvidencePerEnergyMisfit = 15.0;

/// A fainter one is as often the start of a syllable.
constexpr double leastThumpOverTick = 0.15, largestThumpOverTick = 1.0;
} // namespace

ThumpSolver::ThumpSolver (ScanFormat format)
    : rate (format.rate), factor (static_cast<int> (std::lround (rate.hz / bassRateHz))),
      spanSamples (std::min (rate.samplesIn (longestThumpMs), format.lookAheadSamples - rate.samplesIn (searchMs))),
      spanPoints (std::max (spanSamples / factor, 0)), prior ({ rate.hz / factor }, bassOrder, bassFloorDb),
      bass (prior.fitSamples() + spanPoints), programme (bass), column (terms * (bassOrder + spanPoints)),
      errors (spanPoints), whitened (terms * spanPoints)
{
    spanSamples = spanSamples < rate.samplesIn (leastThumpSpanMs) ? 0 : spanSamples;
}

void ThumpSolver::offer (std::int64_t position, double peak) noexcept
{
    if (spanSamples == 0 || peak <= louderTickRatio * tickPeak || (tickPeak > 0.0 && stepsDone > 0))
        return;
    onset = position;
    tickPeak = peak;
    stepsDone = 0;
}

/// Gives each term's value at `count` instants from the onset on.
template <typename Visit>
void ThumpSolver::visitTerms (const Fit& fit, int count, int stepSamples, Visit visit) const noexcept
{
    const auto stepMs = 1000.0 * stepSamples / rate.hz;
    const auto turn =
        std::polar (std::exp (-stepMs / fit.decayMs), 2.0 * std::numbers::pi * fit.pitchHz * stepSamples / rate.hz);
    const auto tailDecay = std::exp (-stepMs / riaaTailMs), riseDecay = std::exp (-stepMs / thumpRiseMs);
    double sine = 0.0, cosine = 1.0, tail = 1.0, unrisen = 1.0;
    for (int n = 0; n < count; ++n, tail *= tailDecay, unrisen *= riseDecay)
    {
        const auto age = n * stepMs / fit.decayMs, risen = 1.0 - unrisen;
        std::array<double, terms> values { 0,          0,           0, 0, 0, risen * risen * tail, sine, risen * cosine,
                                           age * sine, age * cosine };
        if (const auto point = n * stepSamples / factor; point < bumpTerms)
        {
            // The first bump rises from the onset, so that there is no step.
            const auto share = static_cast<double> (n * stepSamples % factor) / factor;
            const auto later = share * share * (3.0 - 2.0 * share);
            values[point] = (point == 0 && stepSamples == 1 ? risen : 1.0) * (1.0 - later);
            values[point + 1] += point + 1 < bumpTerms ? later : 0.0;
        }
        visit (n, values);
        cosine = cosine * turn.real() - std::exchange (sine, sine * turn.real() + cosine * turn.imag()) * turn.imag();
    }
}

bool ThumpSolver::advance (const Ring<float>& audio, std::int64_t end) noexcept
{
    if (tickPeak == 0.0 || end < onset + spanSamples)
        return false;

    if (stepsDone == 0)
    {
        if (! beginSearch (audio))
        {
            reset();
            return false;
        }
    }
    else if (stepsDone % stepsPerSearch == 0)
    {
        takeOutBest();
        beginPass (spanPoints);
    }

    const auto firstPitch = stepsDone % stepsPerSearch * pitchesPerStep;
    for (auto pitch = firstPitch; pitch < firstPitch + pitchesPerStep; ++pitch)
        for (const auto decayMs : thumpDecaysMs)
            tryFit ({ lowestThumpHz * std::pow (thumpPitchRatio, pitch), decayMs });
    if (++stepsDone < thumpSearches * stepsPerSearch)
        return false;

    foundSamples = std::min (spanSamples, rate.samplesIn (thumpTimeConstants * best.decayMs));
    const auto isFound = isConvincing();
    reset();
    return isFound;
}

/// False for most ticks, which plainly have no thump.
bool ThumpSolver::beginSearch (const Ring<float>& audio) noexcept
{
    if (onset < prior.fitSamples() * factor / 2
        || tickPeak < leastTickOverPeak * extremesOf (audio, { onset - spanSamples, onset + spanSamples }).peak)
        return false;
    decimate (audio);
    beginPass (0);
    return surpriseOf (0, thumpOnsetPoints) > leastOnsetErrorRatio;
}

/// Through a triangle, whose nulls fall on what would alias into the bass.
void ThumpSolver::decimate (const Ring<float>& audio) noexcept
{
    for (auto point = -prior.fitSamples(); point < spanPoints; ++point)
    {
        auto sum = 0.0f;
        for (auto n = 1 - factor; n < factor; ++n)
            sum += static_cast<float> (factor - std::abs (n)) * audio[onset + point * factor + n];
        programme[point] = bass[point] = sum / static_cast<float> (factor * factor);
    }
}

/// Under the prior of the programme up to `fitEnd`.
void ThumpSolver::findErrors (const Ring<float>& points, std::int64_t fitEnd) noexcept
{
    prior.fit (programme, fitEnd);
    for (int n = 0; n < bassOrder + spanPoints; ++n)
        column[n] = points[n - bassOrder];
    prior.findErrors (std::span (column).first (bassOrder + spanPoints), errors);
    std::fill_n (column.begin(), bassOrder, 0.0);
}

/// The mean square of some errors, over what the prior expects.
double ThumpSolver::surpriseOf (int first, int count) const noexcept
{
    return Eigen::VectorXd::Map (&errors[first], count).squaredNorm() / (count * prior.errorVariance());
}

void ThumpSolver::beginPass (std::int64_t fitEnd) noexcept
{
    findErrors (bass, fitEnd);
    best = {};
    whitenTerms (best, 0);
}

void ThumpSolver::whitenTerms (const Fit& fit, int firstTerm) noexcept
{
    const auto height = bassOrder + spanPoints;
    visitTerms (fit, spanPoints, factor,
                [&] (int n, const std::array<double, terms>& values)
                {
                    for (auto term = firstTerm; term < terms; ++term)
                        column[term * height + bassOrder + n] = values[term];
                });
    for (auto term = firstTerm; term < terms; ++term)
        prior.findErrors (std::span (column).subspan (term * height, height),
                          std::span (whitened).subspan (term * spanPoints));
}

void ThumpSolver::tryFit (Fit fit) noexcept
{
    using Vector = Eigen::Vector<double, terms>;
    whitenTerms (fit, tickTerms);
    const Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, terms>> basis (whitened.data(), spanPoints, terms);
    const Eigen::Map<Eigen::VectorXd> observed (errors.data(), spanPoints);

    // The evidence leaves the variance of the errors open, as the programme may have changed.
    Vector deviations = Vector::Constant (bumpDeviation);
    std::ranges::copy (tailAndRingDeviations, deviations.begin() + bumpTerms);
    deviations *= tickPeak / std::sqrt (prior.errorVariance());
    Eigen::Matrix<double, terms, terms> precision;
    precision.triangularView<Eigen::Lower>() = basis.transpose().lazyProduct (basis);
    precision.diagonal() += deviations.array().square().inverse().matrix();
    const auto cholesky = precision.llt();

    // The factor's last rows tell what the ringing explains beyond the tick's own terms.
    const Vector explained = cholesky.matrixL().solve (basis.transpose().lazyProduct (observed).eval());
    const auto left =
        observed.squaredNorm() - explained.squaredNorm() + leastErrorShareLeft * spanPoints * prior.errorVariance();
    const auto pivots = cholesky.matrixLLT().diagonal().tail<ringTerms>().array();
    fit.logEvidence = 0.5 * spanPoints * std::log1p (explained.tail<ringTerms>().squaredNorm() / left)
                      - std::log ((pivots * deviations.tail<ringTerms>().array()).prod());
    if (! (fit.logEvidence > best.logEvidence))
        return;
    Eigen::Map<Vector> (fit.amplitudes.data()) = cholesky.matrixU().solve (explained);
    fit.variance = left / spanPoints * pivots.square().inverse().sum();
    best = fit;
}

void ThumpSolver::takeOutBest() noexcept
{
    visitTerms (best, spanPoints, factor,
                [&] (int n, const std::array<double, terms>& values)
                {
                    programme[n] = bass[n]
                                   - static_cast<float> (
                                       std::inner_product (values.begin(), values.end(), best.amplitudes.begin(), 0.0));
                });
}

/// A bass note or a drum may begin at a tick by chance. But that is seldom fainter than the tick, and no thump's
/// removal leaves the bass as predictable as it was before. And what was added brings just its own energy.
bool ThumpSolver::isConvincing() noexcept
{
    takeOutBest();
    double energy = 0.0, energyLost = 0.0, peak = 0.0;
    for (int n = 0; n < spanPoints; ++n)
    {
        const double thump = bass[n] - programme[n];
        energy += thump * thump;
        energyLost += bass[n] * bass[n] - programme[n] * programme[n];
        peak = std::max (peak, std::abs (thump));
    }

    findErrors (programme, 0);
    const auto surprise = std::max (surpriseOf (bumpTerms, 2 * thumpOnsetPoints) / leastOnsetErrorRatio, 1.0);
    return peak > leastThumpOverTick * tickPeak && peak < largestThumpOverTick * tickPeak
           && best.logEvidence > leastThumpLogEvidence
                                     + logEvidencePerLogSurpriseAndMs * best.decayMs * std::log (surprise)
                                     + logEvidencePerEnergyMisfit * std::abs (energyLost / energy - 1.0);
}

ThumpSolver::Uncertainty ThumpSolver::write (std::span<float> thump) const noexcept
{
    visitTerms (best, foundSamples, 1,
                [&] (int n, const std::array<double, terms>& values)
                {
                    const auto left = std::min (1.0, (foundSamples - n) / (thumpFadeShare * foundSamples));
                    thump[n] = static_cast<float> (
                        left * std::inner_product (values.begin(), values.end(), best.amplitudes.begin(), 0.0));
                });
    const auto ringing = best.amplitudes[tickTerms] * best.amplitudes[tickTerms];
    return { best.variance + variancePerSquaredRinging * ringing, std::exp (-1.0 / rate.samplesIn (best.decayMs)) };
}
} // namespace sincere
