#pragma once

#include "State/Session.h"

#include <juce_core/juce_core.h>

namespace sincere
{
struct AutomaticClock
{
    HostClock clock;

    /// Otherwise it is a guess, and the editor says so.
    bool isMeasured;
};

/// No plug-in format tells which end of a plug-in the host's position follows, so the program's name has to.
inline AutomaticClock automaticClockIn (const juce::String& programName)
{
    // Mixbus is built on Ardour.
    const auto isArdour = programName.containsIgnoreCase ("ardour");
    return { isArdour || programName.containsIgnoreCase ("mixbus") ? HostClock::output : HostClock::input, isArdour };
}
} // namespace sincere
