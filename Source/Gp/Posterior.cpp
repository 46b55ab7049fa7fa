#include "Gp/Posterior.h"

#include "Gp/Cells.h"
#include "Gp/Factorisation.h"

#include <random>
#include <stdexcept>
#include <string>

namespace sincere::gp
{
namespace
{
Factorisation factorise (const Observations& data, const Model& model, const PolynomialFit& trend,
                         const SolverOptions& options)
{
    if (options.solver == Solver::exact)
        return { data, model, trend };

    auto inducing = inducingVariables (model.kernel, data.times, options);
    const auto n = static_cast<double> (data.size()), m = static_cast<double> (countOf (inducing));

    // Operations to factorise, and then to predict at half as many times as were observed.
    const bool exactIsCheaper = n * n * n * 5.0 / 6.0 < m * m * (3.0 * n + m * 2.0 / 3.0);
    if (options.solver == Solver::automatic && exactIsCheaper)
        return { data, model, trend };
    return { data, model, trend, std::move (inducing) };
}

/// How fast the quantity's posterior can move in time.
double highestFrequencyOf (const Quantity& quantity, const Kernel& kernel)
{
    const auto support = kernel.support();
    const auto band = quantity.band.overlap ({ support.front().low, support.back().high });
    return band.isEmpty() ? 0.0
                          : std::max (std::abs (band.high - quantity.carrier), std::abs (band.low - quantity.carrier));
}
} // namespace

struct Posterior::State
{
    State (const Observations& residual, const Model& prior, const PolynomialFit& fit, const SolverOptions& options)
        : model (prior), roughTrend (fit), factors (factorise (residual, prior, fit, options)), trend (factors.gram),
          logLikelihood (logLikelihoodOf (trend.misfit, factors.logDeterminant, static_cast<double> (residual.size()),
                                          residual.scatter, residual.scatterCount, prior.noiseVariance))
    {
    }

    struct Projection
    {
        Matrix withSources; ///< Sources by variables.
        Matrix trendError;  ///< Its inner products are the covariance that the unknown trend adds.
        Vector mean;
    };

    Projection project (std::span<const Variables> stack) const
    {
        auto withSources = priorCovariance (model.kernel, factors.sources, stack);
        auto fitted = innerProducts (factors.weights, withSources);

        Eigen::Index column = 0;
        for (const auto& variables : stack)
            for (const double time : variables.times)
            {
                if (variables.quantity.includesTrend())
                {
                    fitted (0, column) += roughTrend (time);
                    roughTrend.forEachTerm (time, [&] (int k, double value) { fitted (1 + k, column) -= value; });
                }
                ++column;
            }

        return { std::move (withSources), trend.ofPrecision.whiten (fitted.bottomRows (roughTrend.terms())),
                 innerProducts (fitted, trend.combination) };
    }

    Prediction predict (std::span<const double> times, const Quantity& quantity, bool withVariance) const
    {
        // A variance is a square, and so moves twice as fast.
        const Interpolation interpolation (times,
                                           highestFrequencyOf (quantity, model.kernel) * (withVariance ? 2.0 : 1.0));
        const auto& nodes = interpolation.nodes();
        const double priorVariance = model.kernel.variance (quantity.band);

        Prediction atNodes;
        constexpr size_t chunkSize = 512;
        for (size_t begin = 0; begin < nodes.size(); begin += chunkSize)
        {
            const auto end = std::min (nodes.size(), begin + chunkSize);
            const Variables chunk { quantity, { nodes.data() + begin, nodes.data() + end } };
            auto projection = project ({ &chunk, 1 });
            atNodes.mean.insert (atNodes.mean.end(), projection.mean.begin(), projection.mean.end());
            if (! withVariance)
                continue;

            const auto [explained, restored] = factors.reduction (std::move (projection.withSources));
            for (Eigen::Index i = 0; i < explained.cols(); ++i)
                atNodes.variance.push_back (priorVariance - explained.col (i).squaredNorm()
                                            + restored.col (i).squaredNorm()
                                            + projection.trendError.col (i).squaredNorm());
        }

        Prediction result { interpolation (atNodes.mean.data()) };
        if (withVariance)
            result.variance = interpolation (atNodes.variance.data());
        for (auto& variance : result.variance)
            variance = std::max (0.0, variance);
        return result;
    }

    std::pair<Vector, Matrix> meanAndCovariance (std::span<const Variables> stack) const
    {
        if (const auto count = static_cast<size_t> (countOf (stack)); count > largestSolve / 2)
            throw std::length_error ("Sample paths and covariances take up to " + std::to_string (largestSolve / 2)
                                     + " values at once, and these times need " + std::to_string (count));

        auto projection = project (stack);
        const auto [explained, restored] = factors.reduction (std::move (projection.withSources));
        auto covariance = priorCovariance (model.kernel, stack, stack);
        covariance -= innerProducts (explained, explained);
        covariance += innerProducts (restored, restored);
        covariance += innerProducts (projection.trendError, projection.trendError);
        return { std::move (projection.mean), std::move (covariance) };
    }

    Model model;
    PolynomialFit roughTrend; ///< Taken out first, so that a large offset costs no precision.
    Factorisation factors;
    TrendSolution trend;
    double logLikelihood;
};

Posterior::Posterior (const Observations& data, const Model& model, const SolverOptions& options)
{
    if (data.size() == 0 || model.kernel.support().empty() || ! (model.noiseVariance >= 0.0))
        throw std::invalid_argument ("A posterior needs observations, a kernel with some variance, and noise >= 0");

    const PolynomialFit trend (data, model.trendDegree + 1);
    auto residual = trend.subtractedFrom (data);
    if (options.solver != Solver::exact)
        residual = condense (residual, model.kernel.support().back().high);
    state = std::make_shared<const State> (residual, model, trend, options);
}

std::vector<double> Posterior::mean (std::span<const double> times, const Quantity& quantity) const
{
    return state->predict (times, quantity, false).mean;
}

Prediction Posterior::predict (std::span<const double> times, const Quantity& quantity) const
{
    return state->predict (times, quantity, true);
}

Matrix Posterior::covariance (std::span<const double> times, const Quantity& quantity) const
{
    const Variables variables { quantity, { times.begin(), times.end() } };
    return state->meanAndCovariance ({ &variables, 1 }).second;
}

Posterior::Paths Posterior::samplePaths (std::span<const double> times, int count, unsigned seed,
                                         const std::vector<Quantity>& quantities) const
{
    std::vector<Interpolation> interpolations;
    std::vector<Variables> stack;
    for (const auto& quantity : quantities)
    {
        interpolations.emplace_back (times, highestFrequencyOf (quantity, state->model.kernel));
        stack.push_back ({ quantity, interpolations.back().nodes() });
    }

    auto [centre, joint] = state->meanAndCovariance (stack);
    Matrix draws (centre.size(), count);
    std::mt19937 random (seed);
    std::normal_distribution<double> normal;
    std::generate_n (draws.data(), draws.size(), [&] { return normal (random); });
    draws = Cholesky (std::move (joint), relativeJitter * state->model.kernel.variance()).colour (draws);
    draws.colwise() += centre;

    Paths paths (quantities.size());
    for (size_t q = 0; q < quantities.size(); ++q)
        for (int path = 0; path < count; ++path)
            paths[q].push_back (interpolations[q](draws.col (path).data() + countOf (std::span (stack).first (q))));
    return paths;
}

double Posterior::logLikelihood() const
{
    return state->logLikelihood;
}

size_t Posterior::inducingCount() const
{
    return state->factors.ofPrecision ? countOf (state->factors.sources) : 0;
}
} // namespace sincere::gp
