#include "Files/Labels/Labels.h"
#include "Support/Catch.h"

namespace sincere::test
{
namespace
{
std::vector<TimeRange> labelsIn (const std::string& text)
{
    std::vector<TimeRange> times;
    for (const auto& label : parseLabels (text, 48000.0))
        times.push_back (label.time);
    return times;
}

const std::string auditionHeading = "Name\tStart\tDuration\tTime Format\tType\tDescription\n";
} // namespace

TEST_CASE ("Labels read the same however they were saved")
{
    using namespace std::string_literals;
    const auto text = GENERATE (
        "1.500000\t1.750000\tfirst\n62.000000\t62.250000\t2nd, and 3\n"s,
        "1,500000\t1,750000\t\r\n62,000000\t62,250000\t\r\n"s, "1.5\t1.75\ta\n\\\t-1.000000\t-1.000000\n62\t62.25"s,
        "\xef\xbb\xbf"
        "1.5 1.75 a b\r\r  62   62.25\r"s,
        "Take 4\nStart;End;Name\n1,5;1,75;a\n;;\n62;62,25;b\n"s, "start,end\n1.5,1.75,7\n\"62\",\"62,25\",b\n"s,
        "#Gaps\n# 3\t4\n0:01.5\t1.75s\n1:02\t0:01:02.25\n"s,
        "\xff\xfe"
        "1\0.\0005\0\t\0001\0.\0007\0005\0\n\0006\0002\0\t\0006\0002\0.\0002\0005\0"s);
    CAPTURE (text);
    CHECK (labelsIn (text) == std::vector<TimeRange> { { 1.5, 1.75 }, { 62.0, 62.25 } });
}

TEST_CASE ("A spectral label keeps its band, however it was saved")
{
    const TimeRange knock { 1.5, 1.75, FrequencyBand { 40.5, 200.0 } };
    const auto text =
        GENERATE_COPY (labelLine (knock, "knock"), std::string ("1,5\t1,75\tknock\r\n\\\t40,5\t200\t\r\n"),
                       std::string ("1,5;1,75;knock\n\\;40,5;200\n"), std::string ("1.5,1.75\n\"\\\",40.5,200"));
    CAPTURE (text);
    CHECK (labelsIn (text) == std::vector { knock });

    CHECK (labelsIn ("1\t2\n\\\t-1.000000\t200").at (0).band == FrequencyBand { 0.0, 200.0 });
    CHECK (labelsIn ("1\t2\n\\\t200\t-1").at (0).band == FrequencyBand { 200.0, fullBandwidthHz });
    for (const auto* faulty : { "1\t2\n\\\t200\t100", "1\t2\n\\\tlow\thigh", "\\\t100\t200\n1\t2" })
        CHECK_THROWS_AS (labelsIn (faulty), std::invalid_argument);
}

TEST_CASE ("Columns are taken by their names, in the unit that the file states")
{
    const auto text = GENERATE_COPY (
        as<std::string> {}, "No,Start,End\n1,5.2,5.6\n", "Take 4, 2024\n\nEND;no;Start time (s)\n5,6;1;5,2\n;;\n",
        "id start (s) end (s) name\n7 5.2 5.6 a bump\n", "start\tduration\n5.2\t0.4\n",
        "file,start_ms,end_ms\na,5200,5600\n", "\"Begin (samples)\",\"Length (samples)\"\n\"249600\",\"19200\"\n",
        "Start End\n5.2\t5.6\tbump\n", "From start to end\n5.2\t5.6\n", "Anfang;Ende\n5,2;5,6\n",
        "Start,End,Name\n5.2,5.6,bump, loud\n",
        "#,Name,Start,End,Length\nR1,\"a \"\"b\"\", 3\",0:05.200,0:05.600,0:00.400\n",
        "#,Name,Start,End,Length,Color\r\nR1,,5.200,5.600,0.400,FF0000\r\n# checked, twice\r\n",
        auditionHeading + "1\t0:05.200\t0:00.400\tdecimal\tCue\t\n",
        auditionHeading + "\t229320\t17640\t44100 Hz\tCue\t\n",
        auditionHeading + "#1\t00:00:05:05\t00:00:00:10\t25 fps\tCue\tEnd\n");
    CAPTURE (text);
    CHECK (inSamples (labelsIn (text), 48000.0) == std::vector<SampleRange> { { 249600, 268800 } });
}

TEST_CASE ("A marker with no end is a point, and NTSC timecode keeps to the clock only by dropping frames")
{
    CHECK (labelsIn ("#,Name,Start,End,Length\nM1,Start,1:02.500,,\n") == std::vector<TimeRange> { { 62.5, 62.5 } });

    const auto frameAt = [] (const std::string& time, const std::string& format)
    { return labelsIn (auditionHeading + "a\t" + time + "\t\t" + format).at (0).startSeconds * 30000.0 / 1001.0; };
    CHECK (frameAt ("00:01:00:02", "29.97 fps") == Approx (1802.0));
    CHECK (frameAt ("00;01;00;02", "29.97 fps drop") == Approx (1800.0));
    CHECK (frameAt ("01:00:00:00", "29.97 fps drop") == Approx (107892.0));
}

TEST_CASE ("A table that could be read in two ways is refused")
{
    const auto example = GENERATE_COPY (table<std::string, std::string> ({
        { "1\t5.25\t5.265\n", "three numbers" },
        { "Nr;Anfang;Ende\n1;5,25;5,265\n", "three numbers" },
        { "No,Start,End\n1,5,250,5,265\n", "more cells" },
        { "Name,Start,End\ntake 1, 2,5.25,5.265\n", "more cells" },
        { "Start,End,Start (ms)\n1,2,1000\n", "two columns" },
        { "Start (frames),End (frames)\n1,2\n", "unit" },
        { "Start (samples),End\n100,200\n", "only some" },
        { "Time,Length\n1,2\n", "no column for the start" },
        { "Start,Level\n1,2\n", "no column for the end" },
        { "Start;End;Length\n1;20;2\n", "disagree" },
        { "Start (ms);End (ms)\n1,250;1,500\n", "'1,250'" },
        { "No,Start,End\n1,,5.265\n", "no start" },
        { "#,Name,Start,End,Length\nR1,a,3.2.50,3.3.00,0.0.50\n", "'3.2.50'" },
        { "#,Name,Start,End,Length\nR1,a,00:00:05:06,00:00:05:07,00:00:00:01\n", "'00:00:05:06'" },
        { "#,Name,Start,End,Length\nR1,a,0,720,720\n", "whole numbers" },
        { auditionHeading + "a\t3:1.00\t0:1.00\tBars and Beats\tCue\n", "'Bars and Beats'" },
        { auditionHeading + "#2\t00:00:05:27\t00:00:00:01\t25 fps\tCue\n", "'00:00:05:27'" },
    }));
    CAPTURE (std::get<0> (example));
    CHECK_THROWS_WITH (labelsIn (std::get<0> (example)), Catch::Contains (std::get<1> (example)));
}

TEST_CASE ("A label that cannot be read is named by its line")
{
    const std::string second = GENERATE ("3.0", "3.0\tsoon", "4\t3", "-1\t2", "nan\t2", "1e99\t2e99", "1,5,2,5",
                                         "1.2.3\t4", "words", "#N/A\t4");
    CAPTURE (second);
    std::string message;
    try
    {
        labelsIn ("1\t2\n" + second);
    }
    catch (const std::invalid_argument& error)
    {
        message = error.what();
    }
    CHECK (message.starts_with ("line 2 "));
}

TEST_CASE ("An empty file has no labels, but a misspelt start is no heading and prose is not labels")
{
    CHECK (labelsIn ("\n").empty());
    CHECK_THROWS_AS (labelsIn ("n/a\t1.5\n2\t3\n"), std::invalid_argument);
    CHECK_THROWS_AS (labelsIn ("Dear all,\nplease fix the take.\n"), std::invalid_argument);
}

TEST_CASE ("Written labels name the same samples when read back")
{
    const SampleRange range { 1382400001, 1382400004 };
    const auto line = labelLine ({ range.start / 384000.0, range.end / 384000.0 }, "click");
    CHECK (inSamples (labelsIn (line), 384000.0) == std::vector { range });
}
} // namespace sincere::test
