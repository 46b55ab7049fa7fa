#pragma once

#include <juce_core/juce_core.h>

namespace sincere
{
/// One line for the user.
struct Message
{
    juce::String text;
    bool isWarning = false;
};

inline Message warningFrom (const std::exception& error, const juce::String& introduction = {})
{
    return { introduction + juce::String::fromUTF8 (error.what()) + ".", true };
}
} // namespace sincere
