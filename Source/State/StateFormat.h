#pragma once

#include "State/Session.h"

#include <stdexcept>
#include <string_view>

namespace sincere
{
/// A session or preset that cannot be read or saved. The message is one line that names the cause.
struct StateError : std::runtime_error
{
    using std::runtime_error::runtime_error;
};

struct NewerStateError : StateError
{
    NewerStateError() : StateError ("it was saved by a newer version of Sincere") {}
};

/// Longer text is refused unread.
inline constexpr std::size_t maximumStateBytes = std::size_t { 16 } << 20;

/// JSON with a format version. Every value comes back exactly.
std::string toJson (const Session&);
std::string toJson (const Preset&);

/// All or nothing: these throw StateError for text that is damaged, of another kind or from a newer version.
Session sessionFromJson (std::string_view);
Preset presetFromJson (std::string_view);
} // namespace sincere
