#include "Files/Labels/Labels.h"

#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput (const char* bytes, std::size_t count)
{
    try
    {
        for (const auto& [range, channel] : sincere::parseLabels ({ bytes, count }, 48000.0))
        {
            const auto isSane =
                range.startSeconds >= 0.0 && range.endSeconds >= range.startSeconds && range.endSeconds < 1e16;
            if (! isSane)
                std::abort();
        }
    }
    catch (const std::invalid_argument&)
    {
        // A refusal is a right answer.
    }
    return 0;
}
