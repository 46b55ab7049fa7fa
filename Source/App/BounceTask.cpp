#include "App/BounceTask.h"

#include "Bounce/Bounce.h"
#include "Files/FileError.h"

namespace sincere
{
BounceTask::BounceTask (const Session& session, const std::filesystem::path& input, const std::filesystem::path& output,
                        bool replace)
{
    BounceJob job { .input = input, .output = output };
    job.settings = session.heardSound().appliedTo (job.settings);
    job.noiseProfile = session.sound.noiseProfile;
    job.marked = session.markedRanges;
    job.replace = replace;
    result = std::async (std::launch::async, [this, job] { return run (job); });
}

std::optional<BounceTask::Outcome> BounceTask::outcome() const
{
    if (result.wait_for (std::chrono::seconds (0)) != std::future_status::ready)
        return std::nullopt;
    return result.get();
}

BounceTask::Outcome BounceTask::run (const BounceJob& job)
{
    const auto keepGoing = [this] (double share)
    {
        done = share;
        return ! cancelled;
    };

    try
    {
        auto message = "Bounced to " + pathText (job.output);
        const auto bounced = bounce (job, keepGoing);
        if (! bounced.takenOff.empty())
            message += "; " + bounced.takenOff;
        for (const auto& note : bounced.notes)
            message += "; " + note;
        return { message + "." };
    }
    catch (const BounceCancelled&)
    {
        return { "The bounce was cancelled, and nothing was written." };
    }
    catch (const std::exception& error)
    {
        return { std::string ("The bounce failed: ") + error.what() + ".", true };
    }
}
} // namespace sincere
