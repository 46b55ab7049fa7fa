#include "Files.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"
#include "Series/SeriesOutputs.h"
#include "Support/Catch.h"

#include <array>
#include <cmath>

using namespace sincere;
using namespace sincere::series;
using namespace sincere::test;

namespace
{
double slowPart (double t)
{
    return 100.0 + 0.5 * t + 2.0 * std::sin (0.4 * t);
}

double fastPart (double t)
{
    return 0.6 * std::cos (gp::twoPi * 0.5 * t) - 0.8 * std::sin (gp::twoPi * 0.5 * t);
}

/// 200 rows in no order, with noise of 0.03, of which every tenth is missing.
std::string unevenTable (const std::function<double (double)>& signal)
{
    std::mt19937 random (1);
    std::uniform_real_distribution<double> uniform;
    std::string text = "time,\"le\"\"vel\"\n";
    for (int i = 0; i < 200; ++i)
    {
        const double time = 60.0 * uniform (random);
        text += numberText (time) + ','
                + (i % 10 == 0 ? "NA" : numberText (signal (time) + 0.1 * (uniform (random) - 0.5))) + '\n';
    }
    return text;
}

struct Workspace
{
    double errorIn (const std::string& column, const std::function<double (double)>& truth) const
    {
        const auto written = readSeries (outputs.table, { .valueColumn = column });
        double squares = 0.0;
        for (size_t i = 0; i < written.times.size(); ++i)
            squares += std::pow (written.values[i] - truth (written.times[i]), 2);
        return std::sqrt (squares / static_cast<double> (written.times.size()));
    }

    bool refuses (const std::string& cause) const
    {
        const auto complaint = complaintOf ([this] { runSeriesToFiles (job, outputs); });
        UNSCOPED_INFO (complaint);
        return complaint.find (cause) != std::string::npos;
    }

    static double both (double t) { return slowPart (t) + fastPart (t); }

    ScratchFolder folder;
    SeriesJob job { .input = saved (folder / "in.csv", unevenTable (both)) };
    SeriesOutputs outputs { .table = folder / "out.csv" };
};
} // namespace

TEST_CASE_METHOD (Workspace, "Every prior reconstructs a series with a trend, one row for each of the input's")
{
    job.prior = GENERATE (Prior::flat, Prior::adaptive, Prior::smooth);
    CAPTURE (nameIn (priorNames, *job.prior));
    runSeriesToFiles (job, outputs);
    CHECK (contentsOf (outputs.table).starts_with ("time,mean,std\n"));
    CHECK (readSeries (outputs.table, { .valueColumn = "std" }).times == readSeries (job.input).times);
    CHECK (errorIn ("mean", both) < 0.08);
}

TEST_CASE_METHOD (Workspace, "Filtering keeps the trend in a low-pass and leaves it out of a band-pass")
{
    const bool isLowPass = GENERATE (true, false);
    job.mode = Mode::filter;
    job.band = isLowPass ? "0:0.25" : "0.4:0.6";
    job.at = "5:55:0.1";
    outputs.report = folder / "report.json";
    outputs.plot = folder / "plot.png";
    size_t panelCount = 0;
    outputs.writeChart = [&] (const plot::Chart& chart, const std::filesystem::path&)
    { panelCount = chart.panels.size(); };
    runSeriesToFiles (job, outputs);

    CHECK (errorIn ("mean", isLowPass ? slowPart : fastPart) < 0.03);
    CHECK (contentsOf (outputs.table).find ("\n5.3,") != std::string::npos);
    CHECK (contentsOf (outputs.report).find (R"("value": "le\"vel")") != std::string::npos);
    CHECK (contentsOf (outputs.report).find ("energy_share") != std::string::npos);
    CHECK (panelCount == (isLowPass ? 2 : 3));
}

TEST_CASE_METHOD (Workspace, "Demodulation gives both channels, and a seed gives the same samples")
{
    job = {
        .input = saved (job.input, unevenTable (fastPart)), .mode = Mode::demodulate, .carrier = 0.5, .sampleCount = 1
    };
    runSeriesToFiles (job, outputs);
    const auto first = contentsOf (outputs.table);
    CHECK (first.starts_with ("time,mean1,std1,mean2,std2,sample1_1,sample1_2\n"));
    CHECK (errorIn ("mean1", [] (double) { return 0.6; }) < 0.03);
    CHECK (errorIn ("mean2", [] (double) { return -0.8; }) < 0.03);

    outputs.mayReplace = true;
    runSeriesToFiles (job, outputs);
    CHECK (contentsOf (outputs.table) == first);
}

TEST_CASE_METHOD (Workspace, "Dates count in days and are written back as dates")
{
    std::string text = "date,y\n";
    for (int day = 0; day < 60; ++day)
        text += dateText (86400.0 * day, false) + ',' + numberText (std::sin (gp::twoPi * day / 7.0)) + '\n';
    job = { .input = saved (job.input, text), .band = "0.13:0.15", .at = "1970-01-08:1970-01-09:0.25" };
    runSeriesToFiles (job, outputs);

    CHECK (contentsOf (outputs.table).find ("\n1970-01-08T06:00:00,") != std::string::npos);
    CHECK (errorIn ("mean", [] (double seconds) { return std::sin (gp::twoPi * seconds / 604800.0); }) < 1.0e-3);

    job.at = "1970-01-08T06:30:1970-01-08 18:30:00:0.25";
    outputs.mayReplace = true;
    runSeriesToFiles (job, outputs);
    CHECK (readSeries (outputs.table, { .valueColumn = "std" }).times == std::vector { 628200.0, 649800.0, 671400.0 });

    job.band = "0.9:1.1";
    CHECK (refuses ("--time-unit"));
}

TEST_CASE_METHOD (Workspace, "Numbers of eight digits are dates if all of them can be")
{
    const auto dated = readSeries (saved (job.input, "day,y\n20240131,1\n20240201,2\n"));
    CHECK (dated.hasDates);
    CHECK (dated.times[1] - dated.times[0] == 86400.0);
    CHECK_FALSE (readSeries (saved (job.input, "day,y\n20240131,1\n20240132,2\n")).hasDates);
}

TEST_CASE_METHOD (Workspace, "A plot shows the posterior over days that have no row")
{
    std::mt19937 random (1);
    std::normal_distribution<double> normal;
    std::string text = "day,y\n";
    double level = 0.0;
    for (int day = 0; day < 200; ++day)
        if (level += normal (random); day < 60 || day >= 130)
            text += std::to_string (day) + ',' + numberText (level) + '\n';
    job = { .input = saved (job.input, text), .sampleCount = 1 };
    const auto result = runSeries (job);
    const auto panel = seriesChart (job, result).panels[0];

    const auto& band = panel.ribbons[0];
    const auto middle = static_cast<size_t> (std::ranges::lower_bound (band.x, 95.0) - band.x.begin());
    REQUIRE (band.x[middle] < 95.5);
    const auto expected = result.answer ({ .times = { band.x[middle] } }).channels[0];
    CHECK (expected.deviation[0] > 2.0);
    CHECK (band.high[middle] == Approx (expected.mean[0] + 1.96 * expected.deviation[0]).margin (1.0e-3));
    CHECK (panel.curves.back().y[middle] == Approx (expected.mean[0]).margin (1.0e-3));

    // The output has no sample there, so none is drawn.
    CHECK (std::isnan (panel.curves[1].y[middle]));
}

TEST_CASE_METHOD (Workspace, "By default a spike is kept and reported, and under a band it is not")
{
    job.input = saved (job.input, unevenTable (slowPart) + "30," + numberText (slowPart (30.0) + 5.0) + '\n');
    CHECK (runSeriesToFiles (job, outputs).find ("spikes, with wide error bars: 1 ") != std::string::npos);
    CHECK (readSeries (outputs.table, { .valueColumn = "mean" }).values.back() == Approx (slowPart (30.0) + 5.0));

    job.band = "0:0.1";
    CHECK (runSeries (job).estimate.channels[0].mean.back() < slowPart (30.0) + 0.5);
}

TEST_CASE_METHOD (Workspace, "With a column of errors, the posterior is that of dense regression with that noise")
{
    // Two readings at one time, and two more so far away that the sinc is zero between them all.
    job = { .input = saved (job.input, "t,y,sigma\n0,1,0.5\n0,3,2\n1,NA,\n4,-2,0.1\n9,1,1\n"),
            .bandwidth = 1.0,
            .signalStd = 1.0,
            .trendDegree = gp::noTrend };
    const auto posterior = runSeries (job).estimate.channels[0];
    const std::array precisions { 5.25, 5.25, 1.0, 101.0, 2.0 }, information { 4.75, 4.75, 0.0, -200.0, 1.0 };
    for (size_t row = 0; row < precisions.size(); ++row)
    {
        CHECK (posterior.mean[row] == Approx (information[row] / precisions[row]).margin (1.0e-6));
        CHECK (posterior.deviation[row] == Approx (std::pow (precisions[row], -0.5)).margin (1.0e-6));
    }

    saved (job.input, "t,y,sigma\n0,1,0.5\n1,3,0\n4,-2,0.1\n");
    CHECK (refuses ("line 3: the value needs an error above 0"));
    job.reading.valueColumn = "y";
    CHECK (runSeries (job).input.errors.empty());
}

TEST_CASE_METHOD (Workspace, "Errors improve a series, also where a few readings are far more precise than the rest")
{
    const auto preciseShare = GENERATE (0.05, 0.5);
    double withErrors = 0.0, without = 0.0;
    for (const unsigned seed : { 1U, 2U, 3U })
    {
        std::mt19937 random (seed);
        const auto uniform = [&] { return static_cast<double> (random()) / std::mt19937::max(); };
        std::string text = "err,t,y\n";
        for (int i = 0; i < 150; ++i)
        {
            const double time = 60.0 * uniform(), error = uniform() < preciseShare ? 0.003 : 0.3;
            text += numberText (error) + ',' + numberText (time) + ','
                    + numberText (slowPart (time) + error * std::sqrt (12.0) * (uniform() - 0.5)) + '\n';
        }
        outputs.mayReplace = true;
        runSeriesToFiles ({ .input = saved (job.input, text) }, outputs);
        withErrors += errorIn ("mean", slowPart);
        runSeriesToFiles ({ .input = job.input, .reading = { .valueColumn = "y" } }, outputs);
        without += errorIn ("mean", slowPart);
    }
    CHECK (withErrors < (preciseShare < 0.1 ? 0.6 : 0.05) * without);
}

TEST_CASE_METHOD (Workspace, "Absent dates get rows, by the series' own spacing")
{
    const auto [present, absent] = GENERATE (table<std::vector<std::string>, std::vector<std::string>> ({
        { { "2024-02-27", "2024-03-02", "2024-02-26", "2024-03-03" }, { "2024-02-28", "2024-02-29", "2024-03-01" } },
        { { "2024-01-01", "2024-01-08", "2024-01-29", "2024-01-29" }, { "2024-01-15", "2024-01-22" } },
        { { "2023-11-01", "2023-12-01", "2024-03-01" }, { "2024-01-01", "2024-02-01" } },
        { { "2023-11-30", "2023-12-31", "2024-03-31" }, { "2024-01-31", "2024-02-29" } },
        { { "1965-07-04", "1966-07-04", "1969-07-04" }, { "1967-07-04", "1968-07-04" } },
        { { "2024-01-01T10:00:01", "2024-01-01T10:10:00", "2024-01-01T10:30:02" }, { "2024-01-01T10:20:01" } },
        { { "0.1", "0.2", "0.5" }, { "0.3", "0.4" } },
    }));
    std::string text = "time,y\n";
    for (const auto& time : present)
        text += time + ',' + std::to_string (text.size() % 7) + '\n';
    job = { .input = saved (job.input, text), .fillsAbsentTimes = true };
    runSeriesToFiles (job, outputs);

    auto expected = present;
    expected.insert (expected.end(), absent.begin(), absent.end());
    std::ranges::sort (expected);
    std::vector<std::string> written;
    std::istringstream lines (contentsOf (outputs.table));
    for (std::string line; std::getline (lines, line);)
        written.push_back (line.substr (0, line.find (',')));
    CHECK (std::vector (written.begin() + 1, written.end()) == expected);
}

TEST_CASE_METHOD (Workspace, "Uneven times cannot be filled, and dates are drawn on a calendar")
{
    job.fillsAbsentTimes = true;
    CHECK (refuses ("no even spacing"));

    job = { .input = saved (job.input, "date,y\n2024-01-01,1\n2024-01-02,3\n2024-01-05,2\n") };
    CHECK (runSeriesToFiles (job, outputs).ends_with ("--fill would add rows for 2 absent dates."));
    const auto panel = seriesChart (job, runSeries (job)).panels[0];
    CHECK (panel.x.calendar);
    CHECK (panel.curves[0].x == std::vector { 1704067200.0, 1704153600.0, 1704412800.0 });
    CHECK (panel.ribbons[0].x.back() == 1704412800.0);
}

TEST_CASE_METHOD (Workspace, "Nothing is overwritten by accident")
{
    saved (outputs.table, "precious");
    CHECK (refuses ("out.csv"));
    CHECK (contentsOf (outputs.table) == "precious");

    outputs = { .table = folder / "." / "in.csv", .mayReplace = true };
    CHECK (refuses ("never replaced"));
    outputs = { .table = folder / "new.csv", .report = folder / "new.csv" };
    CHECK (refuses ("two outputs"));
}

TEST_CASE_METHOD (Workspace, "A mistake names its option and leaves no file")
{
    const auto [mistaken, cause] =
        GENERATE (table<SeriesJob, std::string> ({ { { .mode = Mode::filter }, "--band" },
                                                   { { .mode = Mode::demodulate }, "--carrier" },
                                                   { { .noiseStd = -1.0 }, "--noise-std" },
                                                   { { .band = "2:1" }, "--band" },
                                                   { { .at = "0:1:0" }, "--at" },
                                                   { { .at = "0:1e12:1" }, "too many" } }));
    job = mistaken;
    job.input = folder / "in.csv";
    CHECK (refuses (cause));
    CHECK (std::distance (std::filesystem::directory_iterator (folder / ""), {}) == 1);
}
