#include "Files/Labels.h"
#include "Support/Catch.h"

namespace sincere::test
{
TEST_CASE ("Labels read the same however they were saved")
{
    using namespace std::string_literals;
    const auto text =
        GENERATE ("1.500000\t1.750000\tfirst\n62.000000\t62.250000\t2nd, and 3\n"s,
                  "1,500000\t1,750000\t\r\n62,000000\t62,250000\t\r\n"s, "1.5\t1.75\ta\n\\\t100.0\t2000.0\n62\t62.25"s,
                  "\xef\xbb\xbf"
                  "1.5 1.75 a b\r\r  62   62.25\r"s,
                  "Take 4\nStart;End;Name\n1,5;1,75;a\n;;\n62;62,25;b\n"s,
                  "start,end\n1.5,1.75,7\n\"62\",\"62,25\",b\n"s, "#Gaps\n# 3\t4\n0:01.5\t1.75s\n1:02\t0:01:02.25\n"s,
                  "\xff\xfe"
                  "1\0.\0005\0\t\0001\0.\0007\0005\0\n\0006\0002\0\t\0006\0002\0.\0002\0005\0"s);
    CAPTURE (text);
    CHECK (parseLabels (text) == std::vector<TimeRange> { { 1.5, 1.75 }, { 62.0, 62.25 } });
}

TEST_CASE ("A label that cannot be read is named by its line")
{
    const std::string second = GENERATE ("3.0", "3.0\tsoon", "4\t3", "-1\t2", "nan\t2", "1e99\t2e99", "1,5,2,5",
                                         "1.2.3\t4", "words", "#N/A\t4");
    CAPTURE (second);
    std::string message;
    try
    {
        parseLabels ("1\t2\n" + second);
    }
    catch (const std::invalid_argument& error)
    {
        message = error.what();
    }
    CHECK (message.starts_with ("line 2 "));
}

TEST_CASE ("An empty file has no labels, but a misspelt start is no heading and prose is not labels")
{
    CHECK (parseLabels ("\n").empty());
    CHECK_THROWS_AS (parseLabels ("n/a\t1.5\n2\t3\n"), std::invalid_argument);
    CHECK_THROWS_AS (parseLabels ("Dear all,\nplease fix the take.\n"), std::invalid_argument);
}

TEST_CASE ("Written labels name the same samples when read back")
{
    const SampleRange range { 1382400001, 1382400004 };
    const auto line = labelLine ({ range.start / 384000.0, range.end / 384000.0 }, "click");
    CHECK (inSamples (parseLabels (line), 384000.0) == std::vector { range });
}
} // namespace sincere::test
