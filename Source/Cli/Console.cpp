#include "Cli/Console.h"

#include "Files/Text.h"

#include <iostream>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sincere
{
ProgressLine::~ProgressLine()
{
    if (shownPercent >= 0)
        std::cerr << "\r     \r";
}

BounceProgress ProgressLine::callback()
{
    return [this, isTerminal = isatty (2) != 0] (double share)
    {
        if (const auto percent = static_cast<int> (100.0 * share); isTerminal && percent != shownPercent)
        {
            shownPercent = percent;
            std::cerr << textOf ('\r', percent, "%  ");
        }
        return true;
    };
}

void tell (const std::string& line)
{
    std::cerr << "sincere: " + line + '\n';
}
} // namespace sincere
