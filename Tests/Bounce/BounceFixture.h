#pragma once

#include "Bounce/Bounce.h"
#include "Files/TestFiles.h"

namespace sincere::test
{
/// A job from in.wav to out.wav in a folder of its own, in the window that starts quickest.
struct BounceFixture
{
    ScratchFolder folder;
    BounceJob job { .input = folder / "in.wav",
                    .output = folder / "out.wav",
                    .settings = { .window = Window::live },
                    .replace = true };

    /// The notes, a line each.
    std::string run() const
    {
        std::string notes;
        for (const auto& note : bounce (job).notes)
            notes += note + '\n';
        return notes;
    }

    void checkRefused (const std::string& cause) const
    {
        const auto before = folder.names();
        std::string message;
        try
        {
            bounce (job);
        }
        catch (const std::exception& error)
        {
            message = error.what();
        }
        INFO (message);
        CHECK (holds (message, cause));
        CHECK (folder.names() == before);
    }
};
} // namespace sincere::test
