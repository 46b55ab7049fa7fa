#include "Gp/Estimate.h"

#include "Gp/Cells.h"
#include "Gp/PolynomialFit.h"
#include "Gp/Posterior.h"

#include <future>
#include <numeric>
#include <stdexcept>
#include <thread>

namespace sincere::gp
{
namespace
{
/// Observations [begin, end), which answer for the times between two crossfades.
struct Window
{
    struct Fade
    {
        double start, end;

        /// An amplitude that rises from 0 to 1. Its square and the other window's add up to 1.
        double angleAt (double time) const
        {
            return time >= end ? twoPi / 4.0 : time <= start ? 0.0 : twoPi / 4.0 * (time - start) / (end - start);
        }
    };

    size_t begin, end;
    Fade in, out;
};

/// A window holds a fixed number of unknowns: observations, or Nyquist intervals if those are fewer. Short records
/// can afford a single one; for the longest, a quarter of it at each end is still enough context.
std::vector<Window> planWindows (const Observations& data, const Kernel& kernel)
{
    double nyquistRate = 0.0;
    for (const auto band : kernel.support())
        nyquistRate += 2.0 * band.width();

    const auto count = static_cast<double> (data.size());
    const double unknowns = std::max (96.0, std::sqrt (2.0e9 / count));
    constexpr size_t stepsPerWindow = 16, marginSteps = 4, coreSteps = stepsPerWindow - 2 * marginSteps;

    std::vector<size_t> steps { 0 };
    for (size_t i = 1; i < data.size(); ++i)
        if (std::min (static_cast<double> (i - steps.back()), (data.times[i] - data.times[steps.back()]) * nyquistRate)
            >= unknowns / stepsPerWindow)
            steps.push_back (i);

    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::vector<Window> windows { { 0, data.size(), { -infinity, -infinity }, { infinity, infinity } } };
    if (steps.size() <= 3 * stepsPerWindow)
        return windows;

    for (auto joint = marginSteps + coreSteps; joint + coreSteps < steps.size(); joint += coreSteps)
    {
        auto next = windows.back();
        next.begin = steps[joint - marginSteps];
        next.in = windows.back().out = { data.times[steps[joint]], data.times[steps[joint + 1]] };
        windows.back().end = steps[joint + 1 + marginSteps];
        windows.push_back (next);
    }
    return windows;
}

/// The model for windows long enough to resolve a narrow band: its surroundings, with the rest as noise.
Model narrowedTo (Band band, Model model)
{
    const auto whole = model.kernel;
    model.kernel = generalisedSincKernel ([&] (double f) { return whole.density (f); },
                                          Band::around (band.centre(), 3.0 * band.width()), 24);
    model.noiseVariance += std::max (0.0, whole.variance() - model.kernel.variance());
    return model;
}

/// Sums the windows' answers. Until the end, `deviation` holds variances and `paths` hold offsets from the mean.
class Blend
{
public:
    explicit Blend (const Request& wanted) : request (wanted), order (risingOrder (wanted.times))
    {
        const std::vector<double> zeros (order.size());
        const Estimate::Channel empty { zeros, zeros, { static_cast<size_t> (request.pathCount), zeros } };
        channels.assign (request.quantities.size(), empty);
    }

    /// Windows that are not neighbours may be added at the same time. Returns the number of inducing points.
    size_t add (const Observations& data, const Model& model, const Window& window)
    {
        const auto firstFrom = [&] (double time) {
            return std::partition_point (order.begin(), order.end(),
                                         [&] (size_t i) { return request.times[i] < time; });
        };
        const std::vector<size_t> rows (firstFrom (window.in.start), firstFrom (window.out.end));
        if (rows.empty())
            return 0;

        std::vector<double> times, gains;
        for (const auto row : rows)
        {
            times.push_back (request.times[row]);
            gains.push_back (std::sin (window.in.angleAt (times.back()))
                             * std::cos (window.out.angleAt (times.back())));
        }

        const Posterior posterior (data.slice (window.begin, window.end), model, request.solver);
        const auto seed = request.seed + 0x9e3779b9u * static_cast<unsigned> (window.begin);
        const auto paths = request.pathCount > 0
                               ? posterior.samplePaths (times, request.pathCount, seed, request.quantities)
                               : Posterior::Paths();

        for (size_t q = 0; q < channels.size(); ++q)
        {
            const auto [mean, variance] = posterior.predict (times, request.quantities[q]);
            for (size_t i = 0; i < rows.size(); ++i)
            {
                channels[q].mean[rows[i]] += gains[i] * gains[i] * mean[i];
                channels[q].deviation[rows[i]] += gains[i] * gains[i] * variance[i];
                for (int path = 0; path < request.pathCount; ++path)
                    channels[q].paths[path][rows[i]] += gains[i] * (paths[q][path][i] - mean[i]);
            }
        }
        return posterior.inducingCount();
    }

    std::vector<Estimate::Channel> finish (const PolynomialFit& trend)
    {
        for (size_t q = 0; q < channels.size(); ++q)
            for (size_t i = 0; i < order.size(); ++i)
            {
                if (request.quantities[q].includesTrend())
                    channels[q].mean[i] += trend (request.times[i]);
                channels[q].deviation[i] = std::sqrt (channels[q].deviation[i]);
                for (auto& path : channels[q].paths)
                    path[i] += channels[q].mean[i];
            }
        return std::move (channels);
    }

private:
    const Request& request;
    std::vector<size_t> order;
    std::vector<Estimate::Channel> channels;
};

/// The even windows and then the odd ones, so that the result does not depend on the number of threads.
size_t addWindows (Blend& blend, const Observations& data, const Model& model, const std::vector<Window>& windows)
{
    const size_t threads = std::clamp (std::thread::hardware_concurrency(), 1u, 8u);
    const auto addFrom = [&] (size_t first)
    {
        size_t inducingCount = 0;
        for (auto i = first; i < windows.size(); i += 2 * threads)
            inducingCount += blend.add (data, model, windows[i]);
        return inducingCount;
    };

    size_t inducingCount = 0;
    for (const size_t parity : { 0, 1 })
    {
        std::vector<std::future<size_t>> jobs;
        for (auto first = parity; first < std::min (windows.size(), 2 * threads); first += 2)
            jobs.push_back (std::async (std::launch::async, addFrom, first));
        for (auto& job : jobs)
            inducingCount += job.get();
    }
    return inducingCount;
}

double energyAboutAverage (const std::vector<double>& values)
{
    const double average = std::reduce (values.begin(), values.end()) / static_cast<double> (values.size());
    return std::accumulate (values.begin(), values.end(), 0.0,
                            [=] (double sum, double value) { return sum + (value - average) * (value - average); });
}
} // namespace

Estimate estimate (const Observations& observations, const Model& model, const Request& request)
{
    if (observations.size() == 0 || model.kernel.support().empty() || request.pathCount < 0)
        throw std::invalid_argument ("An estimate needs observations and a kernel with some variance");

    const bool isExact = request.solver.solver == Solver::exact;
    const PolynomialFit trend (observations, model.trendDegree + 1);
    auto data = trend.subtractedFrom (observations);
    if (! isExact)
        data = condense (data, model.kernel.support().back().high);

    auto windows = planWindows (data, isExact ? Kernel() : model.kernel);
    auto local = model;
    if (windows.size() > 1)
        local.trendDegree = std::min (model.trendDegree, 0);

    Estimate result;
    if (windows.size() > 1 && request.quantities.size() == 1)
    {
        const auto band = request.quantities[0].band;
        const double cyclesApart = band.width() * 2.0 * data.duration() / static_cast<double> (windows.size());
        result.narrowedModel = cyclesApart < 4.0 && model.kernel.variance (band) > 0.0;
        if (result.narrowedModel)
        {
            local = narrowedTo (band, local);
            data = condense (data, local.kernel.support().back().high);
            windows = planWindows (data, local.kernel);
        }
    }

    Blend blend (request);
    result.windowCount = windows.size();
    result.inducingCount = addWindows (blend, data, local, windows);
    result.channels = blend.finish (trend);
    return result;
}

double energyShare (const Observations& data, const Model& model, Band band)
{
    const auto parts = estimate (data, model, { .times = data.times, .quantities = { { band }, {} } }).channels;
    const double total = energyAboutAverage (parts[1].mean);
    return total > 0.0 ? std::min (1.0, energyAboutAverage (parts[0].mean) / total) : 0.0;
}
} // namespace sincere::gp
