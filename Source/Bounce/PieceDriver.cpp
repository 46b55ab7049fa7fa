#include "Bounce/Cores.h"
#include "Bounce/Drivers.h"
#include "Bounce/RailSurvey.h"
#include "Bounce/RangeGate.h"
#include "Bounce/RecentPeaks.h"
#include "Bounce/SpectralRepairs.h"

#include <cmath>
#include <mutex>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <utility>

namespace sincere
{
namespace
{
/// One piece on its way. Its result replaces its input, and lies a latency later.
struct Piece
{
    Piece (int planes, int inputPlanes, int frames) : audio (planes, frames), input (inputPlanes, frames) {}

    std::int64_t index = 0;
    Planes audio;

    /// A copy, only if some of it is to be put back.
    Planes input;

    /// What the engine is to give, if anything, and what came before it starts.
    SampleRange wanted;
    std::vector<float> recentPeaks;

    std::vector<RepairEvent> events;

    /// After each block of what is kept.
    std::vector<RadioStatus> radio;
    Reduction reduction;
};

void copyFrames (const Planes& from, std::int64_t fromFrame, const Planes& to, std::int64_t frames)
{
    for (int plane = 0; plane < std::min (from.channels(), to.channels()); ++plane)
        std::copy_n (from[plane] + fromFrame, frames, to[plane]);
}

/// Pieces of many channels are large, so on a machine with many cores they share a gigabyte, though never among
/// fewer than two.
int coresFor (const BounceJob& job, std::int64_t samplesInPiece)
{
    constexpr std::int64_t mostSamplesInFlight = 1 << 28;
    return std::min (coresWithin (job.threads),
                     std::max (2, static_cast<int> (mostSamplesInFlight / samplesInPiece) - 1));
}

/// Joins the events that the ends of pieces have cut.
class EventJoiner
{
public:
    EventJoiner (double rateHz, DriverOutput& driverOutput)
        : thinnedJoinFrames (std::llround (RepairEvent::thinnedJoinMs * rateHz / 1000.0)), output (driverOutput)
    {
    }

    /// A piece's events, and where it ends.
    void add (std::vector<RepairEvent> events, std::int64_t end)
    {
        for (const auto& earlier : std::exchange (open, {}))
        {
            const auto later = std::ranges::find (events, earlier.channel, &RepairEvent::channel);
            if (later != events.end() && later->kind == earlier.kind && reaches (earlier, later->range.start))
                *later = joined (earlier, *later);
            else
                output.add (earlier);
        }
        for (const auto& event : events)
            reaches (event, end) ? open.push_back (event) : output.add (event);
    }

    void finish() { add ({}, 0); }

private:
    bool reaches (const RepairEvent& event, std::int64_t position) const
    {
        return position - event.range.end <= (event.kind == RepairEvent::Kind::thinned ? thinnedJoinFrames : 0);
    }

    static RepairEvent joined (RepairEvent first, const RepairEvent& second)
    {
        const auto share = static_cast<double> (second.range.length())
                           / static_cast<double> (first.range.length() + second.range.length());
        first.standardDeviation = static_cast<float> (std::sqrt (
            std::lerp (std::pow (first.standardDeviation, 2.0), std::pow (second.standardDeviation, 2.0), share)));
        first.range.end = second.range.end;
        first.tooLong = first.tooLong || second.tooLong;
        first.withdrawn = first.withdrawn || second.withdrawn;
        return first;
    }

    std::int64_t thinnedJoinFrames;
    DriverOutput& output;
    std::vector<RepairEvent> open;
};

class PieceDriver
{
public:
    PieceDriver (const BounceJob& job, const BouncePlan& bouncePlan, SampleRange wanted, DriverOutput& driverOutput,
                 const std::vector<std::vector<ChannelRails>>* surveyedRails)
        : plan (bouncePlan), range (wanted), output (driverOutput), gate (plan), pieces (plan),
          indices (pieces.covering (range)), planesInPiece (std::max (output.planeCount, plan.stream.inputChannels)),
          cores (coresFor (job, std::int64_t { planesInPiece } * pieces.longestHeard())),
          profile (noiseProfileFor (job, plan)),
          rails (surveyedRails != nullptr ? *surveyedRails : surveyRails (job, plan, pieces, output.progress)),
          spectralRepairs (job, plan, { pieces.heard (indices.start).start, pieces.heard (indices.end - 1).end }),
          peaks (job, plan, pieces.heard (indices.start).start), feed (job, plan), nextIndex (indices.start),
          overlap (plan.stream.inputChannels, indices.length() > 1 ? pieces.longestHeard() - pieces.pieceFrames : 0),
          fadeOut (output.planeCount, pieces.fadeFrames), events (plan.nominalRateHz(), output)
    {
        feed.skip (pieces.heard (indices.start).start);
    }

    void run()
    {
        // Reading and writing are in order, so one piece more than there are cores keeps them all at work.
        using tbb::filter_mode;
        inFlight.resize (cores == 1 ? 1 : cores + 1);
        const auto stages =
            tbb::make_filter<void, Piece*> (filter_mode::serial_in_order,
                                            [this] (tbb::flow_control& flow) { return read (flow); })
            & tbb::make_filter<Piece*, Piece*> (filter_mode::parallel, [this] (Piece* piece) { return solve (piece); })
            & tbb::make_filter<Piece*, void> (filter_mode::serial_in_order, [this] (Piece* piece) { passOn (*piece); });
        tbb::task_arena (indices.length() > 1 ? cores : 1)
            .execute ([&] { tbb::parallel_pipeline (inFlight.size(), stages); });
        events.finish();
    }

private:
    Piece* read (tbb::flow_control& flow)
    {
        if (nextIndex == indices.end)
        {
            flow.stop();
            return nullptr;
        }

        auto& piece = inFlight[nextIndex % std::ssize (inFlight)];
        if (! piece)
            piece = std::make_unique<Piece> (planesInPiece, gate.isInUse() ? plan.stream.inputChannels : 0,
                                             pieces.longestHeard());
        piece->index = nextIndex++;

        const auto heard = pieces.heard (piece->index);
        copyFrames (overlap, 0, piece->audio, overlapFrames);
        for (auto done = overlapFrames; done < heard.length(); done += bounceBlockFrames)
            feed.read (piece->audio.from (static_cast<int> (done)), blockWithin (heard.length() - done));

        overlapFrames = nextIndex < indices.end ? heard.end - pieces.heard (nextIndex).start : 0;
        copyFrames (piece->audio, heard.length() - overlapFrames, overlap, overlapFrames);
        peaks.add (piece->audio, heard);
        spectralRepairs.applyToInput (piece->audio.from(), heard);
        copyFrames (piece->audio, 0, piece->input, heard.length());

        const auto kept = pieces.kept (piece->index);
        const auto parts = gate.partsOf ({ kept.start, kept.end + pieces.fadeFrames });
        piece->wanted = parts.empty() ? SampleRange {} : SampleRange { parts.front().start, parts.back().end };
        piece->recentPeaks = peaks.before (pieces.heardFor (piece->wanted).start);
        return piece.get();
    }

    Piece* solve (Piece* piece)
    {
        const auto kept = pieces.kept (piece->index);
        piece->events.clear();
        piece->radio.clear();
        piece->reduction = {};
        if (piece->wanted.isEmpty())
            noteProgress (1.0);
        else
            runEngine (*piece);
        piece->radio.resize ((kept.length() + bounceBlockFrames - 1) / bounceBlockFrames);
        return piece;
    }

    void runEngine (Piece& piece)
    {
        auto& engine = engines.local();
        if (engine)
            engine->reset();
        else
            engine = engineFor (plan, profile);

        const auto kept = pieces.kept (piece.index), heard = pieces.heardFor (piece.wanted);
        const auto repaired = plan.onlyDetects ? SampleRange {} : pieces.repairedFor (piece.wanted.within (kept));
        const auto origin = pieces.heard (piece.index).start;
        EventQueue queue;
        engine->setRepairListener (&queue);
        if (! rails.empty())
            engine->setRails (rails[piece.index]);
        engine->setRecentPeaks (piece.recentPeaks);
        engine->limitRepairsTo ({ repaired.start - heard.start, repaired.end - heard.start });

        auto processUntil = [&, position = heard.start] (std::int64_t end) mutable
        {
            for (; position < end; position = std::min (position + bounceBlockFrames, end))
            {
                const auto frames = blockWithin (end - position);
                engine->process (blockInPlace (piece.audio.from (static_cast<int> (position - origin)), frames,
                                               position, plan.output.channels, output.planeCount));
                noteProgress (static_cast<double> (frames) / static_cast<double> (heard.length()));
            }
        };

        for (const auto part : gate.partsOf (kept))
        {
            // What is taken off the lead-in is counted with the piece before, or is put back.
            if (part.start > 0)
            {
                processUntil (part.start + pieces.latencyFrames);
                engine->takeReduction();
            }
            for (auto start = part.start; start < part.end; start += bounceBlockFrames)
            {
                processUntil (start + blockWithin (part.end - start) + pieces.latencyFrames);
                piece.radio.push_back (engine->radioStatus());
            }
            piece.reduction += engine->takeReduction();
        }
        processUntil (heard.end);
        engine->finishEvents();
        piece.events = gate.passed (queue.take (kept.within (range)));
    }

    void noteProgress (double shareOfPiece)
    {
        const std::scoped_lock lock (reporting);
        piecesDone += shareOfPiece;
        const auto share = std::min (1.0, piecesDone / static_cast<double> (indices.length()));
        isCancelled = isCancelled || (output.progress && ! output.progress (share));
        if (isCancelled)
            throw BounceCancelled();
    }

    void passOn (Piece& piece)
    {
        const auto kept = pieces.kept (piece.index);
        const auto first = static_cast<int> (kept.start - pieces.heard (piece.index).start) + pieces.latencyFrames;
        for (int plane = 0; plane < output.planeCount && piece.index > indices.start; ++plane)
            for (int n = 0; n < pieces.fadeFrames; ++n)
            {
                auto& sample = piece.audio[plane][first + n];
                sample = std::lerp (fadeOut[plane][n], sample,
                                    static_cast<float> (n) / static_cast<float> (pieces.fadeFrames));
            }
        copyFrames (piece.audio, first + kept.length(), fadeOut, pieces.fadeFrames);
        if (gate.isInUse())
            gate.apply (piece.input.from (first - pieces.latencyFrames), piece.audio.from (first), output.planeCount,
                        kept);
        spectralRepairs.applyToResults (piece.audio.from (first), output.planeCount, kept);

        events.add (std::move (piece.events), kept.end);
        spectralRepairs.report (kept.within (range), output);
        output.add (piece.reduction);
        auto status = piece.radio.begin();
        for (auto start = kept.start; start < kept.end; start += bounceBlockFrames, ++status)
            if (const auto block = kept.within (range).within ({ start, start + bounceBlockFrames }); ! block.isEmpty())
                output.add (piece.audio.from (first + static_cast<int> (block.start - kept.start)),
                            static_cast<int> (block.length()), *status);
    }

    const BouncePlan& plan;
    SampleRange range;
    DriverOutput& output;
    RangeGate gate;
    Pieces pieces;
    SampleRange indices;
    int planesInPiece, cores;
    NoiseProfile profile;
    std::vector<std::vector<ChannelRails>> rails;
    SpectralRepairs spectralRepairs;
    RecentPeaks peaks;

    EngineFeed feed;
    std::int64_t nextIndex, overlapFrames = 0;

    /// The input that the next piece shares with the last, and the last one's result beyond its end.
    Planes overlap, fadeOut;
    std::vector<std::unique_ptr<Piece>> inFlight;
    tbb::enumerable_thread_specific<std::unique_ptr<Engine>> engines;
    EventJoiner events;

    std::mutex reporting;
    double piecesDone = 0.0;
    bool isCancelled = false;
};
} // namespace

void driveInPieces (const BounceJob& job, const BouncePlan& plan, SampleRange range, DriverOutput& output,
                    const std::vector<std::vector<ChannelRails>>* surveyedRails)
{
    PieceDriver (job, plan, range, output, surveyedRails).run();
}
} // namespace sincere
