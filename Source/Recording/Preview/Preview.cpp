#include "Recording/Preview/Preview.h"

#include "Bounce/Drivers.h"
#include "Bounce/RailSurvey.h"
#include "Engine/Dsp/Decibels.h"

#include <utility>

namespace sincere
{
namespace
{
/// Each run also renders the piece after its last, for the fade between them. With this many that costs little, and
/// what lies behind the playhead still gets its turn.
constexpr std::int64_t leastPiecesInRun = 8;

/// Playing goes forwards, so what lies ahead is rendered this many times as far.
constexpr std::int64_t aheadOverBehind = 4;

/// A run gives way if this much ahead of the playhead is outdated and not about to be rendered.
constexpr double urgentSeconds = 2.0;

/// A repair within a band listens to the audio on each side, before the engine hears it.
constexpr double editReachSeconds = 2.0;

/// A control that is being dragged sends a job for each step.
constexpr std::chrono::milliseconds settlingTime { 60 };

template <typename Item, typename Visit>
void forEachInOnlyOne (const std::vector<Item>& first, const std::vector<Item>& second, Visit visit)
{
    for (const auto& [from, other] : { std::pair { &first, &second }, { &second, &first } })
        for (const auto& item : *from)
            if (std::ranges::find (*other, item) == other->end())
                visit (item);
}

/// The survey reads the whole file, so it is kept for as long as the pieces lie where they did.
class KeptRails
{
public:
    const std::vector<std::vector<ChannelRails>>& of (const BounceJob& job, const BouncePlan& plan,
                                                      const Pieces& pieces, const BounceProgress& progress)
    {
        const Key wanted { plan.settings.repairClips, plan.settings.hasClipLevel(), pieces.leadInFrames,
                           pieces.pieceFrames };
        if (key != wanted)
            rails = surveyRails (job, plan, pieces, progress);
        key = wanted;
        return rails;
    }

private:
    using Key = std::tuple<bool, bool, int, int>;

    Key key;
    std::vector<std::vector<ChannelRails>> rails;
};
} // namespace

struct Preview::Work
{
    Work (BounceJob wanted, const AudioInfo& info) : job (std::move (wanted)), plan (job, info), pieces (plan) {}

    /// With every default, only a sample that is not a number is changed, and only raw floats can be that.
    bool leavesInputAlone (const AudioInfo& info) const
    {
        const auto container = info.metadata.survey.container;
        const auto isLossy = container == Container::mp3 || container == Container::ogg;
        return job.settings == BounceJob().settings && job.marked.empty() && (isLossy || ! isFloat (info.samples));
    }

    /// Where the result may differ from that of an earlier job.
    std::vector<SampleRange> differences (const Work* earlier) const
    {
        if (earlier == nullptr || earlier->job.settings != job.settings || earlier->job.ranges != job.ranges
            || earlier->job.noiseProfile != job.noiseProfile)
            return { { 0, plan.engineFrames } };

        std::vector<SampleRange> ranges;
        const auto add = [&] (const TimeRange& edit) { ranges.push_back (reachOf (edit)); };
        forEachInOnlyOne (job.marked, earlier->job.marked, add);
        forEachInOnlyOne (job.protectedRanges, earlier->job.protectedRanges,
                          [&] (const ProtectedRange& range) { add (range.time); });
        return ranges;
    }

    /// From a latency before an edit to the end of the last piece that hears it, as an engine forgets nothing wholly.
    SampleRange reachOf (const TimeRange& edit) const
    {
        const auto frameAt = [this] (double seconds) { return std::llround (seconds * plan.stream.sampleRateHz); };
        const auto lastPiece =
            (frameAt (edit.endSeconds + editReachSeconds) + pieces.leadInFrames) / pieces.pieceFrames;
        return SampleRange { frameAt (edit.startSeconds - editReachSeconds) - pieces.latencyFrames,
                             pieces.kept (lastPiece).end + pieces.fadeFrames }
            .within ({ 0, plan.engineFrames });
    }

    BounceJob job;
    BouncePlan plan;
    Pieces pieces;
};

/// Takes one range from the driver into the preview, for as long as it is wanted.
class Preview::Run final : public DriverOutput
{
public:
    Run (Preview& owner, const Work& ownWork, SampleRange range) : preview (owner), work (ownWork), left (range)
    {
        planeCount = 3 * work.plan.output.channels;
        progress = [this] (double)
        {
            const std::scoped_lock lock (preview.mutex);
            return isCurrent() && ! keepsPlayheadWaiting();
        };
    }

    void add (const RepairEvent& event) override
    {
        const std::scoped_lock lock (preview.mutex);
        waiting.emplace (event.range.start, event);
        if (isCurrent())
            passOnEvents();
    }

    void add (const float* const* planes, int frames, const RadioStatus&) override
    {
        const SampleRange block { left.start, left.start + frames };
        const auto hasChanged = preview.renders.write (block, planes);

        const std::scoped_lock lock (preview.mutex);
        if (hasChanged)
            preview.changed.add (block);
        if (! isCurrent())
            throw BounceCancelled();

        auto& events = preview.eventsByStart;
        if (const auto first = events.lower_bound (block.start), last = events.lower_bound (block.end); first != last)
        {
            events.erase (first, last);
            ++preview.eventRevision;
        }
        left.start = block.end;
        passOnEvents();
        preview.outdated.remove (block);
    }

    void add (const Reduction&) override {}

    bool isCurrent() const noexcept { return preview.work.get() == &work && ! preview.isStopping; }

private:
    /// An event waits for its audio, so that the two always agree.
    void passOnEvents()
    {
        for (; ! waiting.empty() && waiting.begin()->first < left.start; ++preview.eventRevision)
            preview.eventsByStart.insert (waiting.extract (waiting.begin()));
    }

    bool keepsPlayheadWaiting() const
    {
        const auto urgent = preview.outdated.within (
            { preview.playhead, preview.playhead + std::llround (urgentSeconds * work.plan.stream.sampleRateHz) });
        const auto soonEnd = std::min (left.end, left.start + 2 * std::int64_t { work.pieces.pieceFrames });
        return ! urgent.empty() && (urgent.front().start < left.start || urgent.front().start > soonEnd);
    }

    Preview& preview;
    const Work& work;
    SampleRange left;
    std::multimap<std::int64_t, RepairEvent> waiting;
};

Preview::Preview (std::filesystem::path recording, AudioInfo info, const std::filesystem::path& cacheFolder)
    : path (std::move (recording)), details (std::move (info)), renders (cacheFolder, details)
{
    outdated.add ({ 0, details.frames });
    thread = std::thread ([this] { renderUntilStopped(); });
}

Preview::~Preview()
{
    {
        const std::scoped_lock lock (mutex);
        isStopping = true;
    }
    wake.notify_all();
    thread.join();
}

void Preview::setJob (BounceJob job)
{
    job.output.clear();
    job.settings.listen = Listen::output;
    std::shared_ptr<const Work> next;
    std::string refusal;
    try
    {
        next = std::make_shared<const Work> (std::move (job), details);
        if (next->plan.tunesFirst)
            throw std::runtime_error ("a capture this wide has no preview, but can be exported");
    }
    catch (const std::exception& error)
    {
        next.reset();
        refusal = error.what();
    }

    const std::scoped_lock lock (mutex);
    ++jobsSet;
    for (const auto range : next ? next->differences (work.get()) : std::vector { SampleRange { 0, details.frames } })
        outdated.add (range);
    work = std::move (next);
    failureText = refusal;
    wake.notify_all();
}

void Preview::setPlayhead (std::int64_t frame)
{
    const std::scoped_lock lock (mutex);
    playhead = frame;
}

std::vector<SampleRange> Preview::outdatedIn (SampleRange range) const
{
    const std::scoped_lock lock (mutex);
    return outdated.within (range);
}

std::string Preview::failure() const
{
    const std::scoped_lock lock (mutex);
    return failureText;
}

std::vector<SampleRange> Preview::takeChanges()
{
    const std::scoped_lock lock (mutex);
    return std::exchange (changed, {}).within ({ 0, details.frames });
}

std::vector<RepairEvent> Preview::repairs() const
{
    const std::scoped_lock lock (mutex);
    std::vector<RepairEvent> events;
    events.reserve (eventsByStart.size());
    for (const auto& entry : eventsByStart)
        events.push_back (entry.second);
    return events;
}

/// Runs start and end just after the fade between two pieces, so that the first audio needs only one piece.
SampleRange Preview::nextRun (const Pieces& pieces) const
{
    const auto runFrames =
        std::max (leastPiecesInRun, 2 * std::int64_t { std::thread::hardware_concurrency() }) * pieces.pieceFrames;
    const auto startBefore = [&] (std::int64_t frame)
    {
        const auto index = std::max<std::int64_t> (frame - pieces.fadeFrames, 0) / pieces.pieceFrames;
        return index == 0 ? 0 : pieces.kept (index).start + pieces.fadeFrames;
    };

    const auto here = startBefore (playhead);
    const auto ahead = outdated.within ({ playhead, details.frames }), behind = outdated.within ({ 0, playhead });
    if (! ahead.empty()
        && (behind.empty()
            || ahead.front().start - playhead <= aheadOverBehind * (playhead - behind.back().end) + runFrames))
    {
        const auto gap = ahead.front();
        const auto start = gap.start == playhead && ! behind.empty() && behind.back().end == playhead
                               ? std::max (behind.back().start, here)
                               : gap.start;
        return { start, std::min (gap.end, startBefore (start + runFrames)) };
    }
    const auto gap = behind.back();
    return { std::max (gap.start, startBefore (gap.end - runFrames)), gap.end };
}

void Preview::showInputAsResult()
{
    for (const auto range : renders.clear())
        changed.add (range);
    renders.setFormat (details.channels, 1.0f);
    eventsByStart.clear();
    ++eventRevision;
    outdated = {};
}

void Preview::renderUntilStopped()
{
    // A survey is worth finishing whatever is changed meanwhile, as the next job will mostly want it too.
    KeptRails rails;
    const auto isOpen = [this] (double)
    {
        const std::scoped_lock checking (mutex);
        return ! isStopping;
    };
    std::unique_lock lock (mutex);
    for (;;)
    {
        wake.wait (lock, [this] { return isStopping || (work && failureText.empty() && ! outdated.isEmpty()); });
        const auto current = work;
        if (wake.wait_for (lock, settlingTime, [&] { return isStopping || work != current; }))
        {
            if (isStopping)
                return;
            continue;
        }

        if (current->leavesInputAlone (details))
        {
            showInputAsResult();
            continue;
        }

        const auto& settings = current->job.settings;
        const auto range = nextRun (current->pieces);
        Run run (*this, *current, range);
        std::string cause;
        lock.unlock();
        try
        {
            // As `listen removed` weighs the two.
            const auto inputWeight = amplitudeFromDb (settings.gainDb) * (2.0 - settings.mixPercent / 100.0);
            renders.setFormat (current->plan.output.channels, static_cast<float> (inputWeight));
            driveInPieces (current->job, current->plan, range, run,
                           &rails.of (current->job, current->plan, current->pieces, isOpen));
        }
        catch (const BounceCancelled&)
        {
        }
        catch (const std::exception& error)
        {
            cause = error.what();
        }
        lock.lock();
        if (run.isCurrent())
            failureText = cause;
    }
}
} // namespace sincere
