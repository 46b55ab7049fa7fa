#include "Gp/Maximise.h"

#include <exception>
#include <memory>
#include <nlopt.h>
#include <stdexcept>

namespace sincere::gp
{
namespace
{
struct Climb
{
    double evaluate (const double* position, double* gradient)
    {
        ++evaluations;
        auto parameters = parametersOf (start);
        for (size_t i = 0; i < freedoms.size(); ++i)
            for (const auto& [index, rate] : freedoms[i].direction)
                parameters[index] += rate * freedoms[i].scale * position[i];

        const auto model = withParameters (start, parameters);
        const auto result = objective (model, gradient != nullptr);
        for (size_t i = 0; gradient != nullptr && i < freedoms.size(); ++i)
        {
            gradient[i] = 0.0;
            for (const auto& [index, rate] : freedoms[i].direction)
                gradient[i] += rate * freedoms[i].scale * result.gradient[index];
        }

        // NLopt's own tolerances let L-BFGS creep on long after the gain has ceased to matter.
        idleSteps = result.value > bestValue + 0.02 ? 0 : idleSteps + 1;
        if (gradient != nullptr && idleSteps >= 6)
            nlopt_force_stop (optimiser);
        if (result.value > bestValue)
            std::tie (best, bestValue) = std::pair (model, result.value);
        return result.value;
    }

    static double callback (unsigned, const double* position, double* gradient, void* self)
    {
        auto& climb = *static_cast<Climb*> (self);
        try
        {
            return climb.evaluate (position, gradient);
        }
        catch (...)
        {
            // An exception must not cross NLopt's C code.
            climb.failure = std::current_exception();
            nlopt_force_stop (climb.optimiser);
            return 0.0;
        }
    }

    const Objective& objective;
    const Model& start;
    const std::vector<Freedom>& freedoms;
    nlopt_opt optimiser;

    Model best = start;
    double bestValue = -std::numeric_limits<double>::infinity();
    int evaluations = 0, idleSteps = 0;
    std::exception_ptr failure;
};
} // namespace

Model maximise (const Objective& objective, const Model& start, const std::vector<Freedom>& freedoms, Optimiser method)
{
    if (freedoms.empty())
        return start;

    const auto count = static_cast<unsigned> (freedoms.size());
    const bool usesGradient = method == Optimiser::lbfgs;
    const std::unique_ptr<nlopt_opt_s, decltype (&nlopt_destroy)> optimiser (
        nlopt_create (usesGradient ? NLOPT_LD_LBFGS : NLOPT_LN_BOBYQA, count), nlopt_destroy);

    std::vector<double> lowest, highest, firstSteps, position (count);
    for (const auto& freedom : freedoms)
    {
        lowest.push_back (std::min (0.0, freedom.lowest / freedom.scale));
        highest.push_back (std::max (lowest.back() + 1.0e-6, std::max (0.0, freedom.highest / freedom.scale)));
        firstSteps.push_back (std::min (1.0, (highest.back() - lowest.back()) / 4.0));
    }

    Climb climb { objective, start, freedoms, optimiser.get() };
    nlopt_set_max_objective (optimiser.get(), Climb::callback, &climb);
    nlopt_set_lower_bounds (optimiser.get(), lowest.data());
    nlopt_set_upper_bounds (optimiser.get(), highest.data());
    nlopt_set_initial_step (optimiser.get(), firstSteps.data());
    nlopt_set_vector_storage (optimiser.get(), 20);
    nlopt_set_xtol_abs1 (optimiser.get(), usesGradient ? 1.0e-4 : 1.0e-2);
    nlopt_set_maxeval (optimiser.get(), usesGradient ? 60 : 60 * static_cast<int> (count));

    double value = 0.0;
    const auto result = nlopt_optimize (optimiser.get(), position.data(), &value);
    if (climb.failure)
        std::rethrow_exception (climb.failure);
    if (result == NLOPT_OUT_OF_MEMORY)
        throw std::bad_alloc();

    // An NLopt that was built without the method refuses to start. After any other stop the best model so far stands.
    if (climb.evaluations == 0)
        throw std::runtime_error (std::string ("NLopt could not run ") + (usesGradient ? "L-BFGS" : "BOBYQA") + ": "
                                  + nlopt_result_to_string (result));
    return climb.best;
}
} // namespace sincere::gp
