#include "State/PresetLibrary.h"

#include <cstdlib>
#include <fstream>
#include <random>

namespace sincere
{
namespace
{
namespace fs = std::filesystem;

fs::path pathFromUtf8 (const std::string& text)
{
    return std::u8string (text.begin(), text.end());
}

std::string utf8FromPath (const fs::path& path)
{
    const auto text = path.u8string();
    return { text.begin(), text.end() };
}

/// What two spellings of one name have in common: "Telephone band" and "telephone-band".
std::string nameKey (const std::string& name)
{
    std::string key;
    for (const auto letter : name)
        if (letter != ' ' && letter != '-' && letter != '_')
            key += letter >= 'A' && letter <= 'Z' ? static_cast<char> (letter - 'A' + 'a') : letter;
    return key;
}

const Preset* factoryPresetNamed (const std::string& name)
{
    for (const auto& entry : factoryPresets())
        if (nameKey (entry.preset.name) == nameKey (name))
            return &entry.preset;
    return nullptr;
}

std::vector<fs::path> presetFilesIn (const fs::path& folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry (folder, error), end; ! error && entry != end; entry.increment (error))
        if (entry->path().extension() == presetExtension)
            files.push_back (entry->path());
    std::sort (files.begin(), files.end(),
               [] (const auto& a, const auto& b) { return nameKey (utf8FromPath (a)) < nameKey (utf8FromPath (b)); });
    return files;
}

Preset readPresetFile (const fs::path& file)
{
    try
    {
        std::error_code error;
        const auto bytes = fs::file_size (file, error);
        std::string text (error ? 0 : std::min<std::uintmax_t> (bytes, maximumStateBytes + 1), '\0');
        if (error || ! std::ifstream (file, std::ios::binary).read (text.data(), std::ssize (text)))
            throw StateError ("it cannot be opened");

        auto preset = presetFromJson (text);
        preset.name = utf8FromPath (file.stem());
        return preset;
    }
    catch (const StateError& error)
    {
        throw StateError ("cannot read the preset '" + utf8FromPath (file) + "': " + error.what());
    }
}

/// The name is the file's, so it must be one that every system allows.
void checkPresetName (const std::string& name)
{
    constexpr std::string_view forbidden = "/\\:*?\"<>|";
    const auto isForbidden = [&] (char c)
    { return static_cast<unsigned char> (c) < ' ' || forbidden.find (c) != forbidden.npos; };
    if (nameKey (name).empty() || name.size() > 200 || name.front() == '.')
        throw StateError ("a preset needs a short name that does not start with a dot");
    if (std::any_of (name.begin(), name.end(), isForbidden))
        throw StateError ("a preset's name cannot contain any of " + std::string (forbidden));
    if (factoryPresetNamed (name) != nullptr)
        throw StateError ("'" + name + "' is a factory preset; choose another name");
}

fs::path folderInEnvironment (const char* variable)
{
#ifdef _WIN32
    const auto* value = _wgetenv (fs::path (variable).c_str());
#else
    const auto* value = std::getenv (variable);
#endif
    return value == nullptr ? fs::path() : fs::path (value);
}
} // namespace

fs::path configurationFolder()
{
#if defined(_WIN32)
    return folderInEnvironment ("APPDATA") / "Sincere";
#elif defined(__APPLE__)
    return folderInEnvironment ("HOME") / "Library" / "Application Support" / "Sincere";
#else
    const auto chosen = folderInEnvironment ("XDG_CONFIG_HOME");
    return (chosen.is_absolute() ? chosen : folderInEnvironment ("HOME") / ".config") / "Sincere";
#endif
}

PresetLibrary::PresetLibrary (fs::path userFolder) : folder (std::move (userFolder)) {}

std::vector<std::string> PresetLibrary::userPresetNames() const
{
    std::vector<std::string> names;
    for (const auto& file : presetFilesIn (folder))
        names.push_back (utf8FromPath (file.stem()));
    return names;
}

std::optional<fs::path> PresetLibrary::userFileNamed (const std::string& name) const
{
    std::optional<fs::path> match;
    for (const auto& file : presetFilesIn (folder))
    {
        const auto stem = utf8FromPath (file.stem());
        if (stem == name || (! match && nameKey (stem) == nameKey (name)))
            match = file;
    }
    return match;
}

bool PresetLibrary::hasUserPreset (const std::string& name) const
{
    return userFileNamed (name).has_value();
}

fs::path PresetLibrary::fileOf (const std::string& nameOrFile) const
{
    // A bare name is a preset's before it is that of some file in the working folder.
    std::error_code error;
    const auto isFile = factoryPresetNamed (nameOrFile) == nullptr && fs::exists (pathFromUtf8 (nameOrFile), error);
    return userFileNamed (nameOrFile).value_or (isFile ? pathFromUtf8 (nameOrFile) : fs::path());
}

Preset PresetLibrary::find (const std::string& nameOrFile) const
{
    if (const auto file = fileOf (nameOrFile); ! file.empty())
        return readPresetFile (file);
    if (const auto* preset = factoryPresetNamed (nameOrFile))
        return *preset;

    std::string names;
    for (const auto& entry : factoryPresets())
        names += (names.empty() ? "" : ", ") + entry.preset.name;
    for (const auto& name : userPresetNames())
        names += ", " + name;
    throw StateError ("there is no preset or file named '" + nameOrFile + "'; the presets are " + names);
}

void PresetLibrary::save (const Preset& preset) const
{
    checkPresetName (preset.name);
    const auto file = folder / pathFromUtf8 (preset.name + std::string (presetExtension));
    const auto earlier = userFileNamed (preset.name).value_or (file);
    const auto temporary = folder / (".saving-" + std::to_string (std::random_device {}()));

    std::error_code error;
    fs::create_directories (folder, error);
    std::ofstream stream (temporary, std::ios::binary);
    stream << toJson (preset);
    stream.close();

    // Replacing first and respelling second leaves one whole file at every step.
    if (stream)
        fs::rename (temporary, earlier, error);
    if (! stream || error)
    {
        fs::remove (temporary, error);
        throw StateError ("cannot write the preset '" + utf8FromPath (file) + "'");
    }
    fs::rename (earlier, file, error);
}

void PresetLibrary::remove (const std::string& name) const
{
    const auto file = userFileNamed (name);
    if (std::error_code error; ! file || ! fs::remove (*file, error))
        throw StateError ("cannot delete the preset '" + name + "'");
}
} // namespace sincere
