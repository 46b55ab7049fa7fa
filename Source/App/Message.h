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
    const auto cause = juce::String::fromUTF8 (error.what());
    const auto* remedy = cause.contains ("--salvage") ? " Run \"sincere bounce --salvage IN OUT\", then open OUT." : "";
    return { introduction + cause + "." + remedy, true };
}
} // namespace sincere
