#include "Files/Audio/AudioReader.h"
#include "Files/FileError.h"
#include "Gp/Posterior.h"
#include "Gp/Training.h"
#include "Series/Papers/Baselines.h"
#include "Series/Papers/Experiments.h"
#include "Series/Papers/Measures.h"

#include <bit>

namespace sincere::series::papers
{
namespace
{
constexpr double speechRateHz = 16000.0, speechCutoffHz = 750.0;
constexpr size_t excerptLength = 1000;

/// Consecutive stretches of the low-passed recording, loudest first.
std::vector<Series> speechExcerpts (const std::filesystem::path& path)
{
    AudioReader reader (path);
    const auto frames = static_cast<size_t> (std::min<std::int64_t> (reader.info().frames, 1 << 20));
    if (reader.info().channels != 1 || reader.info().sampleRateHz != speechRateHz || frames < excerptLength)
        throw FileError (path, "the experiment needs mono speech at 16 kHz");

    Values samples (std::bit_ceil (frames));
    reader.readExactly (samples.data(), static_cast<int> (frames));
    samples = brickWall (samples, { 0.0, speechCutoffHz / speechRateHz });

    std::vector<Series> excerpts;
    const auto times = evenlySpaced (0.0, (excerptLength - 1) / speechRateHz, excerptLength);
    for (size_t begin = 0; begin + excerptLength <= frames; begin += excerptLength)
        excerpts.push_back (
            { times, { samples.data() + begin, samples.data() + begin + excerptLength }, "Time (s)", "Amplitude" });
    std::sort (excerpts.begin(), excerpts.end(),
               [] (const Series& a, const Series& b) { return deviation (a.values) > deviation (b.values); });
    return excerpts;
}

double leakageDb (const Values& power)
{
    // Two bins above the cut-off still hold the window's own main lobe.
    double above = 0.0, total = 0.0;
    for (size_t k = 0; k < power.size(); ++k)
    {
        total += power[k];
        above += static_cast<double> (k) > speechCutoffHz / speechRateHz * excerptLength + 2.0 ? power[k] : 0.0;
    }
    return 10.0 * std::log10 (above / total);
}

plot::Panel speechSpectrumPanel (const std::string& method, const Values& power, const Values& truePower)
{
    const auto frequencies = evenlySpaced (0.0, speechRateHz / 2.0, power.size());
    const double peak = *std::max_element (truePower.begin(), truePower.end());
    return { .title = method,
             .x = { "Frequency (Hz)", 0.0, 2000.0 },
             .y = { "Power", 1.0e-9 * peak, 3.0 * peak, true },
             .curves = { { "Truth", plot::Ink::response, plot::Curve::Style::thin, frequencies, truePower },
                         { "Reconstruction", plot::Ink::output, plot::Curve::Style::line, frequencies, power } } };
}

/// 600 of the first 800 samples: ten gaps of ten seconds, one at a random place in each 40.
gp::Observations withGaps (const Series& series, Random& random)
{
    gp::Observations kept;
    for (size_t begin = 0; begin < series.times.size(); begin += 80)
        for (size_t i = 0, gap = 1 + static_cast<size_t> (random.uniform() * 59.0); i < 80; ++i)
            if (i < gap || i >= gap + 20)
                kept.append (series.times[begin + i], series.values[begin + i], 1.0);
    return kept;
}
} // namespace

Outcome heartRate (const Folder& folder, int runs)
{
    const auto whole = readHeartRate (folder / firstHeartFile);
    const auto past = leadingRows (whole, 1500, firstHeartFile);

    Outcome outcome;
    for (int run = 0; run < runs; ++run)
    {
        const auto data = Random (run).observe (past, 500);
        const auto model = gp::train (data), other = gp::train (data, { .optimiser = gp::Optimiser::bobyqa });
        const auto posterior = posteriorAt (whole.times, data, model, {}, run == 0 ? 1 : 0);

        outcome.record ("Band's upper edge by L-BFGS, Hz", model.kernel.support().back().high);
        outcome.record ("Band's upper edge by BOBYQA, Hz", other.kernel.support().back().high);
        outcome.record (
            "Difference of their log likelihoods",
            std::abs (gp::Posterior (data, model).logLikelihood() - gp::Posterior (data, other).logLikelihood()),
            "similar results");
        outcome.record ("Reconstruction error, %", errorPercent (posterior.mean, past.values));
        outcome.record ("Inside the 95% band, with the forecast, %",
                        coveragePercent (posterior, whole.values, model.noiseVariance));

        if (run == 0)
            outcome.chart = { "Figure 1: a heart rate from a third of its samples",
                              { spectrumPanel (data, model, "Frequency (Hz)"), kernelPanel (model.kernel, 50.0),
                                posteriorPanel ("Reconstruction, and a forecast from 750 s", whole, posterior,
                                                data) } };
    }
    return outcome;
}

Outcome nyquistLimit (const Folder&, int runs)
{
    const gp::Model model { gp::sincKernel (1.0, 0.0, 1.0) };
    Outcome outcome;
    for (int run = 0; run < runs; ++run)
        for (const int count : { 10, 100, 1000 })
        {
            Random random (run);
            gp::Observations data;
            for (int i = -count / 2; i < count / 2; ++i)
                data.append (i + 0.5, random.normal(), 1.0);

            Series formula { evenlySpaced (-8.0, 8.0, 321), Values (321), "Time (Nyquist intervals)" };
            for (size_t i = 0; i < formula.times.size(); ++i)
                for (size_t j = 0; j < data.size(); ++j)
                    formula.values[i] += data.values[j] * gp::sinc (formula.times[i] - data.times[j]);

            const auto posterior = posteriorAt (formula.times, data, model);
            const auto samples = std::to_string (count) + " samples";
            outcome.record ("Variance between the middle two of " + samples, std::pow (posterior.deviation[160], 2),
                            "tends to 0");
            if (count == 1000)
                outcome.record ("RMS distance from Whittaker-Shannon",
                                std::sqrt (meanSquaredError (posterior.mean, formula.values)), "0");
            if (run == 0)
            {
                auto& panel = outcome.chart.panels.emplace_back (posteriorPanel (samples, formula, posterior, data));
                panel.x = { formula.timeName, -8.0, 8.0 };
                panel.curves.back().name = "Whittaker-Shannon";
            }
        }
    outcome.chart.title = "Proposition 3: noiseless samples at the Nyquist rate";
    return outcome;
}

Outcome speech (const Folder& folder, int runs)
{
    const auto excerpts = speechExcerpts (folder / speechFile);
    Outcome outcome { .chart = { "Section 6.1: speech below 750 Hz from 200 noisy samples of 1000" } };
    for (int run = 0; run < runs; ++run)
    {
        const auto& truth = excerpts[run % std::min<size_t> (35, excerpts.size())];
        const auto data = Random (run).observe (truth, 200, 0.1 * deviation (truth.values));
        const auto posteriorBy = [&] (const gp::Training& training)
        { return posteriorAt (truth.times, data, gp::train (data, training), {}, run == 0 ? 5 : 0); };

        const auto bySinc = posteriorBy ({ .family = gp::Family::sinc, .trendDegree = gp::noTrend });
        const std::vector<std::pair<std::string, Values>> methods {
            { "sinc", bySinc.mean },
            { "generalised sinc", posteriorBy ({ .family = gp::Family::generalisedSinc,
                                                 .carrier = 0.0,
                                                 .bandwidth = 2.0 * speechCutoffHz,
                                                 .trendDegree = gp::noTrend })
                                      .mean },
            { "spectral mixture",
              posteriorBy ({ .family = gp::Family::spectralMixture, .trendDegree = gp::noTrend }).mean },
            { "cubic spline", cubicSpline (data, truth.times) }
        };

        for (const auto& [method, mean] : methods)
            outcome.record ("Error, %: " + method, errorPercent (mean, truth.values), method == "sinc" ? "6.71" : "");
        for (const auto& [method, mean] : methods)
        {
            const auto power = powerSpectrum (mean);
            outcome.record ("Power above 750 Hz, dB: " + method, leakageDb (power),
                            method == "sinc" ? "the least" : "");
            if (auto& panels = outcome.chart.panels; run == 0)
            {
                panels.push_back (speechSpectrumPanel (method, power, powerSpectrum (truth.values)));
                panels.back().besidePrevious = panels.size() % 2 == 0;
            }
        }
        if (run == 0)
            outcome.chart.panels.push_back (posteriorPanel ("Sinc kernel", truth, bySinc, data));
    }
    return outcome;
}

Outcome sparseHeartRate (const Folder& folder, int runs)
{
    const auto truth = leadingRows (readHeartRate (folder / firstHeartFile), 800, firstHeartFile);
    Outcome outcome;
    for (int run = 0; run < runs; ++run)
    {
        Random random (run);
        const auto data = withGaps (truth, random);
        const auto model =
            gp::train (data, { .family = gp::Family::generalisedSinc, .carrier = 0.0, .bandwidth = 0.12 });
        const double exactError =
            errorPercent (gp::Posterior (data, model, { gp::Solver::exact }).mean (truth.times), truth.values);
        outcome.record ("Exact posterior's error, %", exactError);

        const gp::SolverOptions lean { .solver = gp::Solver::sparse, .oversampling = 1.05, .marginPoints = 2 };
        for (const auto& [name, options] :
             { std::pair ("Lean grid", lean), { "Default grid", { gp::Solver::sparse } } })
        {
            const gp::Posterior sparse (data, model, options);
            outcome.record (name + std::string (": inducing points"), static_cast<double> (sparse.inducingCount()),
                            options.marginPoints == lean.marginPoints ? "54" : "");
            outcome.record (name + std::string (": error over the exact one's"),
                            errorPercent (sparse.mean (truth.times), truth.values) / exactError);
        }

        if (run == 0)
        {
            const auto posterior = gp::estimate (data, model, { .times = truth.times, .solver = lean });
            outcome.chart = { "Section 6.4: a generalised sinc kernel, Nyquist-sparse",
                              { spectrumPanel (data, model, "Frequency (Hz)"), kernelPanel (model.kernel, 100.0),
                                posteriorPanel (std::to_string (posterior.inducingCount)
                                                    + " inducing points for 600 observations",
                                                truth, posterior.channels[0], data) } };
        }
    }
    return outcome;
}
} // namespace sincere::series::papers
