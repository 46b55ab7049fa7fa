#include "Bounce/RailSurvey.h"

#include "Bounce/Cores.h"
#include "Bounce/EngineFeed.h"

#include <cmath>
#include <deque>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

namespace sincere
{
namespace
{
constexpr int surveyBlockFrames = 4 * bounceBlockFrames, surveyBlocksInFlight = 4;

struct SurveyBlock
{
    const Planes* audio;
    SampleRange range;
};

/// Follows one rail of one channel through the file.
struct RailFollower
{
    void hear (const SurveyBlock& block, const Pieces& pieces, std::vector<std::vector<ChannelRails>>& rails)
    {
        for (; nextPiece < std::ssize (rails) && pieces.heard (nextPiece).start == block.range.start; ++nextPiece)
            rails[nextPiece][channel][side] = finder.belief();

        for (const auto sample : std::span ((*block.audio)[channel], block.range.length()))
            if (std::isfinite (sample))
                finder.push (side == 0 ? sample : -sample);

        // Those that began with no rail take the next that is found.
        for (; finder.isKnown() && firstWithout < nextPiece; ++firstWithout)
            if (auto& belief = rails[firstWithout][channel][side]; ! belief.isKnown())
            {
                const auto ragged = belief.ragged;
                belief = finder.belief();
                belief.ragged = ragged;
            }
        for (; finder.raggedRail().isSettled() && firstWithoutRagged < nextPiece; ++firstWithoutRagged)
            if (auto& ragged = rails[firstWithoutRagged][channel][side].ragged; ! ragged.isKnown())
                ragged = finder.raggedRail();
    }

    RailFinder finder;
    int channel, side;
    std::int64_t nextPiece = 0, firstWithout = 0, firstWithoutRagged = 0;
};
} // namespace

std::vector<std::vector<ChannelRails>> surveyRails (const BounceJob& job, const BouncePlan& plan, const Pieces& pieces,
                                                    const BounceProgress& progress)
{
    if (! plan.settings.repairClips || plan.settings.hasClipLevel())
        return {};

    const auto channels = plan.stream.inputChannels;
    std::vector rails (pieces.covering ({ 0, plan.engineFrames }).end, std::vector<ChannelRails> (channels));
    EngineFeed feed (job, plan);
    std::deque<Planes> buffers;
    std::int64_t position = 0, count = 0, nextPiece = 0;
    const auto read = [&] (tbb::flow_control& flow)
    {
        if (progress && ! progress (0.0))
            throw BounceCancelled();

        // Each piece is first heard at the start of a block.
        while (nextPiece < std::ssize (rails) && pieces.heard (nextPiece).start <= position)
            ++nextPiece;
        const auto limit = nextPiece < std::ssize (rails) ? pieces.heard (nextPiece).start : plan.engineFrames;
        const SampleRange range { position, std::min (position + surveyBlockFrames, limit) };
        if (range.isEmpty())
            flow.stop();

        if (count < surveyBlocksInFlight)
            buffers.emplace_back (channels, surveyBlockFrames);
        auto& audio = buffers[count++ % surveyBlocksInFlight];
        for (; position < range.end; position += blockWithin (range.end - position))
            feed.read (audio.from (static_cast<int> (position - range.start)), blockWithin (range.end - position));
        return SurveyBlock { &audio, range };
    };

    // Each follower takes the blocks in order, and the followers work side by side.
    constexpr auto inOrder = tbb::filter_mode::serial_in_order;
    std::deque<RailFollower> followers;
    auto stages = tbb::make_filter<void, SurveyBlock> (inOrder, read);
    for (int index = 0; index < 2 * channels; ++index)
    {
        auto* follower =
            &followers.emplace_back (RailFollower { RailFinder (plan.nominalRateHz()), index / 2, index % 2 });
        stages = stages
                 & tbb::make_filter<SurveyBlock, SurveyBlock> (inOrder,
                                                               [&, follower] (const SurveyBlock& block)
                                                               {
                                                                   follower->hear (block, pieces, rails);
                                                                   return block;
                                                               });
    }
    const auto all = stages & tbb::make_filter<SurveyBlock, void> (inOrder, [] (const SurveyBlock&) {});
    tbb::task_arena (coresWithin (job.threads)).execute ([&] { tbb::parallel_pipeline (surveyBlocksInFlight, all); });
    return rails;
}
} // namespace sincere
