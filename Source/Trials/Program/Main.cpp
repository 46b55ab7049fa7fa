#include "Engine/Controls/Controls.h"
#include "Files/FileError.h"
#include "Files/PendingFile.h"
#include "Trials/Demo.h"
#include "Trials/Quality.h"

#include <CLI/CLI.hpp>

int main (int argc, char** argv)
try
{
    using namespace sincere;
    removePendingFilesOnSignals();
    CLI::App app ("Damages clean recordings, bounces them, and measures what comes back.", "sincere-trials");
    app.require_subcommand (1);

    std::string source, destination;
    auto* demo = app.add_subcommand ("demo", "Every job once, on one recording");
    demo->add_option ("recording", source)->required()->check (CLI::ExistingFile);
    demo->add_option ("folder", destination, "Where the results go, replacing an earlier demo's")->required();
    demo->callback ([&] { trials::runDemo (pathFromText (source), pathFromText (destination)); });

    trials::QualityPlan plan;
    std::string window = "whole";
    auto* quality = app.add_subcommand ("quality", "Mean repair and denoising quality over a folder of clean audio");
    quality->add_option ("folder", source)->required()->check (CLI::ExistingDirectory);
    quality->add_option ("--window", window, "live, mix, master or whole")->capture_default_str();
    quality->add_option ("--only", plan.jobs, "Some of the jobs")->delimiter (',')->check (CLI::IsMember (plan.jobs));
    quality->add_option ("--clipped", plan.clippedToDb, "Clip until the distortion is this many dB down")
        ->delimiter (',')
        ->check (CLI::Range (1.0, 60.0))
        ->capture_default_str();
    quality->add_option ("--gaps", plan.gapsMs, "Dropout lengths in ms")
        ->delimiter (',')
        ->check (CLI::Range (0.5, 100.0))
        ->capture_default_str();
    quality->add_option ("--seconds", plan.longestSeconds, "How much of each file to use")
        ->check (CLI::Range (1.0, 600.0))
        ->capture_default_str();
    quality->add_option ("--seed", plan.seed, "For other damage")->capture_default_str();
    quality->callback (
        [&]
        {
            applyControlText (plan.settings, "window", window);
            trials::measureQuality (pathFromText (source), plan);
        });

    CLI11_PARSE (app, argc, argv);
    return 0;
}
catch (const std::exception& error)
{
    std::fprintf (stderr, "sincere-trials: %s\n", error.what());
    return 1;
}
