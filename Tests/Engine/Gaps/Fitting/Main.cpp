#include "Engine/Dsp/FlushDenormals.h"
#include "Engine/Repair/Detectors/Clicks/ClickDetector.h"
#include "Engine/Repair/Schedule/RepairPlan.h"
#include "Material.h"

#include <cstdio>
#include <filesystem>
#include <map>

namespace sincere::fitting
{
namespace
{
/// Harm to audio without any click counts this many times as much as other harm or good of the same size.
constexpr double costOfHarmToCleanAudio = 12.0;

/// Even the faintest change counts for this much, beside one as large as a millisecond of the programme.
constexpr double leastWeight = 0.05;

/// Past this much weight of clicks in a take, more counts for less: dense crackle must not outvote the rare click.
constexpr double crackleWeight = 5.0;

/// The solvers use longer models than the detector, and hear through a click, so they leave far less error.
constexpr double solverErrorShare = 0.05;

struct Example
{
    ClickFeatures features;
    bool doesGood = false;
    float weight = 0.0f;
};

/// Runs the detector over a take, and notes for each suspect whether its repair comes nearer to the clean audio.
/// Features depend on the earlier answers, so it gives those of a network, or without one the true ones.
class Collector final : public ClickDetector
{
public:
    Collector (const Timing& timing, const Take& source, const ClickNetwork* answers)
        : ClickDetector (RepairPlan (timing, 1).scanFormat()), take (source), network (answers),
          isClean (take.input == take.clean),
          energyPerMs (std::transform_reduce (take.clean.begin(), take.clean.end(), take.clean.begin(), 1e-20)
                       / static_cast<double> (take.clean.size()) * timing.samplesIn (1.0))
    {
        examples.reserve (take.input.size());
        Region::Channel channel (2 * static_cast<int> (take.input.size()));
        channel.observed.write (0, take.input);
        const auto format = RepairPlan (timing, 1).scanFormat();
        const Settings settings { .repairClicks = true };
        for (std::int64_t end = timing.tickSamples; end <= std::ssize (take.input); end += timing.tickSamples)
        {
            Scan scan (channel.observed, channel.mean, channel.damage, format, end);
            detect (scan, settings);
        }
    }

    std::vector<Example> examples;

private:
    double logOddsOf (const ClickSuspect& suspect, const ClickJudge& measured) noexcept override
    {
        double added = 0.0, left = 0.0;
        for (auto n = std::max<std::int64_t> (suspect.range.start, 0); n < suspect.range.end; ++n)
        {
            added += std::pow (take.input[n] - take.clean[n], 2);
            left += std::pow (measured.repairedAt (n) - take.clean[n], 2);
        }

        const auto doesGood = solverErrorShare * left < added;
        const auto size = std::min (leastWeight + std::sqrt ((doesGood ? added : left) / energyPerMs), 1.0);
        const auto cost = isClean ? costOfHarmToCleanAudio : 1.0;

        damagedWeight += doesGood ? size : 0.0;
        const auto weight = cost * size / std::sqrt (1.0 + damagedWeight / crackleWeight);
        examples.push_back ({ suspect.features, doesGood, static_cast<float> (weight) });
        return network != nullptr ? network->logOdds (suspect.features) : doesGood ? 3.0 : -3.0;
    }

    const Take& take;
    const ClickNetwork* network;
    bool isClean;
    double energyPerMs;
    double damagedWeight = 0.0;
};

/// One weight's step of AdamW.
struct Moments
{
    void step (float& weight, float& gradient, float rate) noexcept
    {
        constexpr auto weightDecay = 0.02f;
        mean += 0.1f * (gradient - mean);
        square += 0.002f * (gradient * gradient - square);
        weight -= rate * (mean / (std::sqrt (square) + 1e-6f) + weightDecay * weight);
        gradient = 0.0f;
    }

    float mean = 0.0f, square = 1.0f;
};

void addGradient (ClickNetwork& gradient, const ClickNetwork& network, const Example& example)
{
    const auto probability = 1.0f / (1.0f + std::exp (-network.logOdds (example.features)));
    const auto slope = probability - (example.doesGood ? 1.0f : 0.0f);
    gradient.outputBias += slope;
    for (std::size_t index = 0; index < network.units.size(); ++index)
    {
        const auto activation = network.units[index].activation (example.features);
        const auto innerSlope = activation > 0.0f ? slope * network.units[index].outputWeight : 0.0f;
        auto& unit = gradient.units[index];
        unit.outputWeight += slope * activation;
        unit.bias += innerSlope;
        for (std::size_t n = 0; n < unit.weights.size(); ++n)
            unit.weights[n] += innerSlope * example.features.values[n];
    }
}

/// Minimises the weighted cross-entropy, on features that are centred and scaled meanwhile.
ClickNetwork fitNetwork (std::vector<Example> examples, int batches, Dice& dice)
{
    std::array<float, ClickFeatures::featureCount> means {}, deviations {};
    for (std::size_t n = 0; n < means.size(); ++n)
    {
        double sum = 0.0, squares = 0.0;
        for (const auto& example : examples)
        {
            sum += example.features.values[n] / static_cast<double> (examples.size());
            squares += std::pow (example.features.values[n], 2) / static_cast<double> (examples.size());
        }
        means[n] = static_cast<float> (sum);
        deviations[n] = static_cast<float> (std::sqrt (squares - sum * sum + 1e-4));
        for (auto& example : examples)
            example.features.values[n] = (example.features.values[n] - means[n]) / deviations[n];
    }

    ClickNetwork network, gradient;
    std::vector<std::pair<float*, float*>> parameters { { &network.outputBias, &gradient.outputBias } };
    for (std::size_t index = 0; index < network.units.size(); ++index)
    {
        auto &unit = network.units[index], &slopes = gradient.units[index];
        parameters.insert (parameters.end(),
                           { { &unit.bias, &slopes.bias }, { &unit.outputWeight, &slopes.outputWeight } });
        for (std::size_t n = 0; n < unit.weights.size(); ++n)
            parameters.emplace_back (&unit.weights[n], &slopes.weights[n]);
    }
    for (const auto& parameter : parameters)
        *parameter.first = static_cast<float> (0.2 * dice.gaussian());

    constexpr int batchSize = 256;
    constexpr auto firstRate = 0.01f;
    std::vector<float> weights (examples.size());
    std::ranges::transform (examples, weights.begin(), &Example::weight);
    std::discrete_distribution<std::size_t> draw (weights.begin(), weights.end());
    std::vector<Moments> moments (parameters.size());
    for (int batch = 0; batch < batches; ++batch)
    {
        for (int n = 0; n < batchSize; ++n)
            addGradient (gradient, network, examples[draw (dice.generator)]);
        const auto rate = firstRate * static_cast<float> (batches - batch) / static_cast<float> (batches);
        for (std::size_t n = 0; n < parameters.size(); ++n)
            moments[n].step (*parameters[n].first, *parameters[n].second, rate);
    }

    for (auto& unit : network.units)
        for (std::size_t n = 0; n < means.size(); ++n)
        {
            unit.weights[n] /= deviations[n];
            unit.bias -= unit.weights[n] * means[n];
        }
    return network;
}

void printSource (const ClickNetwork& network)
{
    std::puts ("// Written by FitClicks. Fit again after changing the features: see docs/gaps-and-clicks.md.\n"
               "#include \"Engine/Repair/Detectors/Clicks/ClickNetwork.h\"\n\n"
               "namespace sincere\n{\n// clang-format off\nconst ClickNetwork fittedClickNetwork { { {");
    for (const auto& unit : network.units)
    {
        for (std::size_t n = 0; n < unit.weights.size(); ++n)
            std::printf ("%s %.3ff", n == 0 ? "    { {" : n % 11 == 0 ? ",\n       " : ",", unit.weights[n]);
        std::printf (" }, %.3ff, %.3ff },\n", unit.bias, unit.outputWeight);
    }
    std::printf ("} }, %.3ff };\n// clang-format on\n} // namespace sincere\n", network.outputBias);
}

/// Each round adds takes on which the last round's network gave the answers.
ClickNetwork fitInRounds (std::span<char*> paths)
{
    std::map<std::filesystem::path, std::vector<std::string>> byFolder;
    for (const std::filesystem::path path : paths)
        byFolder[path.parent_path()].push_back (path.string());
    std::vector<std::vector<std::string>> folders;
    folders.reserve (byFolder.size());
    for (const auto& folder : byFolder)
        folders.push_back (folder.second);

    const FlushDenormals flushDenormals;
    Dice dice;
    std::vector<Example> examples;
    std::optional<ClickNetwork> network;
    for (const auto takes : { 300, 2000, 5000 })
    {
        for (int index = 0; index < takes; ++index)
        {
            const auto take = makeTake (folders, dice);
            for (const auto window : { Window::live, Window::mix })
            {
                const Collector collector ({ window, take.sampleRateHz }, take, network ? &*network : nullptr);
                examples.insert (examples.end(), collector.examples.begin(), collector.examples.end());
            }
        }
        network = fitNetwork (examples, 5 * takes, dice);
        std::fprintf (stderr, "Fitted to %zu suspects\n", examples.size());
    }
    return network.value_or (ClickNetwork {});
}
} // namespace
} // namespace sincere::fitting

int main (int count, char** arguments)
{
    try
    {
        if (count < 2)
            throw std::invalid_argument ("Usage: FitClicks CLEAN-RECORDING... > FittedClickNetwork.cpp");
        sincere::fitting::printSource (sincere::fitting::fitInRounds ({ arguments + 1, arguments + count }));
        return 0;
    }
    catch (const std::exception& error)
    {
        std::fprintf (stderr, "%s\n", error.what());
        return 1;
    }
}
