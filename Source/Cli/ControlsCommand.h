#pragma once

#include "Engine/Controls/Controls.h"

namespace sincere
{
/// What a control's option takes, in words.
std::string commandLineValues (const Control&);

/// The reference table, with a bounce's defaults.
std::string controlsAsMarkdown();
} // namespace sincere
