#include "Plots/BouncePlot.h"
#include "Plots/Frame.h"
#include "Plots/Palette.h"
#include "Plots/Spectrum.h"
#include "Support/Catch.h"
#include "Support/Signals.h"

namespace sincere::plot
{
namespace
{
constexpr double rateHz = 48000.0;
constexpr auto notANumber = std::numeric_limits<double>::quiet_NaN();

std::string labelsOf (const Scale& scale, int most)
{
    std::string text;
    for (const auto& tick : scale.ticks (most))
        if (! tick.label.empty())
            text += (text.empty() ? "" : " ") + tick.label;
    return text;
}

Chart bounceChart (const test::Signal& before, const test::Signal& after, const std::vector<RepairEvent>& events = {})
{
    BouncePlot gathered (rateHz, 1);
    for (const auto& event : events)
        gathered.addRepair (event);

    const test::Signal deviation (before.size(), 0.01f);
    const float* const audio[] { before.data(), after.data(), deviation.data() };
    gathered.addAudio (audio, audio + 1, audio + 2, static_cast<int> (before.size()));
    return gathered.finish ("test");
}

juce::Image writtenAndReadBack (const Chart& chart)
{
    const juce::TemporaryFile file (".png");
    writeChartPng (chart, file.getFile().getFullPathName().toStdString());
    return juce::ImageFileFormat::loadFrom (file.getFile());
}
} // namespace

TEST_CASE ("Ticks fall on round values")
{
    CHECK (labelsOf ({ 20.0, 24000.0, true }, 12) == "20 50 100 200 500 1k 2k 5k 10k 20k");
    CHECK (labelsOf ({ 20.0, 24000.0, true }, 5) == "100 1k 10k");
    CHECK (labelsOf ({ 1e-8, 1.0, true }, 4) == "1e-8 1e-6 0.0001 0.01 1");
    CHECK (labelsOf ({ -1.1, 1.1 }, 5) == "-1.0 -0.5 0 0.5 1.0");
    CHECK (labelsOf ({ 1958.2, 2001.9 }, 3) == "1960 1980 2000");
}

TEST_CASE ("A calendar's ticks fall on whole years, months, days or hours")
{
    constexpr double day = 86400.0, year2024 = 1704067200.0;
    const auto labels = [] (double from, double to) { return labelsOf ({ from, to, false, true }, 4); };
    CHECK (labels (-4400.0 * day, 11700.0 * day) == "1960 1980 2000");
    CHECK (labels (year2024 - day, year2024 + 100.0 * day) == "2024-01 2024-02 2024-03 2024-04");
    CHECK (labels (year2024 + 50.0 * day, year2024 + 75.0 * day) == "2024-02-26 2024-03-04 2024-03-11");
    CHECK (labels (-0.3 * day, 0.3 * day) == "1969-12-31 18:00 1970-01-01 00:00 1970-01-01 06:00");
    CHECK (Scale { year2024, year2024 + 100.0 * day, false, true }.ticks (4)[2].value == year2024 + 60.0 * day);
}

TEST_CASE ("A fitted scale holds the data, whatever they are")
{
    Panel panel;
    panel.curves.push_back ({ "", Ink::output, Curve::Style::line, { 3.0, 3.0, 3.0 }, { -2.0, notANumber, 5.0 } });
    CHECK (horizontalScaleOf (panel).proportionOf (3.0) == Approx (0.5));
    CHECK (verticalScaleOf (panel).minimum < -2.0);
    CHECK (verticalScaleOf (panel).maximum > 5.0);

    panel.y.logarithmic = true;
    CHECK (verticalScaleOf (panel).proportionOf (5.0) == Approx (0.5));
    CHECK (verticalScaleOf ({}).maximum > verticalScaleOf ({}).minimum);
}

TEST_CASE ("White noise reads its own level across a bounce's spectrum")
{
    const auto chart = bounceChart (test::seededNoise (480000, 1, 0.1), test::seededNoise (480000, 2, 0.001));
    for (const auto& [curve, levelDb] : { std::pair (0, -20.0), std::pair (1, -60.0) })
    {
        const auto& levels = chart.panels[0].curves[curve].y;
        CHECK (*std::min_element (levels.begin(), levels.end()) > levelDb - 1.5);
        CHECK (*std::max_element (levels.begin(), levels.end()) < levelDb + 1.5);
    }
}

TEST_CASE ("A bounce's plot keeps a lone peak and shows the largest repair close up")
{
    const auto clean = test::tone (200000, 440.0, rateHz, 0.1);
    auto damaged = clean;
    damaged[30000] = 0.3f;
    damaged[150000] = 0.9f;
    const auto chart = bounceChart (
        damaged, clean,
        { { 0, RepairEvent::Kind::click, { 30000, 30001 } }, { 0, RepairEvent::Kind::click, { 150000, 150001 } } });
    REQUIRE (chart.panels.size() == 3);

    const auto& input = chart.panels[1].ribbons.back();
    const auto peak = std::max_element (input.high.begin(), input.high.end());
    CHECK (input.high.size() <= 2048);
    CHECK (*peak == Approx (0.9));
    CHECK (input.x[peak - input.high.begin()] == Approx (3.125).margin (0.003));
    CHECK (chart.panels[1].spans.size() == 2);

    const auto& closeUp = chart.panels[2];
    const auto start =
        std::find (closeUp.curves[0].y.begin(), closeUp.curves[0].y.end(), 0.9f) - closeUp.curves[0].y.begin();
    CHECK (closeUp.title == "Click at 3.125 s");
    CHECK (closeUp.curves[0].x.at (start) == Approx (0.0).margin (1e-9));
    CHECK (closeUp.ribbons[0].high.at (start) == Approx (clean[150000] + 0.0196).margin (1e-6));
}

TEST_CASE ("A bounce's plot counts every kind of repair")
{
    const auto audio = test::seededNoise (1000);
    for (std::size_t kind = 0; kind < RepairEvent::kindNames.size(); ++kind)
    {
        const RepairEvent event { 0, static_cast<RepairEvent::Kind> (kind), { 500, 502 } };
        const auto title = bounceChart (audio, audio, { event }).panels[1].title;
        CHECK (title.find (event.kindName()) != std::string::npos);
        CHECK (title.ends_with (": 1"));
    }
}

TEST_CASE ("Curves are drawn where their values lie, with gaps where they have none")
{
    Panel panel;
    panel.curves.push_back (
        { "", Ink::output, Curve::Style::line, { 0.0, 4.0, 5.0, 6.0, 10.0 }, { 7.45, 7.45, notANumber, 2.45, 2.45 } });
    juce::Image image (juce::Image::ARGB, 100, 100, true, juce::SoftwareImageType());
    {
        juce::Graphics g (image);
        Frame { image.getBounds().toFloat(), { 0.0, 10.0 }, { 0.0, 10.0 } }.paintData (g, panel);
    }
    CHECK (image.getPixelAt (20, 25).getAlpha() > 240);
    CHECK (image.getPixelAt (80, 75).getAlpha() > 240);
    CHECK (image.getPixelAt (50, 50).isTransparent());
}

TEST_CASE ("Any bounce, however short, is written as a PNG")
{
    auto audio = test::seededNoise (GENERATE (0, 1, 300));
    if (audio.size() > 1)
        audio[1] = std::numeric_limits<float>::infinity();
    CHECK (writtenAndReadBack (bounceChart (audio, test::Signal (audio.size()))).getWidth() == 1650);
}

TEST_CASE ("A plot that cannot be written says so")
{
    CHECK_THROWS_AS (writeChartPng ({}, std::filesystem::temp_directory_path() / "no such folder" / "plot.png"),
                     std::runtime_error);
}
} // namespace sincere::plot
