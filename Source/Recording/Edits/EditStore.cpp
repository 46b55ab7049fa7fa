#include "Recording/Edits/EditStore.h"

#include "Files/Audio/BinaryFile.h"
#include "Files/InputFile.h"
#include "Files/PendingFile.h"
#include "Files/Text.h"
#include "State/StateFormat.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

namespace sincere
{
namespace
{
using StoredJson = nlohmann::ordered_json;

constexpr auto storeFormat = "sincere-recording";
constexpr int storeVersion = 1;

StoredJson rangeToJson (const TimeRange& range)
{
    StoredJson json { { "start", range.startSeconds }, { "end", range.endSeconds } };
    if (range.band)
        json["band"] = { range.band->lowHz, range.band->highHz };
    return json;
}

TimeRange rangeFromJson (const StoredJson& json)
{
    constexpr double farthestSeconds = 1.0e9;
    TimeRange range { json.at ("start"), json.at ("end") };
    if (json.contains ("band"))
        range.band = { json["band"].at (0), json["band"].at (1) };
    if (range.startSeconds < -farthestSeconds || range.endSeconds < range.startSeconds
        || range.endSeconds > farthestSeconds || (range.band && range.band->highHz <= range.band->lowHz))
        throw StateError ("a range is out of order");
    return range;
}

constexpr std::array storedLists { std::pair { "marked", &Edits::marked },
                                   std::pair { "protected", &Edits::protectedRanges },
                                   std::pair { "processed", &Edits::processed } };

RecordingState stateFrom (const StoredJson& json)
{
    if (json.at ("format") != storeFormat)
        throw StateError (textOf ("its format is not ", storeFormat));
    if (json.at ("version").get<double>() > storeVersion)
        throw NewerStateError();

    RecordingState state { sessionFromJson (json.at ("session").dump()) };
    for (const auto& [name, list] : storedLists)
        for (const auto& range : json.at (name))
            (state.edits.*list).push_back (rangeFromJson (range));
    for (const auto& refusal : json.at ("refused"))
    {
        state.edits.refusals.push_back ({ { rangeFromJson (refusal) }, refusal.at ("kind"), refusal.at ("std") });
        if (refusal.contains ("channel"))
            state.edits.refusals.back().where.channel = std::max (refusal["channel"].get<int>(), 1) - 1;
    }
    return state;
}

/// FNV-1a, which unlike std::hash is the same in every build.
std::string keyOf (std::string_view text)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : text)
        hash = (hash ^ byte) * 0x100000001b3;
    return textOf (std::hex, hash);
}

/// The format, and the level in the middle: too coarse for a decoder's rounding to change, and blind to tags.
std::string describeAudio (AudioReader& reader)
{
    constexpr int frames = 1 << 15;
    constexpr double stepsPerDecade = 1000.0, silence = 1e-30;
    const auto& info = reader.info();
    std::vector<double> samples (static_cast<std::size_t> (frames) * info.channels);
    reader.seek (info.frames / 2);
    reader.readExactly (samples.data(), frames);
    std::erase_if (samples, [] (double sample) { return ! std::isfinite (static_cast<float> (sample)); });
    const auto energy = std::inner_product (samples.begin(), samples.end(), samples.begin(), silence);
    return textOf (info.sampleRateHz, ' ', info.channels, ' ', info.frames, ' ',
                   std::lround (stepsPerDecade * std::log10 (energy)));
}

std::string contentsOfStore (const std::filesystem::path& path)
{
    return textOf (openInputFile (path).rdbuf());
}
} // namespace

std::string toJson (const RecordingState& state, const std::filesystem::path& recording)
{
    StoredJson json { { "format", storeFormat }, { "version", storeVersion }, { "recording", pathText (recording) } };
    for (const auto& [name, list] : storedLists)
    {
        json[name] = StoredJson::array();
        for (const auto& range : state.edits.*list)
            json[name].push_back (rangeToJson (range));
    }
    json["refused"] = StoredJson::array();
    for (const auto& refusal : state.edits.refusals)
    {
        auto entry = rangeToJson (refusal.where.time);
        entry.update ({ { "kind", refusal.kind }, { "std", refusal.standardDeviation } });
        if (refusal.where.channel)
            entry["channel"] = *refusal.where.channel + 1;
        json["refused"].push_back (entry);
    }
    json["session"] = StoredJson::parse (toJson (state.session));
    return json.dump (-1, ' ', false, StoredJson::error_handler_t::replace) + "\n";
}

RecordingState recordingStateFromJson (std::string_view text)
{
    // Printing the session recurses, so its depth must be bounded.
    constexpr int deepestNesting = 10;
    const auto limitDepth = [] (int depth, StoredJson::parse_event_t, StoredJson&)
    { return depth <= deepestNesting ? true : throw StateError ("it is nested too deeply"); };
    try
    {
        return stateFrom (StoredJson::parse (text, limitDepth));
    }
    catch (const StoredJson::exception&)
    {
        throw StateError ("it is damaged");
    }
}

EditStore::EditStore (const std::filesystem::path& folder, const std::filesystem::path& recording, AudioReader& reader)
    : recordingPath (std::filesystem::weakly_canonical (recording)), audioKey (keyOf (describeAudio (reader)) + "-")
{
    ownFile = folder / (audioKey + keyOf (pathText (recordingPath)) + ".json");
}

std::optional<RecordingState> EditStore::load()
{
    std::error_code ignored;
    if (! std::filesystem::exists (ownFile, ignored))
        takeOverFromEarlierPath();
    if (! std::filesystem::exists (ownFile, ignored))
        return std::nullopt;

    isUnread = true;
    auto state = recordingStateFromJson (contentsOfStore (ownFile));
    isUnread = false;
    return state;
}

/// It copies, as the earlier path may be on a disk that is only unplugged.
void EditStore::takeOverFromEarlierPath() const
{
    std::error_code ignored;
    std::filesystem::directory_entry newest;
    for (const auto& entry : std::filesystem::directory_iterator (ownFile.parent_path(), ignored))
    {
        if (! pathText (entry.path().filename()).starts_with (audioKey) || entry.path().extension() != ".json")
            continue;
        const auto json = StoredJson::parse (contentsOfStore (entry), nullptr, false);
        const auto hasGone = json.contains ("recording") && json["recording"].is_string()
                             && ! std::filesystem::exists (pathFromText (json["recording"]), ignored);
        if (hasGone && (newest.path().empty() || entry.last_write_time() > newest.last_write_time()))
            newest = entry;
    }
    if (! newest.path().empty())
        std::filesystem::copy_file (newest, ownFile);
}

void EditStore::save (const RecordingState& state)
{
    std::filesystem::create_directories (ownFile.parent_path());
    PendingFile pending (ownFile, true);
    BinaryFile file (pending.temporaryPath(), BinaryFile::Access::write, ownFile);
    file.write (toJson (state, recordingPath));
    file.close();

    if (isUnread)
        std::filesystem::rename (ownFile, std::filesystem::path (ownFile).replace_extension (".unread"));
    isUnread = false;
    pending.commit();
}
} // namespace sincere
