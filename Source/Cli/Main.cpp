#include "Cli/BounceCommand.h"
#include "Cli/ControlsCommand.h"
#include "Cli/SeriesCommand.h"
#include "Files/PendingFile.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace
{
constexpr int failureStatus = 1, usageStatus = 2;

int run (int argc, char** argv)
{
    CLI::App app ("Audio repair, denoising and band filtering, with error bars.", "sincere");
    app.set_version_flag ("--version", "sincere " SINCERE_VERSION);
    app.require_subcommand (0, 1);
    sincere::addInspectCommand (app);
    sincere::addBounceCommand (app);
    sincere::addSeriesCommand (app);
    sincere::addPapersCommand (app);
    app.add_subcommand ("controls", "List the controls, as a Markdown table.")
        ->callback ([] { std::cout << sincere::controlsAsMarkdown(); });

    try
    {
        auto words = sincere::withUnambiguousBounceWords ({ argv + 1, argv + argc });
        app.parse (std::vector<std::string> (words.rbegin(), words.rend()));
        if (! app.get_subcommands().empty())
            return 0;
        std::cerr << app.help();
        return usageStatus;
    }
    catch (const CLI::Success& request)
    {
        return app.exit (request);
    }
    catch (const CLI::ParseError& error)
    {
        std::cerr << "sincere: " << error.what() << " (see --help)\n";
        return usageStatus;
    }
}
} // namespace

int main (int argc, char** argv)
{
    try
    {
        sincere::removePendingFilesOnSignals();
        return run (argc, argv);
    }
    catch (const std::exception& error)
    {
        std::cerr << "sincere: " << error.what() << '\n';
        return failureStatus;
    }
}
