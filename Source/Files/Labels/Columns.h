#pragma once

#include "Files/Labels/TimeText.h"
#include "State/Session.h"

namespace sincere
{
/// The cells of a line. Quotes hide a separator, and a space stands for any run of blanks.
std::vector<std::string_view> cellsOf (std::string_view line, char separator);

/// Where a table of markers has its times, as its heading names them.
class Columns
{
public:
    /// Empty unless the line names a start. Throws std::invalid_argument if it names one but cannot be followed.
    static std::optional<Columns> namedIn (std::string_view heading, double sampleRateHz);

    /// Throws std::invalid_argument with the cause, worded to follow "line 3".
    TimeRange rangeIn (std::string_view row) const;

    /// False for a row that is separated otherwise than its heading, if that only names Audacity's order.
    bool governs (std::string_view row) const;

    /// Tells a marker whose name starts with # from a comment.
    bool findsStartIn (std::string_view row) const;

    /// REAPER exports in the unit of its ruler without naming it, and writes seconds with a fraction.
    bool leavesUnitInDoubt (std::string_view row) const;

private:
    struct Time
    {
        std::size_t column;
        TimeFormat format;
    };

    bool take (const std::vector<std::string>& names);
    void refuseShiftedCells (const std::vector<std::string_view>&) const;

    std::optional<Time> start, end, duration;
    std::optional<std::size_t> formatColumn;
    std::size_t width = 0;
    char separator = '\t';
    double sampleRateHz = 0.0;
    bool isFromReaper = false;
};
} // namespace sincere
