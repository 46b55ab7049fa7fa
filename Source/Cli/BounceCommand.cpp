#include "Cli/BounceCommand.h"

#include "Cli/BounceArguments.h"
#include "Cli/ControlsCommand.h"
#include "Cli/RunInspect.h"

#include <CLI/CLI.hpp>

namespace sincere
{
namespace
{
bool isSwitch (const Control& control)
{
    return control.kind != Control::Kind::number && control.fromText ("on").has_value();
}

/// CLI11 takes the next option for a value that was left out, so `--report --force` would name a file.
const std::string& checkedValue (const std::string& option, const std::string& text)
{
    if (text.starts_with ("--"))
        throw CLI::ArgumentMismatch (option + " needs a value before " + text);
    return text;
}

void addControlOptions (CLI::App& command, BounceArguments& arguments)
{
    const auto add = [&] (const std::string& id, const std::string& help, bool bare)
    {
        const auto store = [&arguments, id] (const std::string& text)
        { arguments.controls[id] = checkedValue ("--" + id, text); };
        auto* option = command.add_option_function<std::string> ("--" + id, store, help);
        return option->group ("Controls")->type_name (bare ? "[on|off]" : "VALUE");
    };

    for (const auto& control : allControls())
        add (std::string (control.id), std::string (control.help) + " Takes " + commandLineValues (control) + ".",
             isSwitch (control));
    add ("repair", "What to look for. Takes none, all, or any of clips,dropouts,clicks.", false)->join (',');
}

void addFileOptions (CLI::App& command, BounceArguments& arguments)
{
    const auto add = [&] (const char* name, std::optional<std::string>& value, const char* type, const char* help)
    {
        const auto store = [&value, name] (const std::string& text) { value = checkedValue (name, text); };
        // Two bands, or two files of labels, would be meant to add up.
        command.add_option_function<std::string> (name, store, help)
            ->type_name (type)
            ->multi_option_policy (CLI::MultiOptionPolicy::Throw);
    };

    command
        .add_option ("files", arguments.files, "IN and OUT, where - is a pipe, or with --out-dir any number of inputs.")
        ->type_name ("FILE")
        ->required();
    add ("--band", arguments.band, "LO:HI", "The band by its edges in Hz, instead of a carrier and a bandwidth.");
    add ("--learn-noise", arguments.learnNoise, "START:END|FILE",
         "Seconds that hold only noise, or a recording of it, to remove it throughout.");
    command
        .add_option ("--range", arguments.ranges,
                     "Process only these seconds, and leave the rest exact. May be repeated.")
        ->type_name ("START:END")
        ->allow_extra_args (false)
        ->take_all();
    add ("--missing", arguments.missing, "FILE", "Ranges to repair: Audacity labels, or a table of markers.");
    add ("--protect", arguments.protect, "FILE", "Ranges in which nothing is repaired, as labels.");
    add ("--preset", arguments.preset, "NAME|FILE", "Start from a factory preset or a saved one.");
    add ("--save-preset", arguments.savedPreset, "FILE", "Write the controls and the noise profile as a preset.");
    add ("--std", arguments.standardDeviation, "FILE", "Write each sample's standard deviation, as float audio.");
    add ("--report", arguments.report, "FILE", "Write what was found and repaired, as JSON.");
    add ("--labels", arguments.labels, "FILE", "Write the repairs as Audacity labels.");
    add ("--plot", arguments.plot, "FILE.png", "Draw the spectra and waveforms, before and after.");
    add ("--rate", arguments.rate, "HZ", "Resample the output.");
    add ("--ceiling", arguments.ceiling, "DBTP", "Turn the result down if its true peak is above this level.");
    add ("--raw", arguments.raw, "FORMAT", "IN is I/Q with no header: cu8, cs8, cs16 or cf32.");
    add ("--raw-rate", arguments.rawRate, "HZ", "The sample rate of a --raw input.");
    add ("--out-dir", arguments.outputFolder, "DIR", "Bounce a batch. Options that name an output then name a folder.");
    command.add_option ("--format", arguments.format, "The sample format: same, pcm16, pcm24 or float.");
}

void addSharedOptions (CLI::App& command, BounceArguments& arguments)
{
    command.add_option ("--track", arguments.track, "Which audio track of a video to take; by default the first.")
        ->type_name ("N")
        ->check (CLI::Range (1, 1000).description (""));
    command.add_option ("--jobs", arguments.jobs, "How many cores to use; by default all.")
        ->type_name ("N")
        ->check (CLI::Range (1, 256).description (""));
    command.add_flag ("--force", arguments.force, "Replace existing outputs. An input is never replaced.");
    command.add_flag ("--salvage", arguments.salvage, "Take what is left of a truncated or damaged input.");
}

const Control* switchNamed (const std::string& word)
{
    for (const auto& control : allControls())
        if (isSwitch (control) && word == "--" + std::string (control.id))
            return &control;
    return nullptr;
}
} // namespace

void addBounceCommand (CLI::App& app)
{
    const auto arguments = std::make_shared<BounceArguments>();
    auto* command = app.add_subcommand ("bounce", "Process audio files.");
    command->option_defaults()->take_last();
    addFileOptions (*command, *arguments);
    addSharedOptions (*command, *arguments);
    command->get_option ("files")->take_all();
    addControlOptions (*command, *arguments);
    command->callback ([arguments] { runBounce (*arguments); });
}

void addInspectCommand (CLI::App& app)
{
    const auto arguments = std::make_shared<BounceArguments>();
    auto* command =
        app.add_subcommand ("inspect", "Say what is wrong with audio files, and which options would mend it.");
    command->add_option ("files", arguments->files, "They are only read.")->type_name ("FILE")->required();
    const auto* json = command->add_flag ("--json")->description ("Print JSON instead of text.");
    command
        ->add_option_function<std::string> (
            "--plot", [arguments] (const std::string& text) { arguments->plot = checkedValue ("--plot", text); },
            "Draw each file, and what those options would do to it, as NAME.png.")
        ->type_name ("DIR");
    addSharedOptions (*command, *arguments);
    command->callback ([arguments, json] { runInspect (*arguments, json->count() > 0); });
}

std::vector<std::string> withUnambiguousBounceWords (const std::vector<std::string>& words)
{
    if (words.empty() || (words.front() != "bounce" && words.front() != "inspect"))
        return words;

    std::vector<std::string> result;
    for (auto word = words.begin(); word != words.end(); ++word)
    {
        const auto hasNext = word + 1 != words.end();
        const auto takesValue = word->starts_with ("--") && word->find ('=') == std::string::npos && *word != "--"
                                && *word != "--force" && *word != "--salvage" && *word != "--json" && *word != "--help";
        const auto* control = switchNamed (*word);
        const auto looksLikeFile = word->find ('.') != std::string::npos && ! word->starts_with ("--");

        result.push_back (looksLikeFile && word->starts_with ('-') ? "./" + *word : *word);
        if (control != nullptr && ! (hasNext && control->fromText (word[1])))
            result.emplace_back ("on");
        else if (takesValue && hasNext)
            result.push_back (*++word);
    }
    return result;
}
} // namespace sincere
