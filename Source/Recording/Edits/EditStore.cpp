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

struct StoredPaths
{
    std::string last;
    std::set<std::string> all;
};

/// Where a stored file's recording has been. None if it is damaged.
StoredPaths pathsIn (const std::string& text)
{
    try
    {
        const auto json = StoredJson::parse (text);
        StoredPaths paths { json.at ("recording") };
        if (json.contains ("earlier"))
            json["earlier"].get_to (paths.all);
        paths.all.insert (paths.last);
        return paths;
    }
    catch (const StoredJson::exception&)
    {
        return {};
    }
}
} // namespace

std::string toJson (const RecordingState& state, const std::filesystem::path& recording,
                    const std::set<std::string>& earlierPaths)
{
    StoredJson json { { "format", storeFormat }, { "version", storeVersion }, { "recording", pathText (recording) } };
    if (! earlierPaths.empty())
        json["earlier"] = earlierPaths;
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
    : recordingPath (std::filesystem::weakly_canonical (recording)), audioKey (keyOf (describeAudio (reader)) + "-"),
      pathKey (keyOf (pathText (recordingPath)) + ".json")
{
    ownFile = folder / (audioKey + pathKey);
}

std::string EditStore::contents() const
{
    std::error_code ignored;
    return std::filesystem::exists (ownFile, ignored) ? contentsOfStore (ownFile) : std::string();
}

std::optional<RecordingState> EditStore::load()
{
    isUnread = true;
    lastSeen = contents();
    const auto source = latestFile();
    if (source.empty())
    {
        isUnread = false;
        return std::nullopt;
    }

    const auto text = source == ownFile ? lastSeen : contentsOfStore (source);
    auto state = recordingStateFromJson (text);
    earlierPaths = pathsIn (text).all;
    earlierPaths.erase (pathText (recordingPath));

    // The source stays, as its recording may be on a disk that is only unplugged.
    isUnread = source != ownFile;
    if (isUnread)
        save (state);
    return state;
}

/// Its own, unless the same audio has since been edited at a path where it no longer is. Empty if there is none.
std::filesystem::path EditStore::latestFile() const
{
    std::error_code ignored;
    const auto hasOwn = std::filesystem::exists (ownFile, ignored);
    auto latest = hasOwn ? ownFile : std::filesystem::path();
    for (const auto& entry : std::filesystem::directory_iterator (ownFile.parent_path(), ignored))
    {
        if (! pathText (entry.path().filename()).starts_with (audioKey) || entry.path().extension() != ".json"
            || (! latest.empty() && entry.last_write_time() <= std::filesystem::last_write_time (latest)))
            continue;

        // The edits of a copy that has been deleted never replace those of its original.
        const auto paths = pathsIn (contentsOfStore (entry));
        if (! paths.last.empty() && ! std::filesystem::exists (pathFromText (paths.last), ignored)
            && (! hasOwn || paths.all.contains (pathText (recordingPath))))
            latest = entry;
    }
    return latest;
}

bool EditStore::hasChanged() const
{
    const auto text = contents();
    return ! text.empty() && text != lastSeen;
}

bool EditStore::knowsOtherTake() const
{
    std::error_code ignored;
    return std::ranges::any_of (std::filesystem::directory_iterator (ownFile.parent_path(), ignored),
                                [this] (const std::filesystem::path& file)
                                { return file != ownFile && pathText (file).ends_with ("-" + pathKey); });
}

std::optional<std::filesystem::path> EditStore::save (const RecordingState& state)
{
    auto text = toJson (state, recordingPath, earlierPaths);
    std::filesystem::create_directories (ownFile.parent_path());
    PendingFile pending (ownFile, true);
    BinaryFile file (pending.temporaryPath(), BinaryFile::Access::write, ownFile);
    file.write (text);
    file.close();

    std::optional<std::filesystem::path> aside;
    if (std::filesystem::exists (ownFile) && (isUnread || hasChanged()))
    {
        for (int number = 1; ! aside || std::filesystem::exists (*aside); ++number)
            aside = std::filesystem::path (ownFile).replace_extension (textOf (number, ".unread"));
        std::filesystem::rename (ownFile, *aside);
    }
    pending.commit();
    lastSeen = std::move (text);
    isUnread = false;
    return aside;
}
} // namespace sincere
