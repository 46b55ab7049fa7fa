#pragma once

#include "State/StateFormat.h"

#include <filesystem>
#include <span>

namespace sincere
{
inline constexpr std::string_view presetExtension = ".sincere";

struct FactoryPreset
{
    Preset preset;

    /// What it is for, in a sentence.
    std::string_view description;
};

/// The first holds every default.
std::span<const FactoryPreset> factoryPresets();

/// `Sincere` in the user's configuration folder. It may not exist yet.
std::filesystem::path configurationFolder();

/// The factory presets and a folder of the user's own. Names are in UTF-8. Failures throw StateError.
class PresetLibrary
{
public:
    explicit PresetLibrary (std::filesystem::path userFolder = configurationFolder() / "Presets");

    /// In alphabetical order.
    std::vector<std::string> userPresetNames() const;

    /// A user or factory preset by name, or else a preset file. Names match whatever their case, spaces and hyphens.
    Preset find (const std::string& nameOrFile) const;

    /// The file that find() reads, or an empty path.
    std::filesystem::path fileOf (const std::string& nameOrFile) const;

    /// Whether save() would replace a user preset.
    bool hasUserPreset (const std::string& name) const;

    /// Under the preset's name, which may not be a factory preset's. A failure leaves the earlier file intact.
    void save (const Preset&) const;

    void remove (const std::string& name) const;

private:
    std::optional<std::filesystem::path> userFileNamed (const std::string& name) const;

    std::filesystem::path folder;
};
} // namespace sincere
