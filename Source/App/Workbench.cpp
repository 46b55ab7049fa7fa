#include "App/Workbench.h"

#include "Bounce/EngineFeed.h"
#include "Editor/Widgets/Gesture.h"
#include "Engine/Repair/Schedule/RepairPlan.h"
#include "Files/FileError.h"

namespace sincere
{
namespace
{
/// A long recording has so many repairs that listing them for each block would stall the window.
constexpr std::chrono::milliseconds listingInterval { 400 };

/// Enough to hear a repair in its word, and a silence that tells the two passes apart.
constexpr double comparedMarginSeconds = 0.6, comparedSilenceSeconds = 0.3;

/// More would not improve a profile, and would keep the window waiting.
constexpr double longestLearntSeconds = 60.0;
} // namespace

Workbench::Workbench (const OpenedFile& file, const Folders& folders, std::function<void (Message)> announce)
    : say (std::move (announce)), recording (file, folders.edits), rendering (file.path, info(), folders.cache),
      pictures (file.path, info(), rendering.cache()),
      inspecting ([path = file.path] (const BounceProgress& progress) { return inspect (path, progress); })
{
    try
    {
        warnOf (recording.load());
    }
    catch (const std::exception& error)
    {
        say (warningFrom (error, "The edits kept for this file were not loaded: "));
    }
    followDocument();
}

void Workbench::update()
{
    followDocument();
    if (! playing.isPlaying()
        || (playing.tapOfPass().value_or (playing.listening().tap) != Tap::input && previewFailure()))
        playing.pause();
    rendering.setPlayhead (playing.position());

    for (const auto range : rendering.takeChanges())
    {
        pictures.outdate (range);
        ++audioChanges;
    }
    if (! isListCurrent() && std::chrono::steady_clock::now() - listedAt >= listingInterval)
        listAgain();

    for (const auto& failure : { playing.takeFailure(), pictures.takeFailure() })
        if (! failure.empty())
            say (warningFrom (std::runtime_error (failure)));
}

void Workbench::warnOf (const std::string& words) const
{
    if (! words.empty())
        say ({ words, true });
}

void Workbench::save()
{
    isFileOutdated = recording.hasFileChanged();
    try
    {
        warnOf (recording.synchronise());
    }
    catch (const std::exception& error)
    {
        say (warningFrom (error, "The edits cannot be kept: "));
    }
}

void Workbench::followDocument()
{
    // A preset may ask for what was removed, which here is a matter of where one listens.
    if (auto& listen = recording.controls().parameters()["listen"]; listen.value() != 0.0)
    {
        listen.set (0.0);
        playing.setListening ({ Tap::removed, playing.listening().channel });
    }

    auto state = recording.state();
    if (state == rendered)
        return;
    const auto hasNewEdits = ! rendered || rendered->edits != state.edits;
    rendered = std::move (state);
    rendering.setJob (recording.job());
    if (hasNewEdits)
        listAgain();
}

std::optional<Message> Workbench::previewFailure()
{
    if (isFileOutdated)
        return Message { pathText (recording.path().filename())
                             + " has been saved over or moved since it was opened. Open it again.",
                         true };
    const auto failure = rendering.failure();
    if (failure.empty())
        return std::nullopt;
    const auto sound = recording.controls().document().sound();
    if (sound.settings.noise == NoiseSource::learnt && sound.noiseProfile.empty())
        return Message { "No noise has been learnt. Select a stretch that holds only noise, and click Learn noise.",
                         true };
    return Message { "There is no result: " + failure + ".", true };
}

std::vector<plot::WaveSample> Workbench::samples (Tap tap, int channel, SampleRange range)
{
    try
    {
        TapReader::Channels input, output;
        std::vector<float> deviation (range.length());
        reader.read (Tap::input, range, input);
        reader.read (tap, range, output);
        if (tap == Tap::result)
            rendering.cache().readDeviation (channel, range, deviation.data());

        const auto& before = input[std::min<std::size_t> (channel, input.size() - 1)];
        const auto& after = output[std::min<std::size_t> (channel, output.size() - 1)];
        std::vector<plot::WaveSample> result (range.length());
        for (std::size_t n = 0; n < result.size(); ++n)
            result[n] = { before[n], after[n], deviation[n] };
        return result;
    }
    catch (const std::exception& error)
    {
        say (warningFrom (error));
        return {};
    }
}

void Workbench::takeSuggestionInto (Settings& settings) const
{
    for (const auto& control : allControls())
        if (const auto value = control.get (inspecting.result().suggestion);
            control.inPresets && value != control.defaultValue())
            control.set (settings, control.snap (value));
}

bool Workbench::canApplySuggestion()
{
    if (! inspecting.hasResult())
        return false;
    const auto current = recording.controls().parameters().settings();
    auto suggested = current;
    takeSuggestionInto (suggested);
    return suggested != current;
}

void Workbench::applySuggestion()
{
    if (canApplySuggestion())
        Gesture (recording.controls().parameters())
            .change ([this] (Settings& settings) { takeSuggestionInto (settings); });
}

void Workbench::select (std::optional<TimeRange> range)
{
    selected.reset();
    if (const auto frames = range ? framesOf (*range).within ({ 0, info().frames }) : SampleRange();
        range && ! frames.isEmpty())
        selected = { secondsAt (frames.start), secondsAt (frames.end), range->band };
}

void Workbench::editSelection (void (Edits::*change) (const TimeRange&))
{
    if (const auto range = std::exchange (selected, std::nullopt))
    {
        recording.edit ([&] (Edits& edits) { (edits.*change) (*range); });
        if (! playing.isPlaying())
            playing.seek (frameAt (range->startSeconds - comparedMarginSeconds));
        followDocument();
    }
}

void Workbench::repairSelection()
{
    if (! selected)
        return;
    // The engine gives up on a long gap, so that is repaired as a band of every frequency.
    auto range = *selected;
    const Timing timing (Window::whole, recording.controls().timing().sampleRateHz);
    if (const auto gap = recording.edits().joinedGap (range);
        ! range.band && framesOf (gap).length() > RepairPlan (timing, 1).longestGapSamples)
        range = { gap.startSeconds, gap.endSeconds, FrequencyBand { 0.0, info().sampleRateHz / 2.0 } };

    const auto frames = framesOf (range);
    if (frames.length() > frameAt (SpectralMark::longestSeconds))
        return say (
            { "Too long to repair. Select up to " + juce::String (SpectralMark::longestSeconds) + " s.", true });

    selected = range;
    editSelection (&Edits::mark);
    const auto isNew = [&] (const ListedRepair& row)
    { return row.kind == ListedRepair::markedKind && row.range == frames; };
    if (const auto row = std::ranges::find_if (listed, isNew); row != listed.end())
        chooseRepair (*row);
}

void Workbench::protectSelection()
{
    editSelection (&Edits::protect);
}

void Workbench::processSelection()
{
    editSelection (&Edits::process);
}

void Workbench::clearSelectedEdits()
{
    editSelection (&Edits::clear);
}

void Workbench::learnNoiseFromSelection()
{
    if (! selected)
        return;
    try
    {
        const auto seconds = std::min (selected->endSeconds - selected->startSeconds, longestLearntSeconds);
        auto job = recording.job();
        job.learnNoise = { selected->startSeconds, selected->startSeconds + seconds };
        recording.controls().document().setNoiseProfile (noiseProfileFor (job, BouncePlan (job, info())));
        say ({ "Learnt the noise from " + juce::String (seconds, 2) + " s. It is now removed throughout." });
        selected.reset();
    }
    catch (const std::exception& error)
    {
        say (warningFrom (error));
    }
}

void Workbench::play()
{
    followDocument();
    const auto range = selected ? framesOf (*selected) : SampleRange { 0, info().frames };
    const auto cursor = playing.position();
    const auto start = cursor >= range.start && cursor < range.end ? cursor : range.start;
    std::vector<FilePlayer::Pass> passes { { { start, range.end } } };
    if (looping)
        passes.push_back ({ range });
    playing.play (std::move (passes), looping, range.start, selected ? selected->band : std::nullopt);
}

void Workbench::togglePlaying()
{
    playing.isPlaying() ? playing.pause() : play();
}

void Workbench::moveCursor (double seconds)
{
    const auto playsOn = playing.isPlaying() && ! playing.tapOfPass();
    playing.seek (frameAt (seconds));
    if (playsOn)
        play();
}

void Workbench::setLooping (bool shouldLoop)
{
    looping = shouldLoop;
    if (playing.isPlaying() && ! playing.tapOfPass())
    {
        playing.pause();
        play();
    }
}

void Workbench::listAgain()
{
    listedEventRevision = rendering.repairRevision();
    listedAt = std::chrono::steady_clock::now();
    listed = listRepairs (rendering.repairs(), recording.edits(), info().sampleRateHz);
    ++listChanges;
    if (! chosen)
        return;

    // A new render may move a repair's ends a little, and one whose refusal was taken back returns only with it.
    const auto isChosen = [this] (const ListedRepair& row)
    {
        return row.kind == chosen->kind && ! row.range.within (chosen->range).isEmpty()
               && row.channel.value_or (chosen->leastSureChannel) == chosen->leastSureChannel;
    };
    if (const auto row = std::ranges::find_if (listed, isChosen); row != listed.end())
    {
        const auto before = std::exchange (*chosen, *row);
        if (row->state == ListedRepair::State::refused)
            std::tie (chosen->leastSure, chosen->leastSureChannel) =
                std::tie (before.leastSure, before.leastSureChannel);
    }
    else if (chosen->state == ListedRepair::State::refused && ! rendering.outdatedIn (chosen->range).empty())
        chosen->state = ListedRepair::State::made;
    else if (chosen->kind == ListedRepair::markedKind || rendering.outdatedIn (chosen->range).empty())
        chosen.reset();
}

void Workbench::chooseRepair (ListedRepair repair)
{
    chosen = std::move (repair);
    compareChosenRepair();
}

void Workbench::compareChosenRepair()
{
    if (! chosen)
        return;
    followDocument();
    const auto margin = frameAt (comparedMarginSeconds);
    const auto range =
        SampleRange { chosen->range.start - margin, chosen->range.end + margin }.within ({ 0, info().frames });
    playing.seek (range.start);
    playing.play ({ { range, Tap::input, frameAt (comparedSilenceSeconds) }, { range, Tap::result } }, false,
                  range.start);
}

void Workbench::toggleChosenRefusal()
{
    if (! chosen)
        return;
    recording.edit ([this] (Edits& edits) { toggleRefusal (edits, *chosen, info().sampleRateHz); });
    followDocument();
}
} // namespace sincere
