#include "Recording/Edits/RepairList.h"

#include "Engine/Dsp/Decibels.h"

#include <tuple>

namespace sincere
{
namespace
{
/// Clipped peaks come once a pitch period, and the lowest voices have one of about this length.
constexpr double sameFaultWithinSeconds = 0.015;

/// Heavy clipping never pauses, and is listed in stretches short enough to be seen as a waveform.
constexpr double longestGroupSeconds = 0.15;

ListedRepair listed (const RepairEvent& event)
{
    using enum ListedRepair::State;
    return { event.range, event.channel, std::string (event.kindName()),
             event.tooLong     ? faded
             : event.withdrawn ? withdrawn
                               : made,
             event.standardDeviation };
}

bool isSameFault (const ListedRepair& group, const ListedRepair& next, double rateHz)
{
    const auto gapFrames = next.range.start - group.range.end;
    return gapFrames <= 0
           || (next.kind == "clip" && static_cast<double> (gapFrames) < sameFaultWithinSeconds * rateHz
               && static_cast<double> (next.range.end - group.range.start) < longestGroupSeconds * rateHz);
}

void absorb (ListedRepair& group, const ListedRepair& next)
{
    group.range.end = std::max (group.range.end, next.range.end);
    group.channel = group.channel == next.channel ? group.channel : std::nullopt;
    if (next.standardDeviation > group.standardDeviation)
    {
        group.standardDeviation = next.standardDeviation;
        group.leastSure = next.range;
        group.leastSureChannel = next.leastSureChannel;
    }
}

std::vector<ListedRepair> listedEdits (const Edits& edits, double rateHz)
{
    std::vector<ListedRepair> rows;
    for (const auto& mark : edits.marked)
        rows.push_back ({ .range = framesOf (mark, rateHz), .kind = std::string (ListedRepair::markedKind) });
    for (const auto& [where, kind, deviation] : edits.refusals)
        rows.push_back (
            { framesOf (where.time, rateHz), where.channel, kind, ListedRepair::State::refused, deviation });
    std::ranges::stable_sort (rows, {}, [] (const ListedRepair& row) { return row.range.start; });
    return rows;
}

/// Whether the event is what came of a mark, or is what has been refused.
bool standsFor (const ListedRepair& row, const RepairEvent& event)
{
    if (row.range.within (event.range).isEmpty())
        return false;
    return row.state == ListedRepair::State::refused ? row.channel.value_or (event.channel) == event.channel
                                                     : event.kind == RepairEvent::Kind::missing || event.highHz > 0.0;
}
} // namespace

float ListedRepair::marginDb() const noexcept
{
    constexpr float deviationsInMargin = 1.96f;
    return dbFromAmplitude (deviationsInMargin * standardDeviation);
}

float ListedRepair::doubt() const noexcept
{
    constexpr float surestDb = -60.0f;
    return state == State::faded ? 1.0f : std::clamp (1.0f - marginDb() / surestDb, 0.0f, 1.0f);
}

bool ListedRepair::isLessSureThan (const ListedRepair& other) const noexcept
{
    return std::tuple (state == State::faded, standardDeviation)
           > std::tuple (other.state == State::faded, other.standardDeviation);
}

std::vector<ListedRepair> listRepairs (std::span<const RepairEvent> events, const Edits& edits, double sampleRateHz)
{
    auto edited = listedEdits (edits, sampleRateHz);
    auto firstOpen = edited.begin();
    std::vector<ListedRepair> rows;
    std::map<std::pair<RepairEvent::Kind, ListedRepair::State>, std::size_t> lastRowOfKind;
    for (const auto& event : events)
    {
        const auto next = listed (event);
        while (firstOpen != edited.end() && firstOpen->range.end <= event.range.start)
            ++firstOpen;
        const auto pastEvent = std::find_if (firstOpen, edited.end(),
                                             [&] (const auto& row) { return row.range.start >= event.range.end; });
        const auto edit = std::find_if (firstOpen, pastEvent, [&] (const auto& row) { return standsFor (row, event); });
        if (edit != pastEvent)
        {
            if (edit->state != ListedRepair::State::refused)
            {
                edit->standardDeviation = std::max (edit->standardDeviation, event.standardDeviation);
                edit->state = next.state;
            }
            continue;
        }

        const auto [last, isFirst] = lastRowOfKind.try_emplace ({ event.kind, next.state }, rows.size());
        if (! isFirst && isSameFault (rows[last->second], next, sampleRateHz))
        {
            absorb (rows[last->second], next);
            continue;
        }
        last->second = rows.size();
        rows.push_back (next);
    }

    const auto firstEdit = rows.insert (rows.end(), edited.begin(), edited.end());
    std::ranges::inplace_merge (rows, firstEdit, {}, [] (const ListedRepair& row) { return row.range.start; });
    return rows;
}

void toggleRefusal (Edits& edits, const ListedRepair& repair, double sampleRateHz)
{
    const auto isThere = [&] (const TimeRange& range) { return framesOf (range, sampleRateHz) == repair.range; };

    if (repair.state == ListedRepair::State::refused)
        std::erase_if (edits.refusals, [&] (const Refusal& refusal)
                       { return isThere (refusal.where.time) && refusal.where.channel == repair.channel; });
    else if (repair.kind == ListedRepair::markedKind)
        std::erase_if (edits.marked, isThere);
    else
        edits.refusals.push_back (
            { { timeOf (repair.range, sampleRateHz), repair.channel }, repair.kind, repair.standardDeviation });
}
} // namespace sincere
