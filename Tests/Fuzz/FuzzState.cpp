#include "State/StateFormat.h"

#include <cstdlib>
#include <optional>

namespace
{
/// Text is either refused, or gives a value that survives being saved and read again.
template <typename Value>
void readAndReread (Value (*read) (std::string_view), std::string_view text)
{
    std::optional<Value> value;
    try
    {
        value = read (text);
    }
    catch (const sincere::StateError&)
    {
        return;
    }
    if (read (sincere::toJson (*value)) != *value)
        std::abort();
}
} // namespace

extern "C" int LLVMFuzzerTestOneInput (const std::uint8_t* data, std::size_t size)
{
    const std::string_view text (reinterpret_cast<const char*> (data), size);
    readAndReread (sincere::sessionFromJson, text);
    readAndReread (sincere::presetFromJson, text);
    return 0;
}
