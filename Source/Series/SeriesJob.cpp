#include "Series/SeriesJob.h"

#include "Files/FileError.h"
#include "Gp/Periodogram.h"
#include "Gp/Rank.h"
#include "Series/AbsentTimes.h"
#include "Series/Csv/Dates.h"
#include "Series/Csv/Numbers.h"

#include <cmath>

namespace sincere::series
{
namespace
{
constexpr double mostOutputValues = 5.0e7;

void require (bool condition, const std::string& message)
{
    if (! condition)
        throw std::invalid_argument (message);
}

std::vector<std::string> splitAtColons (const std::string& text)
{
    std::vector<std::string> parts (1);
    for (const char letter : text)
        if (letter == ':')
            parts.emplace_back();
        else
            parts.back() += letter;
    return parts;
}

gp::Band parseBand (const std::string& text)
{
    const auto edges = splitAtColons (text);
    const auto low = parseNumber (edges.front()), high = parseNumber (edges.back());
    require (edges.size() == 2 && low && high && *low >= 0.0 && high > low,
             "--band takes LO:HI with 0 <= LO < HI, not " + text);
    return { *low, *high };
}

/// With --band turned into a carrier and a bandwidth.
SeriesJob checkedJob (SeriesJob job)
{
    if (! job.band.empty())
    {
        require (! job.carrier && ! job.bandwidth, "--band replaces --carrier and --bandwidth; give one or the others");
        const auto band = parseBand (job.band);
        job.carrier = band.centre();
        job.bandwidth = band.width();
    }

    const auto isWithin = [] (std::optional<double> value, double least)
    { return ! value || (*value >= least && *value < 1.0e100); };
    require (isWithin (job.carrier, 0.0), "--carrier must be a number of 0 or more");
    require (isWithin (job.bandwidth, 1.0e-100), "--bandwidth must be a number above 0");
    require (isWithin (job.noiseStd, 0.0), "--noise-std must be a number of 0 or more");
    require (isWithin (job.signalStd, 1.0e-100), "--signal-std must be a number above 0");
    require (isWithin (job.reading.step, 1.0e-100), "--step must be a number above 0");
    require (! job.reading.step || job.reading.timeColumn.empty(),
             "--step is for a file with no times; it cannot go with --time");
    require (! job.noiseStd || job.reading.errorColumn.empty(), "give either --noise-std or --error, not both");
    require (! job.fillsAbsentTimes || job.at.empty(), "give either --fill or --at, not both");
    require (job.sampleCount >= 0, "--samples must be 0 or more");

    if (job.mode == Mode::demodulate)
    {
        require (job.carrier > 0.0, "--mode demodulate needs a --carrier above 0");
        require (job.bandwidth.value_or (0.0) <= 2.0 * *job.carrier,
                 "demodulating needs a --bandwidth of at most twice the carrier");
    }
    require (job.mode != Mode::filter || job.bandwidth, "--mode filter needs --band or --bandwidth");
    require (job.prior != Prior::smooth || job.mode == Mode::filter || ! job.bandwidth,
             "the smooth prior has no band; leave the band out, or use --mode filter");

    // As in a bounce, a bandwidth alone is centred on zero.
    if (job.bandwidth && ! job.carrier)
        job.carrier = 0.0;
    return job;
}

/// START, END and STEP. A time of day has colons of its own, which go back in.
std::vector<std::string> splitRange (const std::string& text, bool hasDates)
{
    const auto pieces = splitAtColons (text);
    std::vector<std::string> parts;
    for (const auto& piece : pieces)
        if (hasDates && ! parts.empty() && &piece != &pieces.back() && piece.find ('-') != 4)
            parts.back() += ':' + piece;
        else
            parts.push_back (piece);
    return parts;
}

std::vector<double> rangeOfTimes (const SeriesJob& job, const SeriesResult& result)
{
    const auto parts = splitRange (job.at, result.input.hasDates && job.at.find ('-') == 4);
    require (parts.size() == 3, "--at takes START:END:STEP or a file that exists, not " + job.at);

    const auto parseTime = [&] (const std::string& text)
    {
        if (! result.input.hasDates)
            return parseNumber (text);
        const auto day = DateParser ("%Y-%m-%d") (text);
        return day ? day : DateParser ("%Y-%m") (text);
    };

    const auto start = parseTime (parts[0]), end = parseTime (parts[1]), step = parseNumber (parts[2]);
    require (start && end, result.input.hasDates
                               ? "the times are dates, so --at needs dates such as 2024-01-31 for START and END"
                               : "--at needs numbers for START and END");
    require (end >= start && step > 0.0, "--at needs an END that is not before START, and a STEP above 0");

    const double stride = *step * result.clock.unit, count = std::floor ((*end - *start) / stride + 1.0e-6) + 1.0;
    require (count <= mostOutputValues / 3.0, "--at asks for " + numberText (count, 3) + " rows, which is too many");

    // Rounded to the digits that can matter, so that 0.1 + 0.2 is written as 0.3.
    const double quantum =
        std::pow (10.0, 14.0 - std::floor (std::log10 (std::max ({ std::abs (*start), std::abs (*end), stride }))));
    std::vector<double> times (static_cast<size_t> (count));
    for (size_t i = 0; i < times.size(); ++i)
        times[i] = *parseNumber (
            numberText (std::round ((*start + stride * static_cast<double> (i)) * quantum) / quantum, 15));
    return times;
}

std::vector<double> filledTimes (const SeriesJob& job, const Series& input)
{
    auto times = absentTimesIn (input);
    if (! times)
        throw FileError (job.input, "its times have no even spacing for --fill to complete; give --at START:END:STEP");
    times->insert (times->end(), input.times.begin(), input.times.end());
    std::ranges::sort (*times);
    return std::move (*times);
}

std::vector<double> outputTimes (const SeriesJob& job, const SeriesResult& result)
{
    if (job.fillsAbsentTimes)
        return filledTimes (job, result.input);
    if (job.at.empty())
        return result.input.times;
    if (std::error_code ignored; ! std::filesystem::exists (job.at, ignored))
        return rangeOfTimes (job, result);

    auto wanted = readTimes (job.at, job.reading);
    if (wanted.hasDates != result.input.hasDates)
        throw FileError (job.at, result.input.hasDates ? "its times must be dates, like the input's"
                                                       : "its times must be numbers, like the input's");
    return std::move (wanted.times);
}

/// Uneven times can carry a band above their own rate, but one that far out is nearly always in the wrong unit.
void checkBandAgainstSampling (const SeriesJob& job, const SeriesResult& result)
{
    const double resolvable = gp::highestResolvableFrequency (result.observations);
    const auto band = gp::Band::around (job.carrier.value_or (0.0), job.bandwidth.value_or (0.0));
    const bool unitIsAssumed = result.input.hasDates && ! job.secondsPerUnit;
    const bool isPlausible = job.mode == Mode::filter
                                 ? band.low < resolvable
                                 : band.width() < 100.0 * resolvable && (! unitIsAssumed || band.low < resolvable);
    require (isPlausible,
             "the band lies beyond the " + numberText (resolvable, 3) + " cycles per "
                 + (result.input.hasDates ? "unit that these times resolve; dates count in "
                                                + nameIn (timeUnitNames, result.clock.unit) + " (see --time-unit)"
                                          : "unit of " + result.input.timeName + " that these times resolve"));
}

gp::Training trainingFor (const SeriesJob& job, const SeriesResult& result)
{
    gp::Training training { .trendDegree = job.trendDegree,
                            .bandOfInterest = result.passBand,
                            .optimiser = job.optimiser };
    if (result.statedNoiseStd)
        training.noiseVariance = std::pow (*result.statedNoiseStd, 2);
    if (job.signalStd)
        training.signalVariance = *job.signalStd * *job.signalStd;

    if (job.mode != Mode::filter)
    {
        training.carrier = job.carrier;
        training.bandwidth = job.bandwidth;
    }

    training.family = result.prior == Prior::flat       ? gp::Family::sinc
                      : result.prior == Prior::adaptive ? gp::Family::generalisedSinc
                      : training.carrier > 0.0          ? gp::Family::spectralMixture
                                                        : gp::Family::squaredExponential;
    return training;
}

gp::Request requestFor (const SeriesJob& job, const SeriesResult& result)
{
    gp::Request request {
        .times = result.clock (result.times), .pathCount = job.sampleCount, .seed = job.seed, .solver = { job.solver }
    };
    if (result.passBand)
        request.quantities = { { *result.passBand } };
    if (job.mode == Mode::demodulate)
        request.quantities = { gp::Quantity::channel1 (*job.carrier), gp::Quantity::channel2 (*job.carrier) };

    const double values =
        static_cast<double> (request.times.size() * request.quantities.size()) * (2.0 + job.sampleCount);
    require (values <= mostOutputValues && job.sampleCount <= 10000,
             "the output would hold more than 50 million numbers or 10000 samples; ask for fewer");
    return request;
}

double medianErrorOf (const Series& input)
{
    std::vector<double> errors;
    for (size_t i = 0; i < input.errors.size(); ++i)
        if (! std::isnan (input.values[i]))
            errors.push_back (input.errors[i]);
    return gp::valueAtRank (errors, errors.size() / 2);
}

void checkInput (const SeriesJob& job, const SeriesResult& result)
{
    const auto& data = result.observations;
    const auto isVast = [] (double value) { return std::abs (value) > 1.0e100; };
    if (data.size() < 3)
        throw FileError (job.input, "values at three or more different times are needed");
    if (std::any_of (data.values.begin(), data.values.end(), isVast) || isVast (data.duration())
        || isVast (1.0 / data.duration()))
        throw FileError (job.input, "numbers beyond 1e100 are out of range");

    require (result.input.hasDates || ! job.secondsPerUnit,
             "--time-unit is for dates, and " + result.input.timeName + " holds numbers");
    require (job.solver != gp::Solver::exact || data.size() <= gp::largestSolve,
             "--solver exact takes up to " + std::to_string (gp::largestSolve) + " different times and there are "
                 + std::to_string (data.size()) + "; use --solver auto");
    checkBandAgainstSampling (job, result);
}
} // namespace

std::vector<double> Clock::operator() (std::vector<double> fileTimes) const
{
    for (auto& time : fileTimes)
        time = (time - origin) / unit;
    return fileTimes;
}

gp::Estimate SeriesResult::answer (const gp::Request& wanted) const
{
    return reconstruction ? reconstruction->estimate (wanted) : gp::estimate (observations, model, wanted);
}

SeriesResult runSeries (const SeriesJob& options)
{
    const auto job = checkedJob (options);
    SeriesResult result { .input = readSeries (job.input, job.reading) };
    auto& input = result.input;
    if (job.noiseStd)
        input.errors.clear();
    result.statedNoiseStd = input.errors.empty() ? job.noiseStd : medianErrorOf (input);
    auto weights = input.errors;
    for (auto& weight : weights)
        weight = std::pow (result.statedNoiseStd.value_or (1.0) / weight, 2);

    if (input.hasDates)
        result.clock = { *std::min_element (input.times.begin(), input.times.end()),
                         job.secondsPerUnit.value_or (secondsPerDay) };
    result.observations = { result.clock (input.times), input.values, weights };
    checkInput (job, result);

    if (job.mode == Mode::filter)
        result.passBand = job.band.empty() ? gp::Band::around (*job.carrier, *job.bandwidth) : parseBand (job.band);
    result.prior = job.prior.value_or (job.carrier && job.mode != Mode::filter ? Prior::flat : Prior::adaptive);
    result.times = outputTimes (job, result);

    result.request = requestFor (job, result);
    const auto training = trainingFor (job, result);
    if (job.mode == Mode::reconstruct && result.prior == Prior::adaptive && ! job.carrier)
        result.reconstruction.emplace (result.observations, training, result.request.solver);
    result.model = result.reconstruction ? result.reconstruction->model() : gp::train (result.observations, training);
    result.estimate = result.answer (result.request);
    return result;
}
} // namespace sincere::series
