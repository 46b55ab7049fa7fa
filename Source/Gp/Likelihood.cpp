#include "Gp/Likelihood.h"

#include "Gp/Factorisation.h"

namespace sincere::gp
{
namespace
{
/// The derivative by any parameter is sum (W .* dΛ), with W = (α α' - inverse (Λ)) / 2. The trend is at its optimum,
/// so its own change adds nothing.
void addBlockGradient (std::vector<double>& gradient, const Observations& block, const Factorisation& factors,
                       const Matrix& trendCombination, const Model& model, bool withEdges)
{
    const Vector alpha = product (factors.weights, trendCombination);
    auto sensitivity = factors.ofSources.inverse();
    for (Eigen::Index j = 0; j < alpha.size(); ++j)
    {
        sensitivity.col (j) = 0.5 * (alpha * alpha[j] - sensitivity.col (j));
        gradient.back() += sensitivity (j, j) * model.noiseVariance / block.weights[j];
        sensitivity (j, j) *= 1.0 + relativeJitter;
    }
    gradient.back() += 0.5 * (block.scatter / model.noiseVariance - block.scatterCount);

    const auto ofKernel = kernelGradient (model.kernel, block.times, sensitivity, withEdges);
    for (size_t i = 0; i < ofKernel.size(); ++i)
        gradient[i] += ofKernel[i];
}
} // namespace

std::vector<double> parametersOf (const Model& model)
{
    std::vector<double> parameters;
    for (const auto& [variance, band] : model.kernel.rectangles)
        parameters.insert (parameters.end(), { std::log (variance), band.low, band.high });
    for (const auto& [variance, centre, spread] : model.kernel.bells)
        parameters.insert (parameters.end(), { std::log (variance), centre, std::log (spread) });
    parameters.push_back (std::log (model.noiseVariance));
    return parameters;
}

Model withParameters (Model model, std::span<const double> parameters)
{
    for (auto& rectangle : model.kernel.rectangles)
    {
        rectangle = { std::exp (parameters[0]), { std::max (0.0, parameters[1]), parameters[2] } };
        parameters = parameters.subspan (3);
    }
    for (auto& bell : model.kernel.bells)
    {
        bell = { std::exp (parameters[0]), std::max (0.0, parameters[1]), std::exp (parameters[2]) };
        parameters = parameters.subspan (3);
    }
    model.noiseVariance = std::exp (parameters[0]);
    return model;
}

Likelihood::Likelihood (std::vector<Observations> residualBlocks, PolynomialFit roughTrend)
    : data (std::move (residualBlocks)), trend (std::move (roughTrend))
{
}

Likelihood::Result Likelihood::operator() (const Model& model, Derivatives derivatives) const
{
    Result result;
    double count = 0.0, scatter = 0.0;
    std::vector<Factorisation> factors;
    Matrix gram = Matrix::Zero (1 + trend.terms(), 1 + trend.terms());
    for (const auto& block : data)
    {
        count += block.size() + block.scatterCount;
        scatter += block.scatter;
        gram += factors.emplace_back (block, model, trend).gram;
        result.value += logLikelihoodOf (0.0, factors.back().logDeterminant, static_cast<double> (block.size()),
                                         block.scatter, block.scatterCount, model.noiseVariance);
    }

    const TrendSolution solution (gram);
    result.value -= 0.5 * solution.misfit;
    result.bestGain = std::clamp ((solution.misfit + scatter / model.noiseVariance) / count, 0.01, 100.0);
    result.gainInValue = 0.5 * count * (result.bestGain - 1.0 - std::log (result.bestGain));
    if (derivatives == Derivatives::none)
        return result;

    result.gradient.resize (parametersOf (model).size());
    for (size_t i = 0; i < data.size(); ++i)
        addBlockGradient (result.gradient, data[i], factors[i], solution.combination, model,
                          derivatives == Derivatives::all);
    return result;
}
} // namespace sincere::gp
