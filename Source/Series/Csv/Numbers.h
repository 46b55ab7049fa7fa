#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sincere::series
{
/// Empty, NA, N/A, #N/A, NaN or null, in any case.
bool isMissing (std::string_view cell);

/// A finite number with this decimal mark, '.' or ','. The other mark, any space or an apostrophe may group thousands.
std::optional<double> parseNumber (std::string_view cell, char decimalMark = '.');

/// With the given significant digits, or else the fewest that read back exactly. Independent of the locale.
std::string numberText (double value, int digits = 0);

} // namespace sincere::series
