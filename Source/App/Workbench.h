#pragma once

#include "App/Audio/FilePlayer.h"
#include "App/Message.h"
#include "App/RecordingDocument.h"
#include "Bounce/Inspection.h"
#include "Plots/Waveform.h"
#include "Recording/BackgroundTask.h"
#include "Recording/Edits/RepairList.h"
#include "Recording/Picture/TileCache.h"

namespace sincere
{
/// An open recording and all that can be done to it, without a window. Message thread only.
class Workbench
{
public:
    struct Folders
    {
        std::filesystem::path edits, cache;
    };

    /// Throws FileError.
    Workbench (const OpenedFile&, const Folders&, std::function<void (Message)> announce);

    /// Passes changes from the document to the preview, and from there to the pictures and the list. Call it often.
    void update();

    /// Keeps the edits, and notices what others have done to them or to the recording.
    void save();

    RecordingDocument& document() noexcept { return recording; }
    const Preview& preview() const noexcept { return rendering; }
    TileCache& tiles() noexcept { return pictures; }
    FilePlayer& player() noexcept { return playing; }

    const AudioInfo& info() const noexcept { return recording.info(); }
    double secondsAt (std::int64_t frame) const noexcept { return static_cast<double> (frame) / info().sampleRateHz; }
    std::int64_t frameAt (double seconds) const noexcept { return std::llround (seconds * info().sampleRateHz); }
    SampleRange framesOf (const TimeRange& time) const noexcept
    {
        return sincere::framesOf (time, info().sampleRateHz);
    }

    /// Why there is no preview, for as long as that is so.
    std::optional<Message> previewFailure();

    /// For a short stretch, with the chosen tap as the output. Empty if the file cannot be read.
    std::vector<plot::WaveSample> samples (Tap, int channel, SampleRange);

    /// It changes whenever those may have.
    unsigned audioRevision() const noexcept { return audioChanges; }

    const BackgroundTask<Inspection>& inspection() const noexcept { return inspecting; }

    /// Sets the controls that the inspection names, and leaves the others.
    void applySuggestion();
    bool canApplySuggestion();

    /// It is cut to the file and to whole frames.
    const std::optional<TimeRange>& selection() const noexcept { return selected; }
    void select (std::optional<TimeRange>);

    /// Each is one step of undo, and does nothing without a selection.
    void repairSelection();
    void protectSelection();
    void processSelection();
    void learnNoiseFromSelection();
    void clearSelectedEdits();

    /// It plays the selection if there is one, and otherwise on from the cursor.
    void togglePlaying();
    void moveCursor (double seconds);
    bool isLooping() const noexcept { return looping; }
    void setLooping (bool);

    /// In order of time. The revision changes whenever they do.
    const std::vector<ListedRepair>& repairs() const noexcept { return listed; }
    unsigned repairRevision() const noexcept { return listChanges; }
    bool isListCurrent() const noexcept { return listedEventRevision == rendering.repairRevision(); }

    /// The one under review, if any. Choosing one plays it before and after.
    const std::optional<ListedRepair>& chosenRepair() const noexcept { return chosen; }
    void chooseRepair (ListedRepair);
    void compareChosenRepair();
    void toggleChosenRefusal();

private:
    void warnOf (const std::string&) const;
    void followDocument();
    void listAgain();
    void play();
    void editSelection (void (Edits::*) (const TimeRange&));
    void takeSuggestionInto (Settings&) const;

    std::function<void (Message)> say;
    RecordingDocument recording;
    Preview rendering;
    TileCache pictures;
    FilePlayer playing { rendering };
    TapReader reader { rendering.reader() };
    BackgroundTask<Inspection> inspecting;

    std::optional<RecordingState> rendered;
    std::optional<TimeRange> selected;
    bool looping = false, isFileOutdated = false;

    std::vector<ListedRepair> listed;
    std::optional<ListedRepair> chosen;
    unsigned audioChanges = 0, listChanges = 0, listedEventRevision = 0;
    std::chrono::steady_clock::time_point listedAt;
};
} // namespace sincere
