#include "Gp/Posterior.h"
#include "Gp/Training.h"
#include "Series/Csv/Numbers.h"
#include "Series/Papers/Baselines.h"
#include "Series/Papers/Experiments.h"
#include "Series/Papers/Measures.h"

#include <array>

namespace sincere::series::papers
{
namespace
{
using Stereo = std::array<Series, 2>;

Series modulate (const Stereo& channels, double carrier)
{
    auto signal = channels[0];
    for (size_t i = 0; i < signal.times.size(); ++i)
    {
        const double angle = gp::twoPi * carrier * signal.times[i];
        signal.values[i] = channels[0].values[i] * std::cos (angle) + channels[1].values[i] * std::sin (angle);
    }
    return signal;
}

gp::Quantity channelOf (size_t index, double carrier)
{
    return index == 0 ? gp::Quantity::channel1 (carrier) : gp::Quantity::channel2 (carrier);
}

/// A draw from the centred sinc kernel, as the paper's sum of sinusoids with Gaussian amplitudes.
Series drawFromSinc (const Values& times, double bandwidth, Random& random)
{
    constexpr int lines = 200;
    Series draw { times, Values (times.size()), "Time" };
    for (int line = 0; line < lines; ++line)
    {
        const double rate = gp::twoPi * bandwidth / 2.0 * (line + 0.5) / lines, a = random.normal(),
                     b = random.normal();
        for (size_t i = 0; i < times.size(); ++i)
            draw.values[i] += (a * std::cos (rate * times[i]) + b * std::sin (rate * times[i])) / std::sqrt (lines);
    }
    return draw;
}

Series upsampledAboutAverage (Series heart)
{
    const auto times = evenlySpaced (0.0, 899.9, 9000);
    heart.values = cubicSpline ({ heart.times, heart.values }, times);
    heart.times = times;
    for (const double offset = average (heart.values); auto& value : heart.values)
        value -= offset;
    return heart;
}

plot::Panel errorAgainstRate (const Outcome& outcome, const Values& rates)
{
    plot::Panel panel { .title = "Median and 10% to 90%",
                        .x = { "Share of the 10 Hz samples observed" },
                        .y = { "Error (%)", 0.0 } };
    for (size_t c = 0; c < 2; ++c)
    {
        const auto ink = c == 0 ? plot::Ink::output : plot::Ink::prior;
        auto& spread = panel.ribbons.emplace_back (plot::Ribbon { .ink = ink, .x = rates });
        auto& median = panel.curves.emplace_back (
            plot::Curve { .name = "Channel " + std::to_string (c + 1), .ink = ink, .x = rates });
        for (size_t r = 0; r < rates.size(); ++r)
        {
            const auto& errors = outcome.findings[2 * r + c].values;
            spread.low.push_back (percentile (errors, 0.1));
            spread.high.push_back (percentile (errors, 0.9));
            median.y.push_back (percentile (errors, 0.5));
        }
    }
    return panel;
}
} // namespace

Outcome syntheticDemodulation (const Folder&, int runs)
{
    constexpr double carrier = 0.5, bandwidth = 0.15, noiseStd = 0.05;
    const auto times = evenlySpaced (0.0, 100.0, 1001);
    const gp::Model model { gp::sincKernel (1.0, carrier, bandwidth), noiseStd * noiseStd };

    Outcome outcome { .chart = { "Figure 2: two channels from 100 uneven samples" } };
    for (int run = 0; run < runs; ++run)
    {
        Random random (run);
        const Stereo channels { drawFromSinc (times, bandwidth, random), drawFromSinc (times, bandwidth, random) };
        const auto signal = modulate (channels, carrier);
        const auto data = random.observe (signal, 100, noiseStd);
        if (run == 0)
            outcome.chart.panels.push_back (
                posteriorPanel ("Modulated signal", signal, posteriorAt (times, data, model), data));

        for (size_t c = 0; c < 2; ++c)
        {
            const auto name = "Channel " + std::to_string (c + 1);
            const auto posterior = posteriorAt (times, data, model, channelOf (c, carrier));
            outcome.record (name + " error, %", errorPercent (posterior.mean, channels[c].values), "recovered");
            outcome.record (name + " inside the 95% band, %", coveragePercent (posterior, channels[c].values));
            if (run == 0)
                outcome.chart.panels.push_back (posteriorPanel (name, channels[c], posterior));
        }
    }
    return outcome;
}

Outcome heartDemodulation (const Folder& folder, int runs)
{
    constexpr double carrierHz = 2.0;
    const Stereo channels { upsampledAboutAverage (readHeartRate (folder / firstHeartFile)),
                            upsampledAboutAverage (readHeartRate (folder / secondHeartFile)) };
    const auto signal = modulate (channels, carrierHz);
    const double noiseStd = 0.2 * deviation (signal.values);
    const auto model =
        gp::train (Random (0).observe (signal, 1200, noiseStd), { .carrier = carrierHz, .trendDegree = gp::noTrend });

    Outcome outcome { .chart = { "Section 6.2: two heart rates on a 2 Hz carrier" } };
    const Values rates { 0.02, 0.04, 0.06, 0.1, 0.167, 0.33, 0.67 };
    for (int run = 0; run < runs; ++run)
        for (const double rate : rates)
        {
            const auto data = Random (run + 1).observe (signal, static_cast<size_t> (rate * 9000.0), noiseStd);
            const gp::Posterior posterior (data, model);
            for (size_t c = 0; c < 2; ++c)
            {
                const auto name = "Channel " + std::to_string (c + 1);
                outcome.record (
                    name + " error at rate " + numberText (rate) + ", %",
                    errorPercent (posterior.mean (signal.times, channelOf (c, carrierHz)), channels[c].values),
                    rate == 0.06 ? "the plateau begins" : "");
                if (run == 0 && rate == 0.167)
                    outcome.chart.panels.push_back (
                        posteriorPanel (name + " at rate 0.167", channels[c],
                                        posteriorAt (signal.times, data, model, channelOf (c, carrierHz))));
            }
        }

    outcome.chart.panels.insert (outcome.chart.panels.begin(), errorAgainstRate (outcome, rates));
    outcome.record ("Learnt bandwidth, Hz", model.kernel.support().front().width());
    return outcome;
}
} // namespace sincere::series::papers
