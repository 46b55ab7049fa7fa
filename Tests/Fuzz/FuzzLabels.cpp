#include "Files/Labels.h"

#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput (const char* bytes, std::size_t count)
{
    try
    {
        for (const auto range : sincere::parseLabels ({ bytes, count }))
        {
            const auto isSane =
                range.startSeconds >= 0.0 && range.endSeconds >= range.startSeconds && range.endSeconds < 1e9;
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
