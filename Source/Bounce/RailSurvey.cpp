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

/// The two sides of a channel consult each other this often.
constexpr std::size_t surveyStepSamples = 512;

using SurveyedRails = std::vector<std::vector<ChannelRails>>;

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

/// Follows the rails of one channel through the file.
class RailFollower
{
public:
    RailFollower (SampleRate rate, int channelIndex, SurveyedRails& found)
        : sides { { { { rate, 1.0f } }, { { rate, -1.0f } } } }, channel (channelIndex), rails (found)
    {
    }

    void hear (const SurveyBlock& block, const Pieces& pieces)
    {
        for (; nextPiece < std::ssize (rails) && pieces.heard (nextPiece).start == block.range.start; ++nextPiece)
            rails[nextPiece][channel] = { { sides[0].finder.belief(), sides[1].finder.belief() } };

        const FlushDenormals flushDenormals;
        std::span<const float> rest ((*block.audio)[channel], block.range.length());

        // An engine hears wrapped overs restored, and may find a rail in those.
        mayHaveRail = mayHaveRail || hasWrapStep (rest);
        while (! rest.empty())
        {
            const auto run = leadingAudio (rest.first (std::min (rest.size(), surveyStepSamples)));
            push (run);
            rest = { std::find_if (rest.begin() + std::ssize (run), rest.end(), isAudio), rest.end() };
        }
        for (std::size_t side = 0; side < sides.size(); ++side)
            passBack (side);
    }

    void finish()
    {
        for (auto& piece : rails)
            for (auto& belief : piece[channel])
                belief.isRuledOut = ! mayHaveRail;
    }

private:
    struct Side
    {
        RailFinder finder;

        /// The first pieces that may have begun with no rail.
        std::int64_t firstWithoutFlat = 0, firstWithoutRagged = 0;
    };

    void push (std::span<const float> samples)
    {
        for (std::size_t side = 0; side < sides.size(); ++side)
        {
            auto& finder = sides[side].finder;
            finder.consult (sides[1 - side].finder);
            finder.push (samples);
            mayHaveRail = mayHaveRail || finder.isKnown() || finder.raggedRail().isKnown();
        }
    }

    /// Pieces that began with no rail take the next that is found.
    void passBack (std::size_t side)
    {
        auto& [finder, firstWithoutFlat, firstWithoutRagged] = sides[side];
        for (; finder.isKnown() && firstWithoutFlat < nextPiece; ++firstWithoutFlat)
            if (auto& belief = rails[firstWithoutFlat][channel][side]; ! belief.isKnown())
            {
                const auto ragged = belief.ragged;
                belief = finder.belief();
                belief.ragged = ragged;
            }
        for (; finder.raggedRail().isSettled() && firstWithoutRagged < nextPiece; ++firstWithoutRagged)
            if (auto& ragged = rails[firstWithoutRagged][channel][side].ragged; ! ragged.isKnown())
                ragged = finder.raggedRail();
    }

    std::array<Side, 2> sides;
    int channel;
    SurveyedRails& rails;
    std::int64_t nextPiece = 0;
    bool mayHaveRail = false;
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
    for (int channel = 0; channel < channels; ++channel)
    {
        auto* follower = &followers.emplace_back (SampleRate { plan.nominalRateHz() }, channel, rails);
        stages = stages
                 & tbb::make_filter<SurveyBlock, SurveyBlock> (inOrder,
                                                               [&, follower] (const SurveyBlock& block)
                                                               {
                                                                   follower->hear (block, pieces);
                                                                   return block;
                                                               });
    }
    const auto all = stages & tbb::make_filter<SurveyBlock, void> (inOrder, [] (const SurveyBlock&) {});
    tbb::task_arena (coresWithin (job.threads)).execute ([&] { tbb::parallel_pipeline (surveyBlocksInFlight, all); });
    for (auto& follower : followers)
        follower.finish();
    return rails;
}
} // namespace sincere
