#include "Files.h"
#include "Series/SeriesReader.h"
#include "Support/Catch.h"

#include <array>
#include <cmath>

using namespace sincere::series;
using namespace sincere::test;

namespace
{
Series readText (const std::string& text, const ReadOptions& options = {})
{
    const ScratchFolder folder;
    return readSeries (saved (folder / "in.csv", text), options);
}
} // namespace

TEST_CASE ("Files as people save them read like the clean one")
{
    const std::string text =
        GENERATE ("time,level\n0,1.5\n0.5,-2\n2,1250.25\n", "0,1.5\n0.5,-2\n2,1250.25",
                  "\xEF\xBB\xBFtime,level\r\n0,1.5\r\n0.5,-2\r\n2,1250.25\r\n",
                  "time,level\r0,1.5\r0.5,-2\r2,1250.25\r", "time;level\n0;1,5\n0,5;-2\n2;1.250,25\n;\n",
                  "time\tlevel\n0\t1.5\n5e-1\t-2\n2\t1250.25\n", "# time level\n0   1.5\n 0.5  -2\n2 1250.25\n",
                  "\"time\",\"level\"\n\"0\",\"1.5\"\n\"0.5\",\"-2\"\n\"2\",\"1,250.25\"\n",
                  "Tank 3, north\nExported,2024-05-01\n\ntime,level\ns,m\n0,1.5\n\n  \n0.5,-2\n# refilled\n2,1250.25\n",
                  "2024\ntime,level\n0,1.5\n0.5,-2\n2,1250.25\n",
                  "note,level,Time (s),\n\"a,\nb\", 1.5, 0,\nc,-2,0.5,\n,+1250.25,2,\n",
                  "time,\tlevel\n0,\t1.5\n0.5,\t-2\n2,\t1250.25\n",
                  "0,1.5,a;b\n0.5,\xE2\x88\x92"
                  "2,c;d\n2,1250.25,e;f\n",
                  ",x,y\n0,0,1.5\n1,0.5,-2\n2,2,1250.25\n");
    CAPTURE (text);
    const auto series = readText (text);
    CHECK (series.times == std::vector { 0.0, 0.5, 2.0 });
    CHECK (series.values == std::vector { 1.5, -2.0, 1250.25 });
}

TEST_CASE ("Thousands may be grouped by any space or by an apostrophe")
{
    const std::string mark = GENERATE (" ", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xA0", "'", "\xE2\x80\x99");
    const std::array<std::string, 3> cells { "1" + mark + "200,00", "-1" + mark + "234" + mark + "567,25",
                                             "2" + mark + "001,50" };
    const std::vector expected { 1200.0, -1234567.25, 2001.5 };
    const auto table = "temps;valeur\n0,00;" + cells[0] + "\n0,25;" + cells[1] + "\n0,50;" + cells[2] + '\n';
    for (const auto separator : { ';', '\t', '|' })
    {
        CAPTURE (mark, separator);
        auto text = table;
        std::ranges::replace (text, ';', separator);
        const auto series = readText (text);
        CHECK (series.times == std::vector { 0.0, 0.25, 0.5 });
        CHECK (series.values == expected);
    }

    CHECK (readText ("t,y\n0,\"" + cells[0] + "\"\n1,\"" + cells[1] + "\"\n2,\"" + cells[2] + "\"\n").values
           == expected);
    if (mark != " ")
        CHECK (readText (cells[0] + '\n' + cells[1] + '\n' + cells[2] + '\n', { .step = 1.0 }).values == expected);
}

TEST_CASE ("A number that cannot be read is never cut at its decimal comma")
{
    const std::string value = GENERATE ("1_200,00", "1200,50 kg", "$1200,50", "12 00,50");
    const auto text = "0,25;" + value + "\n0,50;" + value + "\n0,75;" + value + '\n';
    CHECK (complaintOf ([&] { readText (text); }).find ("line 1: \"" + value) != std::string::npos);
}

TEST_CASE ("A step is refused beside times that it would contradict")
{
    const std::string text =
        GENERATE ("date,y\n2024-01-01,1\n2024-01-02,2\n2024-01-09,3\n", "2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n",
                  "day,y\n20240101,1\n20240102,2\n20240103,3\n", "t,y\n0,1\n1,2\n9,3\n");
    const std::string column = GENERATE ("", "2");
    CAPTURE (text, column);
    CHECK (complaintOf ([&] { readText (text, { .valueColumn = column, .step = 1.0 }); }).find ("holds times")
           != std::string::npos);
}

TEST_CASE ("A step may give a unit to counted rows")
{
    const std::string text = GENERATE ("t,y\n1,5\n2,7\n3,6\n", "year,month,y\n2020,11,5\n2020,12,7\n2021,1,6\n");
    const auto series = readText (text, { .step = 0.5 });
    CHECK (series.times == std::vector { 0.0, 0.5, 1.0 });
    CHECK (series.values == std::vector { 5.0, 7.0, 6.0 });
}

TEST_CASE ("Missing values keep their rows")
{
    const auto series =
        GENERATE (readText ("t,y\n0,\n1,NA\n2,5\n3,nan\n"), readText ("y\n\"\"\nNA\n5\nNaN\n\n", { .step = 1.0 }));
    CHECK (series.times == std::vector { 0.0, 1.0, 2.0, 3.0 });
    CHECK (std::isnan (series.values[0] + series.values[1] + series.values[3]));
    CHECK (series.values[2] == 5.0);
}

TEST_CASE ("Dates are read in their common forms")
{
    const std::string date =
        GENERATE ("2024-03-25", "2024-03-25T01:30:00.000+01:30", "2024-03-25 00:00", "2024-03-25T00:00:00Z",
                  "25.03.2024", "3/25/2024 12:00 AM", "25/03/24", "25 Mar 2024", "\"March 25, 2024\"");
    CAPTURE (date);
    const auto series = readText ("when,y\n" + date + ",1\n");
    CHECK (series.hasDates);
    CHECK (series.times == std::vector { 1711324800.0 });
}

TEST_CASE ("A decimal year is preferred to the date beside it, and columns can be chosen")
{
    const std::string text =
        "month,decimal_year,ppm\n1958-03,1958.2027,315\n1958-04,1958.2877,317\n1958-05,1958.3699,316\n";
    CHECK (readText (text).timeName == "decimal_year");
    CHECK (readText (text).valueName == "ppm");
    CHECK (readText (text, { .timeColumn = "MONTH", .valueColumn = "3" }).hasDates);
}

TEST_CASE ("What is faulty or ambiguous gets a message with its cause and line")
{
    const auto [text, expected] = GENERATE (table<std::string, std::string> ({
        { "t,y\n0,about 1\n1,2\n2,3\n", "line 2: \"about 1\"" },
        { "t,y\r\n0,1\r\n\r\n1,inf\r\n2,3\r\n3,4\r\n", "line 4: \"inf\"" },
        { "t,y\n0,1\n1,2\n2,3\nTotal,6\n", "line 5: \"Total\"" },
        { "t,y\n0,1,5\n1,2,5\n2,3,5\n", "line 2: there are 3 cells" },
        { "t,y\n0,1\n,2\n2,3\n", "line 3: the value has no time" },
        { "t;y\n0;1,250\n1;2,500\n", "line 2: \"1,250\" could have" },
        { "t;y\n0;1,5\n1;2.5\n", "line 3: \"2.5\"" },
        { "day,y\n01/02/2024,1\n02/02/2024,2\n", "line 2: \"01/02/2024\" could have" },
        { "day,y\n2024-02-28,1\n2024-02-30,2\n2024-03-01,2\n2024-03-02,2\n", "line 3: \"2024-02-30\"" },
        { "t,y,note\n0,1,a\n1,2,\"b\n2,3,c\n", "line 3: a quote is never closed" },
        { "t,a,b\n0,1,2\n1,3,1\n", "--value" },
        { "year,month,y\n2020,11,1\n2020,12,2\n2021,1,1\n", "--time" },
        { "date,time,y\n2020-01-01,10:00,1\n2020-01-01,11:00,2\n", "--time" },
        { "1.5\n2.5\n", "--step" },
        { "t,y\n", "no rows" },
        { "", "empty" },
        { std::string ("\xFF\xFEt\0,\0", 6), "UTF-16" },
    }));
    const auto complaint = complaintOf ([file = text] { readText (file); });
    const bool namesCause = complaint.find (expected) != std::string::npos;
    INFO (text << " gave: " << complaint);
    CHECK (namesCause);
}

TEST_CASE ("Options settle what is ambiguous")
{
    CHECK (readText ("t;y\n0;1,250\n", { .format = { ',' } }).values[0] == 1.25);
    CHECK (readText ("t;y\n0;1,250\n", { .format = { '.' } }).values[0] == 1250.0);
    CHECK (readText ("day,y\n02/01/1970,1\n", { .format = { .dateFormat = "%d/%m/%Y" } }).times[0] == 86400.0);
    CHECK (complaintOf ([] { readText ("1\n\n2\n", { .step = 1.0 }); }).find ("line 2") != std::string::npos);
}
