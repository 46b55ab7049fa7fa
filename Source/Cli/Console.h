#pragma once

#include "Bounce/BounceJob.h"

namespace sincere
{
/// A percentage on standard error, if that is a terminal, which is wiped at the end.
class ProgressLine
{
public:
    ~ProgressLine();
    BounceProgress callback();

private:
    int shownPercent = -1;
};

/// One line on standard error.
void tell (const std::string& line);
} // namespace sincere
