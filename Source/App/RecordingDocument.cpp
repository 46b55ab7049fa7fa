#include "App/RecordingDocument.h"

#include "Files/FileError.h"

namespace sincere
{
RecordingDocument::RecordingDocument (OpenedFile opened, const std::filesystem::path& storeFolder)
    : file (std::move (opened)), store (storeFolder, file.path, *file.reader), saved (state())
{
    processor.assumeSampleRate (std::clamp<double> (info().sampleRateHz, minimumSampleRateHz, maximumSampleRateHz));
}

void RecordingDocument::edit (const std::function<void (Edits&)>& change)
{
    auto after = drawn;
    change (after);
    if (after != drawn)
        processor.document().perform ([this, before = drawn, after] (bool forwards)
                                      { drawn = forwards ? after : before; });
}

RecordingState RecordingDocument::state()
{
    return { processor.document().session(), drawn };
}

BounceJob RecordingDocument::job()
{
    return jobFor (file.path, processor.document().session().heardSound(), drawn);
}

void RecordingDocument::restore (RecordingState restored)
{
    processor.document().restore (std::move (restored.session));
    drawn = std::move (restored.edits);
}

std::string RecordingDocument::load()
{
    const auto stored = store.load();
    if (stored)
        restore (*stored);
    saved = state();
    return ! stored && store.knowsOtherTake() ? "This is not the audio that was edited under this name, so it starts "
                                                "afresh. The edits return with that audio."
                                              : "";
}

std::string RecordingDocument::synchronise()
{
    if (auto current = state(); current != saved)
    {
        const auto aside = store.save (current);
        saved = std::move (current);
        return aside ? "Edits that this window has not loaded were set aside as " + pathText (*aside) + "." : "";
    }
    if (! store.hasChanged())
        return {};
    load();
    return "This file has been edited in another window, and those edits are now here too.";
}
} // namespace sincere
