#include "App/Export.h"

#include "Bounce/Bounce.h"
#include "Files/FileError.h"

namespace sincere
{
Message exportRecording (BounceJob job, const ExportChoices& choices, const BounceProgress& progress)
{
    job.output = choices.output;
    job.replace = choices.replace;
    job.format = choices.format;
    job.ceilingDb = choices.ceilingDb;
    job.settings.listen = choices.listen;
    try
    {
        const auto result = bounce (job, progress);
        auto parts = result.notes;
        parts.insert (parts.end(), { result.found, result.takenOff });

        auto words = (choices.listen == Listen::removed ? "Exported what was removed to " : "Exported ")
                     + pathText (job.output.filename());
        for (const auto& part : parts)
            words += part.empty() ? "" : "; " + part;
        return { words + "." };
    }
    catch (const BounceCancelled&)
    {
        return { "The export was cancelled, and nothing was written." };
    }
    catch (const std::exception& error)
    {
        return warningFrom (error, "The export failed: ");
    }
}
} // namespace sincere
