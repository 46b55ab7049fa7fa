#pragma once

#include "Gp/Model.h"
#include "Gp/Observations.h"

#include <Eigen/Core>
#include <memory>

namespace sincere::gp
{
struct Prediction
{
    std::vector<double> mean, variance;
};

/// A model conditioned on observations, by one exact or Nyquist-sparse solve. It answers at any times, in any order;
/// times past the last observation are a forecast. Variances leave out the noise.
class Posterior
{
public:
    /// Throws std::length_error at once if the solve is too large; `estimate` takes a series of any length.
    Posterior (const Observations&, const Model&, const SolverOptions& = {});

    std::vector<double> mean (std::span<const double> times, const Quantity& = {}) const;
    Prediction predict (std::span<const double> times, const Quantity& = {}) const;
    Eigen::MatrixXd covariance (std::span<const double> times, const Quantity& = {}) const;

    /// Indexed [quantity][path][time]. Paths with the same number are drawn jointly.
    using Paths = std::vector<std::vector<std::vector<double>>>;
    Paths samplePaths (std::span<const double> times, int count, unsigned seed,
                       const std::vector<Quantity>& = { Quantity() }) const;

    /// At the best trend.
    double logLikelihood() const;

    /// Zero if the solve was exact.
    size_t inducingCount() const;

private:
    struct State;
    std::shared_ptr<const State> state;
};
} // namespace sincere::gp
