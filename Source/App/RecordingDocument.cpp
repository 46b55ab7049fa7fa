#include "App/RecordingDocument.h"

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

void RecordingDocument::load()
{
    if (auto stored = store.load())
        restore (std::move (*stored));
    saved = state();
}

void RecordingDocument::saveIfChanged()
{
    if (auto current = state(); current != saved)
    {
        store.save (current);
        saved = std::move (current);
    }
}
} // namespace sincere
