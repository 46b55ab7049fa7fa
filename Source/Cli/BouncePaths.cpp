#include "Cli/BouncePaths.h"

#include "Files/FileError.h"
#include "Files/Text.h"

#include <set>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace sincere
{
namespace
{
std::filesystem::path pathIfGiven (const std::optional<std::string>& text)
{
    if (text && text->empty())
        throw std::invalid_argument ("a file's name is empty");
    if (text == "-")
        throw std::invalid_argument (
            "standard input and standard output, '-', can be only the IN and OUT of a single bounce");
    return pathFromText (text.value_or (""));
}

std::filesystem::path folderIfGiven (const std::optional<std::string>& text)
{
    auto folder = pathIfGiven (text);
    std::error_code error;
    if (! folder.empty() && ! std::filesystem::is_directory (folder, error)
        && ! std::filesystem::create_directories (folder, error))
        throw FileError (folder, "cannot be made a folder: " + error.message());
    return folder;
}

std::string caselessStem (const std::string& file)
{
    return upperCased (pathText (pathFromText (file).stem()));
}

/// With --force, a slip such as `--report take2.wav` would replace a recording.
void refuseAudioName (const std::filesystem::path& path)
{
    static const std::set<std::string> compressed { ".MP3", ".MP2", ".OGG", ".OGA", ".OPUS" };
    if (containerForExtension (path) != Container::other || mediaContainerFor (path)
        || compressed.contains (upperCasedExtension (path)))
        throw FileError (path, "is named like audio, but a report, labels or a preset are text");
}

std::filesystem::path fileOrPipe (const std::string& text, int descriptor)
{
    if (text != "-")
        return pathIfGiven (text);
    if (isatty (descriptor) != 0)
        throw std::invalid_argument (descriptor == 0 ? "'-' reads a pipe, but standard input is the terminal"
                                                     : "'-' writes a pipe, but standard output is the terminal");
    return text;
}

void planPipes (BounceJob& job, const BounceArguments& arguments)
{
    const auto readsPipe = isStandardStream (job.input), writesPipe = isStandardStream (job.output);
    if ((readsPipe || writesPipe) && job.settings.window == Window::whole && ! arguments.controls.contains ("window"))
        job.settings.window = Window::master;

    const auto namesTimes = job.learnNoise || ! job.ranges.empty() || arguments.missing || arguments.protect;
    job.reading.isLive =
        readsPipe && writesPipe && job.settings.window != Window::whole && ! namesTimes && ! job.ceilingDb;
}
} // namespace

BounceJob singleJob (const BounceArguments& arguments, BounceJob job)
{
    if (arguments.files.size() != 2)
        throw std::invalid_argument ("a bounce takes IN and OUT, or any number of inputs and --out-dir DIR");

    job.input = fileOrPipe (arguments.files[0], 0);
    job.output = fileOrPipe (arguments.files[1], 1);
    planPipes (job, arguments);
    job.missingFile = pathIfGiven (arguments.missing);
    job.protectFile = pathIfGiven (arguments.protect);
    job.savedPresetFile = pathIfGiven (arguments.savedPreset);
    job.deviationFile = pathIfGiven (arguments.standardDeviation);
    job.reportFile = pathIfGiven (arguments.report);
    job.labelsFile = pathIfGiven (arguments.labels);
    job.plotFile = pathIfGiven (arguments.plot);

    refuseAudioName (job.reportFile);
    refuseAudioName (job.labelsFile);
    refuseAudioName (job.savedPresetFile);
    if (arguments.plot && upperCasedExtension (job.plotFile) != ".PNG")
        throw FileError (job.plotFile, "a plot's name must end in .png");
    return job;
}

std::vector<BounceJob> batchJobs (const BounceArguments& arguments, const BounceJob& withoutFiles)
{
    const auto outputs = folderIfGiven (arguments.outputFolder),
               deviations = folderIfGiven (arguments.standardDeviation), reports = folderIfGiven (arguments.report),
               labels = folderIfGiven (arguments.labels), plots = folderIfGiven (arguments.plot),
               presets = folderIfGiven (arguments.savedPreset), missing = pathIfGiven (arguments.missing),
               protect = pathIfGiven (arguments.protect);

    std::map<std::string, int> stemCounts;
    for (const auto& file : arguments.files)
        ++stemCounts[caselessStem (file)];

    std::vector<BounceJob> jobs;
    for (const auto& file : arguments.files)
    {
        auto& job = jobs.emplace_back (withoutFiles);
        job.input = arguments.outputFolder ? pathIfGiven (file) : fileOrPipe (file, 0);

        // take.wav and take.mp3 must not both lead to take.json.
        const auto base = stemCounts[caselessStem (file)] > 1 ? job.input.filename() : job.input.stem();
        const auto namedIn = [&] (const std::filesystem::path& folder, const char* ending)
        { return folder.empty() ? folder : (folder / base).concat (ending); };

        const auto isVideo = mediaContainerFor (job.input).value_or (Container::m4a) != Container::m4a;
        const auto keepsContainer = isVideo || containerForExtension (job.input) != Container::other;
        job.output = keepsContainer ? outputs / job.input.filename() : namedIn (outputs, ".wav");
        job.deviationFile = namedIn (deviations, ".std.wav");
        job.reportFile = namedIn (reports, ".json");
        job.labelsFile = namedIn (labels, ".txt");
        job.plotFile = namedIn (plots, ".png");
        job.missingFile = std::filesystem::is_directory (missing) ? namedIn (missing, ".txt") : missing;
        job.protectFile = std::filesystem::is_directory (protect) ? namedIn (protect, ".txt") : protect;
        job.savedPresetFile = namedIn (presets, ".sincere");
    }
    return jobs;
}
} // namespace sincere
