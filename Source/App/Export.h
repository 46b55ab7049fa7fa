#pragma once

#include "App/Message.h"
#include "Bounce/BounceJob.h"

namespace sincere
{
struct ExportChoices
{
    /// Its extension names the container.
    std::filesystem::path output;
    bool replace = false;

    /// As in a BounceJob.
    std::optional<SampleFormat> format;
    std::optional<double> ceilingDb;
    Listen listen = Listen::output;
};

/// The command line's bounce. Returns what it did, or why it did nothing.
Message exportRecording (BounceJob, const ExportChoices&, const BounceProgress&);
} // namespace sincere
