#include "Engine/Repair/Schedule/RepairPlan.h"

#include "Engine/Denoise/Framing.h"

namespace sincere
{
namespace
{
using D = Damage;

// clang-format off
constexpr std::array causalRoutes {
    //      method                  adaptive                 narrow                   fixed                weight
    Route { Method::kalman,         D::thinned,              D::thinned,              D::thinned | D::gap, 1.0 },
    Route { Method::autoregressive, D::clipped | D::gap,     D::clipped | D::gap,     D::clipped,          1.0 } };

constexpr std::array forecastRoutes {
    Route { Method::autoregressive, D::missing,              D::missing,              D::missing,          1.0 } };

constexpr std::array twoSidedRoutes {
    Route { Method::banded,         D::gap,                  D::gap,                  D::none,             0.0 },
    Route { Method::toeplitz,       D::gap,                  D::gap,                  D::none,             1.0 },
    Route { Method::censored,       D::clipped | D::thinned, D::clipped | D::thinned, D::clipped,          2.0 },
    Route { Method::kalman,         D::none,                 D::thinned,              D::thinned | D::gap, 2.0 } };
// clang-format on

struct SearchRow
{
    std::array<int, 8> frameUnits;
    int sweeps;
    float firstNoise, lastNoise, leanAhead, friction, movementWeight;
};

/// One window at 44.1 or 48 kHz.
struct WindowRow
{
    /// The share of a core that the solvers of all channels may take.
    double coreShare;
    std::span<const Route> routes;
    double historyMs, longestGapMs, leadInFromMs;

    /// The predictor's memory, and how much more is waited for to see what errors are ordinary.
    struct
    {
        double reachMs, orderMs, beyondMs;
    } edges;

    struct
    {
        int longestFrameSamples, mostDenseSamples;
        bool usesLongestContext;
    } toeplitz;

    /// Lengths are in units.
    struct
    {
        int past, block, future, longProbe, shortProbe, thinnedSweeps;
        float roughnessWeight;
        int briefFuture;
        Cost leastEffortPerSample;
        SearchRow steady, brief, changing;
    } censored;

    struct
    {
        int mostVariables;
        double mostCoreShare, frameMs;
    } kalman;
};

// In `mix` the next frame lies mostly in audio that has not arrived, so its prior does not lean ahead.
// clang-format off
constexpr WindowRow liveRow {
    .coreShare = 0.3, .routes = causalRoutes, .historyMs = 300.0, .longestGapMs = 100.0,
    .edges = { .reachMs = 0.125, .orderMs = 0.25 },
    .kalman = { .mostVariables = 128, .mostCoreShare = 0.0425, .frameMs = 47.0 } };

constexpr SearchRow mixSteady   { { 16, 6, 10 }, 156, 1.0f, 1e-3f, 0.0f, 8.0f, 0.6f },
                    mixChanging { { 6, 2, 4 },   156, 1.0f, 3e-3f, 0.0f, 8.0f, 0.6f };

constexpr WindowRow mixRow {
    .coreShare = 0.24, .routes = twoSidedRoutes, .historyMs = 300.0, .longestGapMs = 102.0, .leadInFromMs = 60.0,
    .edges = { .reachMs = 1.0, .orderMs = 0.5, .beyondMs = 3.0 },
    .toeplitz = { .longestFrameSamples = 14500, .mostDenseSamples = 128 },
    .censored = { .past = 16, .block = 4, .future = 12, .longProbe = 16, .shortProbe = 4, .thinnedSweeps = 50,
                  .roughnessWeight = 0.45f, .briefFuture = 12, .leastEffortPerSample = std::numeric_limits<Cost>::infinity(),
                  .steady = mixSteady, .brief = mixSteady, .changing = mixChanging },
    .kalman = { .mostVariables = 256, .mostCoreShare = 0.0725, .frameMs = 94.0 } };

constexpr WindowRow masterRow {
    .coreShare = 0.35, .routes = twoSidedRoutes, .historyMs = 700.0, .longestGapMs = 160.0, .leadInFromMs = 160.0,
    .edges = mixRow.edges,
    .toeplitz = { .longestFrameSamples = 58000, .mostDenseSamples = 192, .usesLongestContext = true },
    .censored = { .past = 32, .block = 40, .future = 40, .longProbe = 20, .shortProbe = 4, .thinnedSweeps = 100,
                  .roughnessWeight = 0.2f, .briefFuture = 10, .leastEffortPerSample = 290.0,
                  .steady =   { { 32, 10, 20, 6, 32, 8, 24, 4 }, 1100, 0.3f, 3e-4f, 0.6f,  8.0f, 0.45f },
                  .brief =    { { 16, 4, 8, 6 },                  400, 0.2f, 6e-4f, 0.6f,  5.5f, 0.7f },
                  .changing = { { 8, 2, 6, 4 },                   400, 0.7f, 2e-3f, 0.0f, 11.0f, 0.9f } },
    .kalman = { .mostVariables = 256, .mostCoreShare = 0.155, .frameMs = 94.0 } };
// clang-format on

constexpr std::array windowRows { liveRow, mixRow, masterRow };

/// `whole` has `master`'s row, and this share for each channel, which bounds its time on the worst input.
constexpr double wholeCoreShare = 1.0;

constexpr double usualRateHz = 48000.0;

// Above the usual rate every transform is longer, and none may take much more than a tick's budget. So gaps get
// frames of at most twice the samples and wait less, and above twice that rate a stretch is halved, with at most four
// resolutions: there are too few sweeps to gain from the rest, which would take most of a bounce's memory.
constexpr double highRateHz = 50000.0, veryHighRateHz = 100000.0;

/// A length whose multiples transform quickly: 512 samples at 44.1 and 48 kHz.
int unitWithin (int mostSamples) noexcept
{
    const auto power = static_cast<int> (std::bit_floor (static_cast<unsigned> (mostSamples)));
    return 3 * power / 2 <= mostSamples ? 3 * power / 2 : power;
}

Stretch stretchFor (const WindowRow& window, SampleRate rate)
{
    constexpr double unitMs = 12.0;
    constexpr int fewestSweepsAtHighRates = 100;
    const auto& row = window.censored;
    const auto isHalved = rate.hz > veryHighRateHz;
    const auto unit = unitWithin (rate.samplesIn (isHalved ? unitMs / 2.0 : unitMs));
    const auto rateRatio = rate.hz / usualRateHz;
    const auto scaled = [&] (int sweeps)
    {
        return std::max (std::min (sweeps, fewestSweepsAtHighRates),
                         static_cast<int> (sweeps / std::max (1.0, rateRatio)));
    };

    Stretch stretch { .unitSamples = unit,
                      .pastSamples = row.past * unit,
                      .blockSamples = row.block * unit,
                      .futureSamples = row.future * unit,
                      .leastEffortPerSample = row.leastEffortPerSample,
                      .briefFutureSamples = row.briefFuture * unit,
                      .mostThinnedSweeps = scaled (row.thinnedSweeps),
                      .roughnessLagSamples = std::max (1, static_cast<int> (std::lround (rateRatio))),
                      .roughnessWeight =
                          row.roughnessWeight * static_cast<float> (std::min (rateRatio, 1.0 / rateRatio)) };
    const auto indexOf = [&sizes = stretch.frameSamples, unit] (int units)
    {
        if (std::ranges::count (sizes, units * unit) == 0)
            sizes.push_back (units * unit);
        return static_cast<int> (std::ranges::find (sizes, units * unit) - sizes.begin());
    };
    const auto searchFor = [&] (const SearchRow& from)
    {
        Stretch::Search search { {},
                                 scaled (from.sweeps),
                                 from.firstNoise,
                                 from.lastNoise,
                                 from.leanAhead,
                                 from.friction,
                                 from.movementWeight };
        for (const auto units : std::span (from.frameUnits).first (from.frameUnits.size() / (isHalved ? 2 : 1)))
            if (units > 0)
                search.turns.push_back (indexOf (units));
        return search;
    };

    stretch.steady = searchFor (row.steady);
    stretch.brief = searchFor (row.brief);
    stretch.changing = searchFor (row.changing);
    stretch.probes = { indexOf (row.longProbe), indexOf (row.shortProbe) };
    return stretch;
}

ToeplitzSolver::Config toeplitzFor (const WindowRow& window, SampleRate rate, int longestGapSamples)
{
    const auto& row = window.toeplitz;
    const auto affordable = row.longestFrameSamples * (rate.hz > highRateHz ? 2 : 1);
    const auto wanted =
        2 * rate.samplesIn (ToeplitzSolver::contextsMs[row.usesLongestContext ? 0 : 1]) + 3 * longestGapSamples;
    return { longestGapSamples, std::max (std::min (affordable, wanted), 3 * longestGapSamples / 2),
             row.mostDenseSamples, row.usesLongestContext };
}
} // namespace

RepairPlan::RepairPlan (const Timing& timing, int channels)
    : rate { timing.sampleRateHz }, tickSamples (timing.tickSamples), lookAheadSamples (timing.repairSamples)
{
    const auto& row = timing.stages.repair ? windowRows[static_cast<std::size_t> (timing.window)] : liveRow;
    const auto costOfShare = [this] (double coreShare) { return coreShare * 1e9 / rate.hz; };
    historySamples = rate.samplesIn (row.historyMs);
    budgetPerSample = costOfShare (timing.isWhole ? wholeCoreShare * channels : row.coreShare);
    busyPeriodsSamples = { timing.bandHopSamples, denoisingShapes (timing).front().hop };
    routes = timing.stages.repair ? row.routes : forecastRoutes;

    // The first answer's window reaches beyond a short gap, and the prior's order beyond that.
    constexpr double markingMs = 9.0, firstAnswerMs = 2.5;
    markedLagSamples = rate.samplesIn (markingMs) + tickSamples + 2 * ShortPrior::mostTaps;
    filledLagSamples = markedLagSamples + rate.samplesIn (firstAnswerMs) + ShortPrior::mostTaps;
    longestGapSamples = rate.samplesIn (row.longestGapMs);
    leadInFromSamples = rate.samplesIn (row.leadInFromMs);
    gapPatience = row.toeplitz.usesLongestContext ? 1.0 : std::sqrt (std::min (1.0, 2.0 * usualRateHz / rate.hz));

    constexpr int lowestEdgeOrder = 4;
    edges.reachSamples = rate.samplesIn (row.edges.reachMs);
    edges.order = std::clamp (rate.samplesIn (row.edges.orderMs), lowestEdgeOrder, ShortPrior::mostTaps - 1);
    edges.lagSamples = edges.reachSamples + edges.order + rate.samplesIn (row.edges.beyondMs);
    toeplitz = toeplitzFor (row, rate, longestGapSamples);
    stretch = stretchFor (row, rate);

    constexpr unsigned shortestSpectrum = 512, longestSpectrum = 8192;
    const auto isCausal = routes.data() == causalRoutes.data();
    const auto frameSamples = std::bit_floor (static_cast<unsigned> (rate.samplesIn (row.kalman.frameMs)));
    kalman = { .targetSamples = tickSamples,
               .lookAheadSamples = lookAheadSamples,
               .mostVariables = row.kalman.mostVariables,
               .spectrum = { static_cast<int> (std::clamp (frameSamples, shortestSpectrum, longestSpectrum)),
                             isCausal },
               .mostCostPerSample = costOfShare (row.kalman.mostCoreShare),
               .givesSecondOpinion = ! isCausal };

    constexpr int highestOrder = 1024;
    constexpr double longestMemoryMs = 32.0;
    autoregressive = { tickSamples, lookAheadSamples, std::min (highestOrder, rate.samplesIn (longestMemoryMs)),
                       longestGapSamples, edges.lagSamples };
}
} // namespace sincere
