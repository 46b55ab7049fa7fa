#include "Bounce/RailSurvey.h"

#include "Bounce/Cores.h"
#include "Bounce/EngineFeed.h"
#include "Engine/Dsp/FlushDenormals.h"
#include "Engine/Dsp/IsAudio.h"
#include "Engine/Dsp/Search.h"
#include "Engine/Dsp/Vectorised.h"
#include "Engine/Repair/Detectors/Clips/WrapStep.h"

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

/// The samples before the first that is missing.
constexpr Vectorised leadingAudio = [] (std::span<const float> samples) noexcept -> std::span<const float>
{
    return samples.first (
        findFirst (0, std::ssize (samples), [&] (std::ptrdiff_t n) { return ! isAudio (samples[n]); }));
};

/// Follows one rail of one channel through the file.
struct RailFollower
{
    void hear (const SurveyBlock& block, const Pieces& pieces, std::vector<std::vector<ChannelRails>>& rails)
    {
        for (; nextPiece < std::ssize (rails) && pieces.heard (nextPiece).start == block.range.start; ++nextPiece)
            rails[nextPiece][channel][side] = finder.belief();

        const FlushDenormals flushDenormals;
        const std::span<const float> samples ((*block.audio)[channel], block.range.length());
        mayWrap = mayWrap || hasWrapStep (samples);
        for (auto rest = samples; ! rest.empty();)
        {
            const auto run = leadingAudio (rest);
            finder.push (run);
            rest = { std::find_if (rest.begin() + std::ssize (run), rest.end(), isAudio), rest.end() };
        }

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

    /// An engine hears wrapped overs restored, and may find a rail in those.
    bool rulesOutRail() const noexcept { return ! finder.hasKnownAnyRail() && ! mayWrap; }

    RailFinder finder;
    int channel, side;
    bool mayWrap = false;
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
        const auto side = index % 2;
        auto* follower = &followers.emplace_back (
            RailFollower { RailFinder ({ plan.nominalRateHz() }, side == 0 ? 1.0f : -1.0f), index / 2, side });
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

    for (auto& piece : rails)
        for (int channel = 0; channel < channels; ++channel)
            for (auto& belief : piece[channel])
                belief.isRuledOut = followers[2 * channel].rulesOutRail() && followers[2 * channel + 1].rulesOutRail();
    return rails;
}
} // namespace sincere
