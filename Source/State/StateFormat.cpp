#include "State/StateFormat.h"

#include "Engine/Controls/Controls.h"
#include "Engine/Engine.h"
#include "State/Implications.h"
#include "State/Migration.h"

#include <nlohmann/json.hpp>

#include <limits>

namespace sincere
{
namespace
{
using Json = nlohmann::json;

constexpr int formatVersion = 2;
constexpr int deepestNesting = 8;
constexpr double farthestSeconds = 1.0e9, largestEditorPixels = 32768.0;
constexpr std::array<const char*, 3> hostClockNames { "auto", "input", "output" };

// clang-format off
enum class Scope { preset, session };
// clang-format on

bool isSaved (const Control& control, Scope scope)
{
    return control.inPresets || scope == Scope::session;
}

const char* formatName (Scope scope)
{
    return scope == Scope::preset ? "sincere-preset" : "sincere-session";
}

Json soundToJson (const Preset& sound, Scope scope)
{
    Json json { { "name", sound.name }, { "controls", Json::object() } };
    for (const auto& control : allControls())
    {
        if (! isSaved (control, scope))
            continue;
        const auto value = control.get (sound.settings);
        json["controls"][std::string (control.id)] =
            control.kind == Control::Kind::number ? Json (value) : Json (control.toText (value));
    }
    for (const auto& spectrum : sound.noiseProfile)
        json["noise-profile"].push_back (spectrum.powerPerHz);
    return json;
}

std::string documentText (Json json, Scope scope, int indent)
{
    json["format"] = formatName (scope);
    json["version"] = formatVersion;
    return json.dump (indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

double numberWithin (const Json& json, double minimum, double maximum, const std::string& what)
{
    if (! json.is_number() || json.get<double>() < minimum || json.get<double>() > maximum)
        throw StateError (what + " is not a number in range");
    return json.get<double>();
}

const Json::array_t& listOf (const Json& json, std::size_t fewest, std::size_t most, const std::string& what)
{
    if (! json.is_array() || json.size() < fewest || json.size() > most)
        throw StateError (what + " is not a list of the right length");
    return json.get_ref<const Json::array_t&>();
}

/// A control takes a number in its unit, or whatever the command line takes.
void readControl (Settings& settings, const std::string& id, const Json& value)
{
    if (value.is_string())
        return applyControlText (settings, id, value.get<std::string>());
    if (! value.is_number() || id == "noise" || controlWithId (id).kind != Control::Kind::number)
        return applyControlText (settings, id, value.dump());

    const auto& control = controlWithId (id);
    control.set (settings, numberWithin (value, control.minimum, control.maximum, id));
}

NoiseSpectrum spectrumFrom (const Json& json)
{
    NoiseSpectrum spectrum;
    const auto& powers = listOf (json, NoiseSpectrum::points, NoiseSpectrum::points, "a noise spectrum");
    for (std::size_t point = 0; point < powers.size(); ++point)
        spectrum.powerPerHz[point] =
            static_cast<float> (numberWithin (powers[point], 0.0, std::numeric_limits<float>::max(), "noise power"));
    return spectrum;
}

Preset soundFrom (const Json& json, Scope scope, bool isFormat1)
{
    Preset sound { .name = json.value ("name", "") };
    if (isFormat1)
        sound.settings.emphasis = Emphasis::none;
    for (const auto& [id, value] : json.at ("controls").get_ref<const Json::object_t&>())
        readControl (sound.settings, id, value);
    if (scope == Scope::preset)
    {
        // One that was saved names every control, which leaves nothing to imply.
        applyImplications (sound.settings, {}, [&] (const char* id) { return json["controls"].contains (id); });
        sound.settings = sound.appliedTo ({});
    }

    if (json.contains ("noise-profile"))
        for (const auto& spectrum : listOf (json["noise-profile"], 0, maximumChannels, "the noise profile"))
            sound.noiseProfile.push_back (spectrumFrom (spectrum));
    return sound;
}

std::vector<TimeRange> rangesFrom (const Json& json)
{
    std::vector<TimeRange> ranges;
    for (const auto& range : listOf (json, 0, maximumStateBytes, "marked"))
    {
        const auto& ends = listOf (range, 2, 2, "a marked range");
        const auto start = numberWithin (ends[0], -farthestSeconds, farthestSeconds, "a marked range's start");
        ranges.push_back ({ start, numberWithin (ends[1], start, farthestSeconds, "a marked range's end") });
    }
    return merged (std::move (ranges));
}

Session sessionFrom (const Json& json)
{
    const auto isFormat1 = json.at ("version") == 1;
    Session session { .sound = soundFrom (json.at ("sound"), Scope::session, isFormat1) };
    if (json.contains ("other-sound"))
        session.otherSound = soundFrom (json["other-sound"], Scope::session, isFormat1);

    const auto isLowCut = [] (const Preset& sound) { return withLowCutOpened (sound.settings) != sound.settings; };
    session.hasFormat1LowCut = (isFormat1 || json.value ("format-1-low-cut", false))
                               && (isLowCut (session.sound) || isLowCut (session.otherSound.value_or (Preset())));
    session.hasIdleVoiceSwitch = json.value ("idle-voice-switch", false);
    session.onSideB = json.at ("side-b").get<bool>();
    session.markedRanges = rangesFrom (json.at ("marked"));

    const auto clock = json.at ("host-clock").get<std::string>();
    const auto index = std::find (hostClockNames.begin(), hostClockNames.end(), clock) - hostClockNames.begin();
    if (index == std::ssize (hostClockNames))
        throw StateError ("host-clock is not auto, input or output");
    session.hostClock = static_cast<HostClock> (index);

    const auto& size = listOf (json.at ("editor-size"), 2, 2, "editor-size");
    session.editorSize = { static_cast<int> (numberWithin (size[0], 0.0, largestEditorPixels, "the editor's width")),
                           static_cast<int> (numberWithin (size[1], 0.0, largestEditorPixels, "the editor's height")) };
    return session;
}

Preset presetFrom (const Json& json)
{
    const auto isFormat1 = json.at ("version") == 1;
    auto preset = soundFrom (json, Scope::preset, isFormat1);
    if (isFormat1)
        preset.settings = withLowCutOpened (preset.settings);
    return preset;
}

Json documentFrom (std::string_view text, Scope scope)
{
    if (text.size() > maximumStateBytes)
        throw StateError ("it is larger than " + std::to_string (maximumStateBytes >> 20) + " MB");

    // Copying or printing a value recurses, so its depth must be bounded.
    const auto limitDepth = [] (int depth, Json::parse_event_t, Json&)
    { return depth <= deepestNesting ? true : throw StateError ("it is nested too deeply"); };
    auto json = Json::parse (text, limitDepth);

    if (! json.is_object() || json["format"] != formatName (scope))
        throw StateError (std::string ("its format is not ") + formatName (scope));
    if (numberWithin (json["version"], 1.0, std::numeric_limits<double>::max(), "its version") > formatVersion)
        throw NewerStateError();
    return json;
}

/// Turns every kind of failure into a StateError of one short line.
template <typename Read>
auto readOrRefuse (Read read)
{
    try
    {
        return read();
    }
    catch (const NewerStateError&)
    {
        throw;
    }
    catch (const Json::parse_error& error)
    {
        throw StateError ("it is not valid JSON at byte " + std::to_string (error.byte));
    }
    catch (const std::exception& error)
    {
        std::string cause = error.what();
        if (cause.starts_with ("[json"))
            cause.erase (0, cause.find (' ') + 1);
        cause.resize (std::min<std::size_t> (cause.size(), 200));
        std::replace_if (
            cause.begin(), cause.end(), [] (unsigned char c) { return c < ' ' || c > '~'; }, '?');
        throw StateError (cause);
    }
}
} // namespace

std::string toJson (const Session& session)
{
    Json json { { "sound", soundToJson (session.sound, Scope::session) },
                { "side-b", session.onSideB },
                { "marked", Json::array() },
                { "host-clock", hostClockNames[static_cast<std::size_t> (session.hostClock)] },
                { "editor-size", { session.editorSize.width, session.editorSize.height } } };
    if (session.otherSound)
        json["other-sound"] = soundToJson (*session.otherSound, Scope::session);
    if (session.hasFormat1LowCut)
        json["format-1-low-cut"] = true;
    if (session.hasIdleVoiceSwitch)
        json["idle-voice-switch"] = true;
    for (const auto range : session.markedRanges)
        json["marked"].push_back ({ range.startSeconds, range.endSeconds });
    return documentText (std::move (json), Scope::session, -1);
}

std::string toJson (const Preset& preset)
{
    return documentText (soundToJson (preset, Scope::preset), Scope::preset, 2);
}

Session sessionFromJson (std::string_view text)
{
    return readOrRefuse ([text] { return sessionFrom (documentFrom (text, Scope::session)); });
}

Preset presetFromJson (std::string_view text)
{
    return readOrRefuse ([text] { return presetFrom (documentFrom (text, Scope::preset)); });
}
} // namespace sincere
